package play

import (
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/interrupt"
	"github.com/masterwork/masterwork/internal/store"
)

// A Grid plays, scores and labels the cells of one run. Each result goes into
// the journal, and then on to the board.
type Grid struct {
	Terms *admit.Terms
	Board *board.Board
	Run   *store.Playing
	Host  *Host
	Purse *budget.Purse // nil without a budget
	// Reuser is nil for a command that plays no cell.
	Reuser *Reuser
	// Watch is set when the running test can stop a candidate while the cells play.
	Watch *Watch
}

func (g Grid) concurrency() int { return g.Terms.Plan.Spec.Concurrency }

// Score scores stored plays that have no scores yet, or whose check broke.
func (g Grid) Score(ctx context.Context, cells []int) error {
	r := &recorder{Grid: g}
	return Each(ctx, g.concurrency(), cells, func(ctx context.Context, i int) error {
		play, before, err := r.stored(i)
		if err != nil {
			return err
		}
		return r.score(ctx, i, play, before)
	})
}

// Correct stores today's score wherever an earlier version's check gave another, so that no run mixes the two.
func (g Grid) Correct() error {
	r := &recorder{Grid: g}
	for _, i := range g.Board.Where(board.IsDone) {
		play, before, err := g.Board.Stored(i)
		if err != nil {
			return err
		}
		corrected := g.Board.Task(i).Scene.Corrected(play, before)
		if corrected == nil {
			continue
		}
		if err := r.saveScores(i, before, corrected); err != nil {
			return err
		}
	}
	return nil
}

// Play plays the cells, in order. own are the arms' own players, from [Host.Open].
// It stops at a [budget.Shortfall], or at a loss that going on would only repeat.
func (g Grid) Play(ctx context.Context, own []cell.Player, cells []int, progress func(done, total int)) error {
	if !g.Run.Started() {
		g.toolsFirst(cells)
	}
	p := &pass{
		recorder: &recorder{Grid: g},
		own:      own,
		losses:   newLosses(g.Terms),
		redraws:  newRedrawWatch(g),
		finished: g.Board.Due() - len(cells),
		progress: progress,
	}
	progress(p.finished, g.Board.Planned())
	// A run that was killed may have all the cells up to its stop.
	if err := g.Watch.advance(g.Run); err != nil {
		return err
	}
	return g.Host.keepingOrders(func() error {
		done := interrupt.Playing(ctx)
		err := p.playInTurns(ctx, cells)
		done()
		if err == nil && interrupt.Asked(ctx) {
			return context.Canceled
		}
		return g.Watch.excuse(err)
	})
}

// toolsFirst brings to the front one task that has tools, so that a server
// which refuses tools says so before anything is scored.
func (g Grid) toolsFirst(cells []int) {
	first := slices.IndexFunc(cells, func(i int) bool { return len(g.Board.Task(i).Scene.Needs().Tools) > 0 })
	if first <= 0 {
		return
	}
	for n := range min(len(g.Terms.Plan.Arms), first, len(cells)-first) {
		cells[n], cells[first+n] = cells[first+n], cells[n]
	}
}
