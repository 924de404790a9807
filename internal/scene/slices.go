package scene

import (
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/specs"
)

// SliceValues lists the values that rows have in a column, in order. The empty one stands for rows that have none.
// It refuses a column that cannot divide the rows into slices.
func SliceValues(rows []table.Row, column specs.Column) ([]string, error) {
	found := map[string]bool{}
	for _, row := range rows {
		if err := refuseUnread(row, column.Name); err != nil {
			return nil, err
		}
		if _, isList := row.Get(column.Name).([]any); isList {
			return nil, fault.At(column.Place, "the column %q holds lists, and a case has one slice", column.Name).
				Hint(`name one item, as in "%s.0"`, column.Name)
		}
		found[SliceOf(row, column.Name)] = true
		if len(found) > limit.Slices {
			return nil, fault.At(column.Place, "the column %q has more than %d values", column.Name, limit.Slices).
				Hint("name a column that sorts the cases into a few kinds, such as a topic")
		}
	}
	if len(rows) == 0 {
		return nil, fault.At(column.Place, "names the column %q, and there are no cases", column.Name).Hint("remove it")
	}
	if len(found) == 1 && found[""] {
		return nil, fault.At(column.Place, "names the column %q, in which no case has a value", column.Name).
			Hint("%s", rows[0].Suggest(column.Name))
	}
	return slices.Sorted(maps.Keys(found)), nil
}

// SliceOf is the value that puts a row in one slice of a column.
func SliceOf(row table.Row, column string) string { return trimmedText(row.Get(column)) }
