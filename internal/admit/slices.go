package admit

import (
	"slices"

	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/sequential"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A SliceTest is one of a gate's slices, on one of its rules' axes.
type SliceTest struct {
	plan.ColumnSlice
	Axis verdict.Axis
}

// SliceTestsOf lists the tests of a gate's slices.
// They come from all the lock's cases, played or not, so that their number is fixed before the run.
func SliceTestsOf(t *Terms) (tests []SliceTest, err error) {
	if t.Gate.Slices.Name == "" {
		return nil, nil
	}
	divided, err := plan.SlicesOf(t.Plan, t.Gate.Slices)
	if err != nil {
		return nil, err
	}
	for _, axis := range t.Plan.Axes {
		if !slices.ContainsFunc(t.Gate.Rules, func(r specs.Rule) bool { return r.Axis == axis.Name }) {
			continue
		}
		for _, s := range divided {
			if plan.SliceMeasures(t.Plan, s.Slice, axis.Name) {
				tests = append(tests, SliceTest{s, axis})
			}
		}
	}
	return tests, nil
}

// UnitsToShowHarm is the fewest on which a slice is shown worse at a level, if the candidate loses outright in each.
func UnitsToShowHarm(axis verdict.Axis, running bool, level float64) int {
	// The test is the same in both directions, so that is the number on which a perfect candidate is shown better.
	beats := verdict.Rule{Axis: axis, Test: verdict.Beats}
	if running {
		return sequential.PlanOf(beats, 0, level, level).UnitsToFire(beats.Scale().Hi)
	}
	return beats.Scale().UnitsToFire(beats.Scale().Hi, 0, level)
}

// vetColumns refuses a column or a value that the spec or its gate names, and that the cases lack.
func vetColumns(c *Check) error {
	t := &c.terms
	for _, column := range t.By {
		if err := plan.VetColumn(t.Plan, column, c.note); err != nil {
			return err
		}
	}
	if t.Gate == nil {
		return nil
	}
	return plan.VetSlices(t.Plan, t.Gate, c.note)
}

// describedBy gives the columns that a run's by had, since the spec's may change at any time.
func describedBy(record *results.Record) (columns []specs.Column) {
	for _, s := range record.Slices {
		column := specs.Column{Name: s.Column}
		if s.Finding == results.DecidesNothing && !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

func sameColumn(a, b specs.Column) bool { return a.Name == b.Name }

// undescribed names the columns of by that have no slices in a record.
func undescribed(t *Terms, record *results.Record) (names []string) {
	for _, column := range t.By {
		if !slices.ContainsFunc(record.Slices, func(s results.Slice) bool { return s.Column == column.Name }) {
			names = append(names, column.Name)
		}
	}
	return names
}
