package decide

import (
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A gate's slices look for harm. Each is compared with the incumbent at the level at which a rule rejects.

// sliceTestsOf is empty for a candidate that is not put to them.
func sliceTestsOf(e *Evidence, arm int) []admit.SliceTest {
	t := e.Terms
	stop := e.Board.Stop(arm)
	// A fixed test that stopped as futile has spent no error rate there.
	isUntested := stop != nil && stop.Futile && !isRunning(t)
	if arm == 0 || t.Reopened || isUntested || admit.Unchanged(t, arm) || !board.HasBegun(e.Board, arm) {
		return nil
	}
	return t.SliceTests
}

// sliceComparison has a rule that rejects just when the candidate is shown to be worse.
func sliceComparison(e *Evidence, arm int, s admit.SliceTest) board.Comparison {
	rule := verdict.Rule{Axis: s.Axis, Test: verdict.Beats}
	return board.Comparison{Board: e.Board, Arm: arm, Rule: rule, Within: s.Slice}
}

func sliceLevels(e *Evidence, look int) levels {
	reject := levelsAt(e, look).reject
	return levels{accept: reject, reject: reject}
}

// A testedSlice is what one slice showed of one candidate.
type testedSlice struct {
	admit.SliceTest
	row     results.Row
	finding results.Finding
}

func testSlices(e *Evidence, arm, look int, stamps []string) (tested []testedSlice, err error) {
	for _, s := range sliceTestsOf(e, arm) {
		c, at := sliceComparison(e, arm, s), sliceLevels(e, look)
		row, d, err := measure(e, c, at, stamps)
		if err != nil {
			return nil, err
		}
		finding := results.ShownWorse
		if d.Outcome != verdict.Rejected {
			finding, err = findingIfNotWorse(e, c, at)
		}
		if err != nil {
			return nil, err
		}
		tested = append(tested, testedSlice{s, row, finding})
	}
	return tested, nil
}

// findingIfNotWorse tells a slice that passed from one that could not have failed, and from one that a fault may hide.
// A rejection gives the candidate the benefit of each doubt, which must not be what gets it accepted.
func findingIfNotWorse(e *Evidence, c board.Comparison, at levels) (results.Finding, error) {
	units := testedUnits(e, c)
	if len(units) < admit.UnitsToShowHarm(c.Rule.Axis, isRunning(e.Terms), at.reject) {
		return results.TooSmall, nil
	}
	settled := settledAgainst(c.Rule.Axis, units)
	if slices.Equal(settled, units) {
		return results.NotShownWorse, nil
	}
	d, err := test(e, c, settled, at)
	if d.Outcome == verdict.Rejected {
		return results.InDoubt, err
	}
	return results.NotShownWorse, err
}

// settledAgainst gives the candidate the worst that each unit could have been, and the incumbent the best.
func settledAgainst(axis verdict.Axis, units []verdict.Unit) (settled []verdict.Unit) {
	exactly := func(x float64) verdict.Span { return verdict.Span{Low: x, High: x} }
	for _, u := range units {
		candidate, incumbent := u.Candidate.Low, u.Incumbent.High
		if axis.Better == "lower" {
			candidate, incumbent = u.Candidate.High, u.Incumbent.Low
		}
		settled = append(settled, verdict.Unit{Candidate: exactly(candidate), Incumbent: exactly(incumbent)})
	}
	return settled
}

// sliceRows gives a row for each slice that is shown worse or in doubt, or else one for them all.
// It is empty under a gate without slices.
func sliceRows(e *Evidence, arm, look int, stamps []string) (rows []results.Row, err error) {
	if len(e.Terms.SliceTests) == 0 {
		return nil, nil
	}
	tested, err := testSlices(e, arm, look, stamps)
	for _, s := range tested {
		switch s.finding {
		case results.ShownWorse:
			s.row.Outcome = verdict.Rejected
			s.row.Worse = true
		case results.InDoubt:
			s.row.Outcome = verdict.Unresolved
		default:
			continue
		}
		s.row.Where = conclude.SliceName(s.Column, s.Value)
		rows = append(rows, s.row)
	}
	if len(rows) == 0 {
		rows = append(rows, unharmedRow(e, arm, stamps))
	}
	for n := range rows {
		rows[n].Rule = specs.SlicesRule
		rows[n].Test = verdict.Slices
	}
	return rows, err
}

// unharmedRow accepts only once the planned units are in, or a harmed slice would have no time to show.
func unharmedRow(e *Evidence, arm int, stamps []string) results.Row {
	t := e.Terms
	row := results.Row{Arm: t.Plan.Arms[arm].Name, Stamps: slices.Clone(stamps), Outcome: verdict.Accepted}
	switch {
	case admit.Unchanged(t, arm):
		row.Stamps = append(row.Stamps, stamp.Unchanged)
	case e.Board.Reach(arm) < len(admit.PlannedGrid(t)):
		row.Outcome = verdict.Unresolved
	}
	return row
}
