package plan

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/specs"
)

// A Slice is some of a plan's cases. The nil Slice has them all.
type Slice map[*scene.Case]bool

// Measures reports whether a task is in the slice, and gets a score on an axis.
func (s Slice) Measures(t Task, axis string) bool { return s.Has(t) && t.Scene.Measures(axis) }

// Has reports whether a task's case is in the slice.
func (s Slice) Has(t Task) bool { return s == nil || s[t.Case] }

// Where is the slice that a rule's where keeps. A rule without one has all the cases.
func Where(p *Plan, where string) Slice {
	if where == "" {
		return nil
	}
	keeps, slice := scene.Keeps(where), Slice{}
	for _, c := range allCases(p) {
		if keeps(c.Row) {
			slice[c] = true
		}
	}
	return slice
}

// A ColumnSlice is the cases that have one value in a column.
type ColumnSlice struct {
	Column, Value string
	Slice
}

// SlicesOf divides a plan's cases by a column. A scene without cases has nothing in any column.
func SlicesOf(p *Plan, column specs.Column) ([]ColumnSlice, error) {
	values, err := scene.SliceValues(allRows(p), column)
	if err != nil {
		return nil, err
	}
	divided := make([]ColumnSlice, len(values))
	for n, value := range values {
		divided[n] = ColumnSlice{column.Name, value, Slice{}}
	}
	for _, c := range allCases(p) {
		n, _ := slices.BinarySearch(values, scene.SliceOf(c.Row, column.Name))
		divided[n].Slice[c] = true
	}
	return divided, nil
}

// SliceMeasures reports whether some case of a slice gets a score on an axis.
func SliceMeasures(p *Plan, slice Slice, axis string) bool {
	return slices.ContainsFunc(p.Scenes, func(s *scene.Scene) bool {
		return s.Measures(axis) && slices.ContainsFunc(s.Cases, func(c *scene.Case) bool { return slice[c] })
	})
}

func allCases(p *Plan) (cases []*scene.Case) {
	for _, s := range p.Scenes {
		cases = append(cases, s.Cases...)
	}
	return cases
}

func allRows(p *Plan) (rows []table.Row) {
	for _, c := range allCases(p) {
		rows = append(rows, c.Row)
	}
	return rows
}

// VetSlices refuses a gate that names a column or a value which the cases lack.
// note hears of values that are nearly the same, which may split what was meant as one slice.
func VetSlices(p *Plan, gate *specs.Gate, note func(string)) error {
	for _, r := range gate.Rules {
		if r.Where == "" {
			continue
		}
		if err := scene.VetWhere(r.Place+".where", r.Where, allRows(p), note); err != nil {
			return err
		}
		if !SliceMeasures(p, Where(p, r.Where), r.Axis) {
			return fault.At(r.Place+".where", "keeps no case that is measured on %s", r.Axis).
				Hint("name other values, or add that axis to the scene that has these cases")
		}
	}
	if gate.Slices.Name == "" {
		return nil
	}
	return VetColumn(p, gate.Slices, note)
}

// VetColumn is [VetSlices] for one column.
func VetColumn(p *Plan, column specs.Column, note func(string)) error {
	values, err := scene.SliceValues(allRows(p), column)
	for _, alike := range scene.AlikeValues(values) {
		note(fmt.Sprintf("the column %s has both %q and %q, which are two slices", column.Name, alike[0], alike[1]))
	}
	return err
}
