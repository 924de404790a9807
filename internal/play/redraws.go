package play

import (
	"context"
	"errors"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/results"
)

// NotePolicy keeps the spec's on_failure in the journal, with whether it came after failures.
func (g Grid) NotePolicy() error {
	journal := g.Run.Journal
	policy := admit.Policy(g.Terms, journal, g.Run.Ledger)
	if policy.OnFailure == "" || policy == journal.Policy {
		return nil
	}
	g.Board.SetLateOnFailure(policy.Late)
	return journal.Add(results.PolicyEntry(policy))
}

func (r *recorder) mayRedraw(i int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Board.MayRedraw(i)
}

// keepRedraw stores a redraw of a cell that is still being played.
func (r *recorder) keepRedraw(i int, redraw chat.Redraw) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Run.Journal.Add(results.RedrawEntry(r.Board.Key(i), redraw))
}

// prepareDraw notes the redraw of a cell that has failed, before it is played again.
// It returns how many doubtful redraws the cell has had.
func (r *recorder) prepareDraw(i int) (draw int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := r.Board.Key(i)
	if board.IsFailed(r.Board.Cells[i]) {
		redraw := chat.Redraw{Cause: "the cell failed", Doubtful: true, Failed: true}
		if err := r.noteRedraw(i, redraw); err != nil {
			return 0, err
		}
	}
	for _, redraw := range r.Run.Journal.Redraws.Of(key) {
		if redraw.Doubtful {
			draw++
		}
	}
	return draw, nil
}

// noteRedraw puts a redraw of a stored cell in the journal and on the board. It needs the lock.
func (r *recorder) noteRedraw(i int, redraw chat.Redraw) error {
	if err := r.Run.Journal.Add(results.RedrawEntry(r.Board.Key(i), redraw)); err != nil {
		return err
	}
	return r.Board.Read(i)
}

// redrawsOfDiscarded adds, to a play's own redraws, the one that throwing it away comes to.
func redrawsOfDiscarded(play cell.Play, why error) []chat.Redraw {
	_, unsent := errors.AsType[chat.Unsent](why)
	_, overBudget := errors.AsType[budget.Shortfall](why)
	switch {
	case unsent, play.Status == cell.Lost, play.Recorded:
		return play.Redraws
	case overBudget:
		return append(play.Redraws, chat.Redraw{Cause: "the budget ended the cell", Doubtful: true, Charged: true})
	case errors.Is(why, context.Canceled):
		return append(play.Redraws, chat.Redraw{Cause: "the run was stopped while the cell played", Doubtful: true})
	}
	return append(play.Redraws, chat.Redraw{Cause: "the play could not be kept", Doubtful: true})
}

// A redrawWatch gives each warning about redraws once, while the cells still play.
type redrawWatch struct {
	Grid
	// step is how many cells finish between two checks, each of which walks the board.
	step int
}

func newRedrawWatch(g Grid) *redrawWatch {
	const checks = 100
	return &redrawWatch{Grid: g, step: max(1, g.Board.Planned()/checks)}
}

func (w *redrawWatch) check(finished int) {
	if finished%w.step != 0 || !w.Board.AnyDoubtful() {
		return
	}
	e := &decide.Evidence{Terms: w.Terms, Board: w.Board, Redraws: w.Run.Journal.Redraws.ByArm()}
	for _, warning := range decide.RedrawWarnings(e) {
		if !w.Host.warned[warning.Topic] {
			w.Host.warned[warning.Topic] = true
			w.Host.say("warning: " + warning.Text)
		}
	}
}
