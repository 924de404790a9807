package decide

import (
	"slices"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// eachReused visits the receipt of each play and label on the board that an earlier run paid for.
// payer is the name of its arm, or of the judge.
func eachReused(e *Evidence, visit func(i int, payer string, r *cell.Receipt)) {
	b, p := e.Board, e.Terms.Plan
	for i, c := range b.Cells {
		if c.Reused {
			visit(i, p.Arms[b.ArmOf(i)].Name, board.Receipt(b, i))
		}
		if e.Judging.Reused == 0 || !board.IsDone(c) {
			continue
		}
		for _, rubric := range b.Task(i).Scene.Rubrics {
			for _, slot := range cell.Slots(rubric.Axis.Name) {
				if r := b.Label(i, slot).Receipt; r.Reused() {
					visit(i, budget.Judge.Name, r)
				}
			}
		}
	}
}

// countReused counts the cells that have a reused play or label.
func countReused(e *Evidence) (cells int) {
	last := -1
	eachReused(e, func(i int, _ string, _ *cell.Receipt) {
		if i != last {
			cells++
		}
		last = i
	})
	return cells
}

// describeReused is nil for a run that reused nothing.
func describeReused(e *Evidence) *results.Reused {
	var sum results.Reused
	var took chat.Usage
	eachReused(e, func(_ int, payer string, r *cell.Receipt) {
		if payer == budget.Judge.Name {
			sum.Labels++
		} else {
			sum.Cells++
		}
		sum.Calls += r.Calls
		took = took.Plus(r.Took)
		if sum.Oldest.IsZero() || r.Date.Before(sum.Oldest) {
			sum.Oldest = r.Date
		}
		if r.Unchecked && !slices.Contains(sum.Unchecked, payer) {
			sum.Unchecked = append(sum.Unchecked, payer)
		}
	})
	if sum.Cells+sum.Labels == 0 {
		return nil
	}
	sum.Tokens, sum.Cost = took.Tokens, took.Cost
	return &sum
}

// wasNotSideBySide reports whether an axis would compare the times of two arms of which some plays are stored ones.
func wasNotSideBySide(e *Evidence, arm int, axis verdict.Axis) bool {
	hasReused := func(arm int) bool { return len(e.Board.OfArm(arm, board.IsReused)) > 0 }
	return cell.OfTheMoment(axis.Name, axis.FromServer) && (hasReused(0) || hasReused(arm))
}

// wayToFresh is the way past stored plays, for a run that may take it. It is empty if none of these cells is one.
func wayToFresh(e *Evidence, cells []int) string {
	if e.Terms.Lock != nil || !slices.ContainsFunc(cells, func(i int) bool { return e.Board.Cells[i].Reused }) {
		return ""
	}
	if e.Terms.Kind != ledger.Run {
		return "some of these plays were reused from an earlier run; to play them again, set reuse: false in the spec"
	}
	return "some of these plays were reused from an earlier run; for a new run that reuses none, " +
		"add --fresh to the command"
}
