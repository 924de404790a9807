package compare

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

// described gives the columns that each cell of the i-th case has, with the cell's arm.
func (c *comparison) described(i int) iter.Seq2[*Arm, *table.Row] {
	return func(yield func(*Arm, *table.Row) bool) {
		for _, a := range c.arms {
			for j := range a.byCase[i] {
				if row := a.byCase[i][j].Columns; row != nil && !yield(a, row) {
					return
				}
			}
		}
	}
}

// valueOf is what the sources say that the i-th case has in a column. It refuses to choose if they disagree.
// A source that lacks the column says nothing, and one that leaves it blank says that it is blank.
func (c *comparison) valueOf(i int, column string) (value any, found bool, err error) {
	var first *Arm
	for a, row := range c.described(i) {
		stated, has := row.Lookup(column)
		switch {
		case !has:
		case first == nil:
			first, value = a, stated
		case !sameValue(value, stated):
			return nil, true, fault.At("--slice "+column, "%s has %s for %s in %s, and %s for %s in %s", c.cases[i],
				text.Excerpt(spell(value)), first.Name, first.place(), text.Excerpt(spell(stated)), a.Name, a.place()).
				Hint("a case has one slice: name a column that describes the case and not its result, or mend the files")
		}
	}
	return value, first != nil, nil
}

func spell(value any) string {
	written, _ := table.Text(value)
	return strings.TrimSpace(written)
}

// sameValue lets a format that has types agree with one that has none: true with TRUE, and 2.5 with 2.50.
func sameValue(a, b any) bool { return spell(a) == spell(b) || readsAs(a, b) || readsAs(b, a) }

func readsAs(typed, other any) bool {
	switch v := typed.(type) {
	case bool:
		return strings.EqualFold(spell(other), strconv.FormatBool(v))
	case json.Number:
		x, _ := v.Float64()
		y, err := strconv.ParseFloat(spell(other), 64)
		return err == nil && x == y
	}
	return false
}

// caseColumns lists the columns on which the sources agree for every case. The others are about results.
func (c *comparison) caseColumns() []string {
	agreed := map[string]bool{}
	for i := range c.cases {
		for _, column := range c.columnsOf(i) {
			if stillAgreed, seen := agreed[column]; stillAgreed || !seen {
				_, _, err := c.valueOf(i, column)
				agreed[column] = err == nil
			}
		}
	}
	maps.DeleteFunc(agreed, func(_ string, agrees bool) bool { return !agrees })
	return slices.Sorted(maps.Keys(agreed))
}

// columnsOf lists the columns that any source gives the i-th case.
func (c *comparison) columnsOf(i int) (columns []string) {
	for _, row := range c.described(i) {
		columns = append(columns, row.Columns()...)
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// caseRows are the rows of the comparison's own cases.arrow.
func (c *comparison) caseRows() store.CaseRows {
	agreed := c.caseColumns()
	var last table.Row
	return func(scene, id string) table.Row {
		if len(agreed) == 0 {
			return table.Row{}
		}
		i, found := slices.BinarySearchFunc(c.cases, caseKey{scene: scene, id: id}, caseKey.compare)
		if !found {
			return table.Row{}
		}
		values := map[string]any{}
		for _, column := range c.columnsOf(i) {
			if _, isAgreed := slices.BinarySearch(agreed, column); isAgreed {
				values[column], _, _ = c.valueOf(i, column)
			}
		}
		last = table.Row{Values: values}.Pack(last)
		return last
	}
}
