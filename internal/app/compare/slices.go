package compare

import (
	"slices"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A slice is the cases that have one value in a column.
type slice struct {
	column, value string
	cases         []int // among the comparison's
}

// measureSlices compares each candidate with the incumbent on each value of each column.
func (c *comparison) measureSlices(columns, stamps []string) (measured []results.Slice, err error) {
	for n, column := range columns {
		if slices.Contains(columns[:n], column) {
			continue
		}
		parts, err := c.divide(column)
		if err != nil {
			return nil, err
		}
		for _, a := range c.arms[1:] {
			for _, axis := range c.slicedAxes() {
				more, err := c.measureParts(a, axis, parts, stamps)
				if err != nil {
					return nil, err
				}
				measured = append(measured, more...)
			}
		}
	}
	return measured, nil
}

// slicedAxes are those that say how a case came out, or failing any, those that say what it took.
func (c *comparison) slicedAxes() []verdict.Axis {
	if outcomes := slices.DeleteFunc(slices.Clone(c.axes), incidental); len(outcomes) > 0 {
		return outcomes
	}
	return c.axes
}

// measureParts leaves out a slice in which the two arms share no scored case.
func (c *comparison) measureParts(a *Arm, axis verdict.Axis, parts []slice, stamps []string) ([]results.Slice, error) {
	var measured []results.Slice
	for _, part := range parts {
		row, _, err := c.measure(a, axis, part.cases, stamps)
		if err != nil {
			return nil, err
		}
		if row.Units > 0 {
			measured = append(measured, conclude.Slice(row, part.column, part.value, results.DecidesNothing))
		}
	}
	return measured, nil
}

// divide sorts the cases by their value in a column.
func (c *comparison) divide(column string) ([]slice, error) {
	named := specs.Column{Name: column, Place: "--slice " + column}
	rows := make([]table.Row, len(c.cases))
	var last table.Row
	known := false
	for i := range c.cases {
		value, found, err := c.valueOf(i, column)
		if err != nil {
			return nil, err
		}
		known = known || found
		last = table.Row{Place: named.Place, Values: map[string]any{column: value}}.Pack(last)
		rows[i] = last
	}
	if !known {
		return nil, c.noSuchColumn(named)
	}
	if !slices.ContainsFunc(rows, func(row table.Row) bool { return scene.SliceOf(row, column) != "" }) {
		return nil, fault.At(named.Place, "no case has a value in that column").Hint("fill it in, or name another")
	}
	values, err := scene.SliceValues(rows, named)
	if err != nil {
		return nil, err
	}
	for _, pair := range scene.AlikeValues(values) {
		c.warn("%s: %s and %s are two slices; if they mean the same, spell them alike",
			named.Place, text.Excerpt(pair[0]), text.Excerpt(pair[1]))
	}
	cases := map[string][]int{}
	for i, row := range rows {
		value := scene.SliceOf(row, column)
		cases[value] = append(cases[value], i)
	}
	var parts []slice
	for _, value := range values {
		parts = append(parts, slice{column, value, cases[value]})
	}
	return parts, nil
}

// noSuchColumn lists the columns that there are. For an object, it lists the dotted names of its keys.
func (c *comparison) noSuchColumn(named specs.Column) error {
	refusal := fault.At(named.Place, "no source has that column")
	var names []string
	for column, isAgreed := range c.agreedColumns() {
		if isAgreed {
			names = append(names, c.namesIn(column)...)
		}
	}
	slices.Sort(names)
	if len(names) == 0 {
		return refusal.Hint("they have no columns of their cases: export a table that has case_id and that column\n" +
			"for a masterwork run that has no cases.arrow, give the command that made it again")
	}
	return refusal.Hint("the columns are %s", text.List(names, 50))
}

// namesIn goes by the first case that has a value in the column.
func (c *comparison) namesIn(column string) (names []string) {
	var value any
	for i := 0; i < len(c.cases) && value == nil; i++ {
		value, _, _ = c.valueOf(i, column)
	}
	object, _ := value.(map[string]any)
	if len(object) == 0 {
		return []string{column}
	}
	for _, key := range (table.Row{Values: object}).Columns() {
		names = append(names, column+"."+key)
	}
	return names
}
