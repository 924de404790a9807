package compare

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

// A description is the columns that one arm's source gives a case.
type description struct {
	arm *Arm
	row table.Row
}

// descriptions are those of the i-th case. One that repeats the last is left out.
func (c *comparison) descriptions(i int) (all []description) {
	var last recorded.CaseColumns
	for _, a := range c.arms {
		for j := range a.byCase[i] {
			if columns := a.byCase[i][j].Columns; columns != "" && columns != last {
				all = append(all, description{a, columns.Row()})
				last = columns
			}
		}
	}
	return all
}

// valueOf is what the sources say that the i-th case has in a column. It refuses to choose if they disagree.
// A source that lacks the column says nothing, and one that leaves it blank says that it is blank.
func (c *comparison) valueOf(i int, column string) (value any, found bool, err error) {
	var first *Arm
	for _, d := range c.descriptions(i) {
		stated, has := d.row.Lookup(column)
		switch {
		case !has:
		case first == nil:
			first, value = d.arm, stated
		case !sameValue(value, stated):
			return nil, true, fault.At("--slice "+column, "%s has %s, and %s",
				c.cases[i], first.states(value), d.arm.states(stated)).
				Hint("name a column that describes the case and not its result, or fix the files")
		}
	}
	return value, first != nil, nil
}

func (a *Arm) states(value any) string {
	return fmt.Sprintf("%s for %s in %s", text.Excerpt(table.Trimmed(value)), a.Name, a.place())
}

// sameValue lets a format that has types agree with one that has none: true with TRUE, and 2.5 with 2.50.
func sameValue(a, b any) bool {
	return table.Trimmed(a) == table.Trimmed(b) || readsAs(a, b) || readsAs(b, a)
}

func readsAs(typed, other any) bool {
	switch v := typed.(type) {
	case bool:
		return strings.EqualFold(table.Trimmed(other), strconv.FormatBool(v))
	case json.Number:
		x, _ := v.Float64()
		y, err := strconv.ParseFloat(table.Trimmed(other), 64)
		return err == nil && x == y
	}
	return false
}

// merge gives each column of a case its first value, and lists those to which a later source gives another.
func merge(all []description) (values map[string]any, disputed []string) {
	if len(all) == 0 {
		return nil, nil
	}
	values = all[0].row.Values
	for _, d := range all[1:] {
		for column, stated := range d.row.Values {
			if first, has := values[column]; !has {
				values[column] = stated
			} else if !sameValue(first, stated) {
				disputed = append(disputed, column)
			}
		}
	}
	return values, disputed
}

// agreedColumns tells of each column whether the sources agree on it for every case. The others are about results.
func (c *comparison) agreedColumns() map[string]bool {
	agreed := map[string]bool{}
	for i := range c.cases {
		values, disputed := merge(c.descriptions(i))
		for column := range values {
			if _, seen := agreed[column]; !seen {
				agreed[column] = true
			}
		}
		for _, column := range disputed {
			agreed[column] = false
		}
	}
	return agreed
}

// caseRows are the rows of the comparison's own cases.arrow.
func (c *comparison) caseRows() store.CaseRows {
	agreed := c.agreedColumns()
	var last table.Row
	return func(scene, id string) table.Row {
		i, found := slices.BinarySearchFunc(c.cases, caseKey{scene: scene, id: id}, caseKey.compare)
		if !found {
			return table.Row{}
		}
		values, _ := merge(c.descriptions(i))
		maps.DeleteFunc(values, func(column string, _ any) bool { return !agreed[column] })
		last = table.Row{Values: values}.Pack(last)
		return last
	}
}
