package decide

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// manyRedraws is the share of an arm's cells above which its redraws bring a warning.
const manyRedraws = 0.02

// WithoutCharge returns the evidence as it stands if no redraw counts against the verdict.
func (e *Evidence) WithoutCharge() *Evidence {
	uncharged := *e
	uncharged.uncharged = true
	return &uncharged
}

// chargeOf is the most cells that count as absent on any row of an arm.
func chargeOf(e *Evidence, arm int) (cells int) {
	if e.uncharged || !e.Board.AnyDoubtful() {
		return 0
	}
	for _, r := range e.Terms.Rules {
		if r.Measure != nil {
			cells = max(cells, chargeUnder(e, comparisonOf(e, arm, r)))
		}
	}
	for _, axis := range e.Terms.Plan.Axes {
		if !testsWhole(e.Terms.Rules, axis.Name) {
			whole := board.Comparison{Board: e.Board, Arm: arm, Rule: describingRule(arm, axis)}
			cells = max(cells, chargeUnder(e, whole))
		}
	}
	return cells
}

func chargeUnder(e *Evidence, c board.Comparison) int {
	if !isRunning(e.Terms) {
		return c.Charge()
	}
	stream := c.Stream(true)
	stream.Until(e.Board.Reach(c.Arm), func(verdict.Unit) {})
	return stream.Charge()
}

// keptByRedraws names the candidates that would pass every rule were no redraw charged.
func keptByRedraws(e *Evidence, charged []results.Row) (arms []string, err error) {
	if e.uncharged || !e.Board.AnyDoubtful() {
		return nil, nil
	}
	uncharged, err := gatedRows(e.WithoutCharge(), nil)
	for _, a := range e.Terms.Plan.Candidates() {
		if passes(uncharged, a.Name) && !passes(charged, a.Name) {
			arms = append(arms, a.Name)
		}
	}
	return arms, err
}

// passes reports whether only a signature, if anything, stands between a candidate and acceptance.
func passes(rows []results.Row, arm string) bool {
	return !slices.ContainsFunc(rows, func(r results.Row) bool {
		return r.Arm == arm && r.Outcome != verdict.Accepted && r.Outcome != verdict.NeedsSignature
	})
}

// A RedrawWarning is about one candidate and the incumbent.
type RedrawWarning struct {
	// Topic stays the same as the numbers in Text grow.
	Topic, Text string
}

// RedrawWarnings speak up when many cells are charged, and when many are not only because both arms have them.
// The board may be one that is still being played.
func RedrawWarnings(e *Evidence) (found []RedrawWarning) {
	b, arms := e.Board, e.Terms.Plan.Arms
	if !b.AnyDoubtful() {
		return nil
	}
	charged := func(arm int, against string, x board.Excess, tasks int) {
		if name := arms[arm].Name; isMany(x.Cells(), tasks) {
			found = append(found, RedrawWarning{name + " " + against, fmt.Sprintf(
				"%s: %d of its %d cells count as absent %s, as redraws may have erased their outcomes; "+
					"the commonest cause: %s", name, x.Cells(), tasks, against, e.Redraws[name].Cause)})
		}
	}
	if len(arms) == 1 {
		alone := board.Weighing{Board: b, Tasks: b.Reach(0)}.Excess(0, board.NoArm)
		charged(0, "in the intervals", alone, b.Reach(0))
	}
	for arm := 1; arm < len(arms); arm++ {
		tasks := b.Reach(arm)
		w := board.Weighing{Board: b, Tasks: tasks}
		own, incumbent := w.Excess(arm, 0), w.Excess(0, arm)
		charged(arm, "against the incumbent", own, tasks)
		charged(0, "against "+arms[arm].Name, incumbent, tasks)
		if alone := w.Excess(arm, board.NoArm); hasFloor(e) && alone.Cells() > own.Cells() {
			charged(arm, "under at_least and at_most", alone, tasks)
		}
		if isMany(own.Offset, tasks) || isMany(incumbent.Offset, tasks) {
			found = append(found, bothHaveMany(e, arms[arm].Name, own.Redraws, incumbent.Redraws))
		}
	}
	return found
}

func isMany(n, cells int) bool { return float64(n) > manyRedraws*float64(cells) }

// hasFloor reports whether a rule compares with no arm, so that nothing offsets a redraw.
func hasFloor(e *Evidence) bool {
	for _, r := range e.Terms.Rules {
		if r.Measure != nil && !r.Measure.Test.Paired() {
			return true
		}
	}
	return false
}

func bothHaveMany(e *Evidence, name string, own, incumbents int) RedrawWarning {
	incumbent := e.Terms.Plan.Arms[0].Name
	return RedrawWarning{name + " and " + incumbent, fmt.Sprintf(
		"both arms have many doubtful redraws: %s %d (most often, %s), and %s %d (%s). They cancel out, "+
			"so a fault that favours one arm would go unnoticed; fix the cause before you trust the verdict",
		name, own, e.Redraws[name].Cause, incumbent, incumbents, e.Redraws[incumbent].Cause)}
}

// countingWarnings say where a cell counts otherwise than its score or the spec would suggest.
func countingWarnings(e *Evidence) (found []string) {
	for _, w := range RedrawWarnings(e) {
		found = append(found, w.Text)
	}
	if spared := e.Board.Count(board.IsSpared); spared > 0 {
		why := "on_failure was set after failures were seen"
		if !e.Board.LateOnFailure {
			why = "a stored play was not made at the same time as the candidate's"
		}
		found = append(found, fmt.Sprintf("%s: %s, so the worst score is not given to its %s. Each counts as absent",
			e.Terms.Plan.Arms[0].Name, why, text.Count(spared, "failed cell")))
	}
	return found
}
