package recorded

import (
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

// armWords end the name of a column that tells arms or tests apart.
var armWords = strings.Fields(`arm model agent system variant prompt input provider version config
	method run temperature dataset subset split metric`)

// numberRepeats gives each row a seed, in a table that has no column of them and has each id several times.
// It returns nil for any other table. Rows that may be two arms, or a retry or a copy of a case, are refused.
func numberRepeats(r *reading, rows []table.Row, l *layout) ([]int, error) {
	if l.roles[seedColumn] != "" || r.Format != tableFormatName {
		return nil, nil
	}
	seeds := make([]int, len(rows))
	counts := make(map[string]int, len(rows))
	for i, row := range rows {
		id := l.field(row, caseColumn)
		counts[id]++
		seeds[i] = counts[id]
	}
	repeats := slices.Max(seeds)
	if repeats == 1 || len(counts) == 1 || repeats*len(counts) != len(rows) {
		return nil, nil // an id that comes twice is then refused as such
	}
	if column := separator(rows, l, repeats); column != "" {
		return nil, fault.At(r.name, "has %d rows for each case, and they differ in %s, so they may not be repeats",
			repeats, column).
			Hint("if it names arms, give --column arm=%s (in a spec, select.columns); "+
				"if the rows are repeats, number them in a column named seed, or name one with --column seed=NAME",
				column)
	}
	r.note("rows with the same id are read as repeats of one arm, in file order: %s of %d repeats",
		text.Count(len(counts), "case"), repeats)
	return seeds, nil
}

// separator returns a column that may tell a case's rows apart as arms or questions, or "".
func separator(rows []table.Row, l *layout, repeats int) string {
	values := map[string]map[string]bool{} // of each column
	first := map[[2]string]string{}        // of each column in each case
	varies := map[string]map[string]bool{} // the cases in which each column does
	for _, row := range rows {
		id := l.field(row, caseColumn)
		for column, value := range row.Values {
			if column == l.roles[errorColumn] || endsWith(column, counterWords) {
				continue
			}
			visitNested(column, value, deepest, func(name string, value any) {
				if values[name] == nil {
					values[name], varies[name] = map[string]bool{}, map[string]bool{}
				}
				key, spelled := [2]string{name, id}, spell(value)
				if earlier, seen := first[key]; !seen {
					first[key] = spelled
				} else if earlier != spelled {
					varies[name][id] = true
				}
				if len(values[name]) <= repeats {
					values[name][spelled] = true
				}
			})
		}
	}
	scores := slices.DeleteFunc(slices.Clone(l.axisNames), l.isExpense)
	columns := slices.Sorted(maps.Keys(values))
	isNamed := func(column string) bool {
		return len(varies[column]) > 0 && (column == l.roles[questionColumn] || endsWith(column, armWords))
	}
	if n := slices.IndexFunc(columns, isNamed); n >= 0 {
		return columns[n]
	}
	for _, column := range columns {
		// Arms have a few names, and each case has them all. Replies and reasons are more varied.
		splitsAll := len(varies[column]) == len(rows)/repeats && len(values[column]) <= repeats
		// Beside a score, any other column of numbers may be a setting, such as a temperature.
		onlyScore := len(scores) == 1 && l.axes[scores[0]] == column
		if splitsAll && !onlyScore {
			return column
		}
	}
	return ""
}
