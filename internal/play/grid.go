package play

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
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

// Play plays the cells, in order. own are the arms' own players, from [Host.Open].
// It stops at a [budget.Shortfall], or at a [chat.Loss] that going on would only repeat.
func (g Grid) Play(ctx context.Context, own []cell.Player, cells []int, progress func(done, total int)) error {
	if !g.Run.Started() {
		g.toolsFirst(cells)
	}
	p := &pass{
		recorder: &recorder{Grid: g},
		own:      own,
		opening:  newOpening(g, cells),
		losses:   newLosses(g.Terms),
		finished: g.Board.Due() - len(cells),
		progress: progress,
	}
	progress(p.finished, g.Board.Planned())
	return g.Host.keepingOrders(func() error { return Each(ctx, g.concurrency(), cells, p.playCell) })
}

// toolsFirst brings to the front one task that has tools, so that a server
// which refuses tools says so before anything is scored.
func (g Grid) toolsFirst(cells []int) {
	first := slices.IndexFunc(cells, func(i int) bool { return g.Board.Task(i).Scene.Needs().UsesTools })
	if first <= 0 {
		return
	}
	for n := range min(len(g.Terms.Plan.Arms), first, len(cells)-first) {
		cells[n], cells[first+n] = cells[first+n], cells[n]
	}
}

// A pass is one go at the cells that remain.
type pass struct {
	*recorder
	own      []cell.Player
	opening  *opening
	progress func(done, total int)

	// The recorder's lock guards these two.
	losses   *losses
	finished int
}

// player wraps an arm's own player in all that a run adds to one cell.
func (p *pass) player(arm int) (player cell.Player, closeVisit func()) {
	a := p.Terms.Plan.Arms[arm]
	if p.Host.remote(a) {
		player = withStatus{remote{p.Host, a, p.Terms.Pieces[a.Name].Text}}
		closeVisit = func() {}
	} else {
		player, closeVisit = p.Host.forCell(a, p.own[arm])
	}
	if p.Purse != nil && !a.Traits().Recorded {
		player = budgeted{player, p.Purse}
	}
	return player, closeVisit
}

func (p *pass) playCell(ctx context.Context, i int) error {
	arm, task := p.Board.ArmOf(i), p.Board.Task(i)
	job := task.Scene.Job(p.Terms.Plan.Arms[arm].Name, task.Case, task.Seed)
	player, closeVisit := p.player(arm)
	defer closeVisit()
	play, trouble := player.Play(ctx, job)
	if play.Status == "" {
		return p.discard(play, trouble)
	}
	loss, _ := errors.AsType[*chat.Loss](trouble)
	if err := p.opening.await(ctx, arm, loss, p.started); err != nil {
		return p.discard(play, err)
	}
	if err := p.saveAndScore(ctx, i, play); err != nil {
		return err
	}
	if trouble != nil && loss == nil {
		return trouble
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	p.finished++
	p.progress(p.finished, p.Board.Planned())
	return p.losses.count(arm, loss)
}

// saveAndScore saves a play before any slow check, as the play is the part that was paid for.
func (p *pass) saveAndScore(ctx context.Context, i int, play cell.Play) error {
	s := p.Board.Task(i).Scene
	if s.Instant() {
		scores, unscored := s.Score(ctx, play, p.Host.SceneEnv())
		return cmp.Or(p.savePlay(i, play, scores), unscored)
	}
	if err := p.savePlay(i, play, nil); err != nil {
		return err
	}
	return p.score(ctx, i, play, nil)
}
