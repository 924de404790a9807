package scene

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/conclude"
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
func SliceOf(row table.Row, column string) string { return table.Trimmed(row.Get(column)) }

// AlikeValues gives the pairs of values that may be one word, or one number, typed in two ways.
func AlikeValues(values []string) (pairs [][2]string) {
	first := map[string]string{}
	for _, value := range values {
		key := loosely(value)
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			key = strconv.FormatFloat(number, 'g', -1, 64)
		}
		if earlier, found := first[key]; found {
			pairs = append(pairs, [2]string{earlier, value})
		}
		first[key] = value
	}
	return pairs
}

// VetWhere refuses a rule's where that names a column or a value which no row has, or that keeps none.
func VetWhere(place, where string, rows []table.Row, note func(string)) error {
	f, err := parseWhere(place, where)
	if err != nil {
		return err
	}
	noteAtPlace := func(format string, args ...any) { note(place + ": " + fmt.Sprintf(format, args...)) }
	_, err = f.keep(place, slices.Clone(rows), noteAtPlace)
	return err
}

// Keeps returns the test of a rule's where, which is the same as that of a file of cases.
// A where that [VetWhere] would refuse as unreadable keeps no row.
func Keeps(where string) func(table.Row) bool {
	f, err := parseWhere("", where)
	return func(row table.Row) bool { return err == nil && f.keeps(row) }
}

// SpellWhere spells a rule's where, such as "language=de|fr topic=tax".
func SpellWhere(where string) string {
	f, _ := parseWhere("", where) // a gate that has loaded has an object there
	var parts []string
	for _, column := range f.columns() {
		var values []string
		for _, value := range f[column] {
			values = append(values, conclude.SliceValue(table.Trimmed(value)))
		}
		parts = append(parts, conclude.SliceName(column, strings.Join(values, "|")))
	}
	return strings.Join(parts, " ")
}
