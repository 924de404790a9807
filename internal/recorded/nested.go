package recorded

import (
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/table"
)

// deepest is how far into a row scores are looked for. A name that the user gives may go further.
const deepest = 4

// reach makes a column of each dotted name that was chosen, so that it is read like any other.
func (s Select) reach(rows []table.Row) {
	for _, name := range append(slices.Collect(maps.Values(s.Columns)), s.Scorer) {
		if !strings.Contains(name, ".") {
			continue
		}
		for _, row := range rows {
			if value, found := row.Lookup(name); found {
				row.Values[name] = value
			}
		}
	}
}

// unnest adds a column for each value in the objects that some columns hold, and returns the new names.
// It leaves out one that most rows lack, such as the name of one case's test.
func unnest(rows []table.Row, columns []string) []string {
	counts := map[string]int{}
	for _, row := range rows {
		for _, column := range columns {
			visitNested(column, row.Values[column], deepest, func(name string, value any) {
				if _, taken := row.Values[name]; !taken && name != column {
					row.Values[name] = value
					counts[name]++
				}
			})
		}
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return 2*n < len(rows) })
	return slices.Sorted(maps.Keys(counts))
}

// visitNested does not enter lists, since an item's place in one need not mean the same in every row.
func visitNested(name string, value any, depth int, visit func(name string, value any)) {
	object, nests := value.(map[string]any)
	if !nests || depth == 0 {
		visit(name, value)
		return
	}
	for key, inner := range object {
		visitNested(name+"."+key, inner, depth-1, visit)
	}
}

// choices lists columns for a hint. In place of a list of objects, it shows how to name what the first one holds.
func choices(row table.Row, columns []string) (names []string) {
	for _, column := range columns {
		name, value := column, row.Values[column]
		if list, _ := value.([]any); len(list) > 0 {
			name, value = column+".0", list[0]
		}
		visitNested(name, value, deepest, func(name string, _ any) { names = append(names, name) })
	}
	slices.Sort(names)
	return slices.Compact(names)
}
