package decide

import (
	"slices"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Look names the candidates that a look before the last stops: those that are
// decided, and those that the gate gives up on.
func Look(e *Evidence, number int) (results.Look, error) {
	look := results.Look{Number: number, Stopped: []string{}}
	e = asFarAsAsked(e)
	for _, arm := range e.Board.Playing() {
		decided, err := decidedAt(e, arm, number)
		if err != nil {
			return look, err
		}
		givenUp, err := futile(e, arm, number)
		if err != nil {
			return look, err
		}
		// What would hold a whole grid as meaningless only keeps a part of one from deciding.
		if (decided || givenUp) && Meaningful(e) == nil {
			look.Stopped = append(look.Stopped, e.Terms.Plan.Arms[arm].Name)
		}
	}
	return look, nil
}

// asFarAsAsked leaves out the cells of later looks, which a run has if its looks were voided.
func asFarAsAsked(e *Evidence) *Evidence {
	cut := *e
	reach := make([]int, len(e.Terms.Plan.Arms))
	for arm := range reach {
		reach[arm] = e.Board.Reach(arm)
	}
	cut.Board = board.Cut(e.Board, reach)
	return &cut
}

// decidedAt reports whether a look of a fixed test rejects a candidate by any rule, or accepts it by all.
func decidedAt(e *Evidence, arm, look int) (bool, error) {
	rows, err := applyRules(e, arm, look, nil)
	var outcomes []verdict.Verdict
	for _, row := range rows {
		outcomes = append(outcomes, row.Outcome)
	}
	return verdict.Worst(outcomes) != verdict.Unresolved && !passesTooSoon(e, arm, rows), err
}

// futile reports whether the gate gives up on a candidate.
// An absent score and a redraw count against a candidate, which is no reason to give up on it.
func futile(e *Evidence, arm, look int) (bool, error) {
	t := e.Terms
	if !t.Lock.Futility {
		return false, nil
	}
	inComparison := func(i int) bool { return e.Board.ArmOf(i) == 0 || e.Board.ArmOf(i) == arm }
	if slices.ContainsFunc(lackingScoreOrLabel(e), inComparison) || e.Board.Count(board.IsSpared) > 0 {
		return false, nil
	}
	rows, err := applyRules(e.WithoutCharge(), arm, look, nil)
	if err != nil {
		return false, err
	}
	for n, r := range t.Rules {
		if estimate := rows[n].Estimate; estimate != nil && r.Measure.Futile(*estimate, look, t.Looks()) {
			return true, nil
		}
	}
	return false, nil
}
