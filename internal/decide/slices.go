package decide

import (
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// allSlices gives the slices that the gate tests, and then those of the spec's by.
func allSlices(e *Evidence, ofRun []string) (all []results.Slice, err error) {
	t := e.Terms
	for arm := 1; arm < len(t.Plan.Arms); arm++ {
		tested, err := testSlices(e, arm, lastLookOf(e, arm), withArmStamps(e, arm, ofRun))
		if err != nil {
			return nil, err
		}
		for _, s := range tested {
			all = append(all, conclude.Slice(s.row, s.Column, s.Value, s.finding))
		}
	}
	for _, column := range t.By {
		described, err := describeColumn(e, column, ofRun)
		if err != nil {
			return nil, err
		}
		all = append(all, described...)
	}
	return all, nil
}

func describeColumn(e *Evidence, column specs.Column, ofRun []string) (all []results.Slice, err error) {
	p := e.Terms.Plan
	divided, err := plan.SlicesOf(p, column)
	if err != nil {
		return nil, err
	}
	for arm := min(1, len(p.Candidates())); arm < len(p.Arms); arm++ {
		stamps := withArmStamps(e, arm, ofRun)
		for _, axis := range axesBy(e, arm, column) {
			for _, s := range divided {
				c := board.Comparison{Board: e.Board, Arm: arm, Rule: describingRule(arm, axis), Within: s.Slice}
				row, _, err := measure(e, c, describingLevels, stamps)
				if err != nil {
					return nil, err
				}
				if row.Units > 0 {
					all = append(all, conclude.Slice(row, s.Column, s.Value, results.DecidesNothing))
				}
			}
		}
	}
	return all, nil
}

// axesBy are those on which an arm is described by a column: the scenes' own, and any that a rule names.
// An axis on which the gate tests that column is left out, so that no slice has two intervals.
func axesBy(e *Evidence, arm int, column specs.Column) (axes []verdict.Axis) {
	t := e.Terms
	isChecked := func(axis verdict.Axis) bool {
		return slices.ContainsFunc(t.Plan.Scenes, func(s *scene.Scene) bool { return s.Checks(axis.Name) })
	}
	hasNoChecks := !slices.ContainsFunc(t.Plan.Axes, isChecked)
	for _, axis := range t.Plan.Axes {
		isTested := slices.ContainsFunc(sliceTestsOf(e, arm), func(s admit.SliceTest) bool {
			return s.Column == column.Name && s.Axis.Name == axis.Name
		})
		isOfInterest := hasNoChecks || isChecked(axis) || hasRule(t.Rules, axis.Name)
		if isOfInterest && !isTested && canDescribe(e, arm, axis) {
			axes = append(axes, axis)
		}
	}
	return axes
}
