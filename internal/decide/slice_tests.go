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

// A gate's slices can only reject. Each is compared with the incumbent at the level at which a rule rejects.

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

func testSlices(e *Evidence, arm, look int, stamps []string) (tested []results.Slice, err error) {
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
		tested = append(tested, conclude.Slice(row, s.Column, s.Value, finding))
	}
	return tested, nil
}

// findingIfNotWorse tells a slice that passed from one that could not have failed.
// It tests the slice again, as if the candidate had lost outright in each unit whose scores are known.
func findingIfNotWorse(e *Evidence, c board.Comparison, at levels) (results.Finding, error) {
	whole := c.Rule.Axis.Range()
	least, most := verdict.Span{Low: whole.Low, High: whole.Low}, verdict.Span{Low: whole.High, High: whole.High}
	lost := verdict.Unit{Candidate: least, Incumbent: most}
	if c.Rule.Axis.Better == "lower" {
		lost = verdict.Unit{Candidate: most, Incumbent: least}
	}
	units := testedUnits(e, c)
	for n, u := range units {
		if u.Candidate.Low == u.Candidate.High && u.Incumbent.Low == u.Incumbent.High {
			units[n] = lost
		}
	}
	d, err := test(e, c, units, at)
	if d.Outcome != verdict.Rejected {
		return results.TooSmall, err
	}
	return results.NotShownWorse, err
}

// sliceRows gives a row for each slice that is shown worse, or else one for them all. It is empty without slices.
func sliceRows(e *Evidence, arm, look int, stamps []string) (rows []results.Row, err error) {
	t := e.Terms
	if len(t.SliceTests) == 0 {
		return nil, nil
	}
	for _, s := range sliceTestsOf(e, arm) {
		row, d, err := measure(e, sliceComparison(e, arm, s), sliceLevels(e, look), stamps)
		if err != nil {
			return nil, err
		}
		if d.Outcome == verdict.Rejected {
			row.Outcome = verdict.Rejected
			row.Worse = true
			row.Where = conclude.SliceName(s.Column, s.Value)
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		rows = append(rows, unharmedRow(e, arm, stamps))
	}
	for n := range rows {
		rows[n].Rule = specs.SlicesRule
		rows[n].Test = verdict.Slices
	}
	return rows, nil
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
