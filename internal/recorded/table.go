package recorded

import (
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

var tableFormat = format{name: "table", read: readTable, tabular: true}

func readTable(r *reading) error {
	if r.container != "" {
		return fault.At(r.name, "is not a file of results that masterwork reads").
			Hint("unpack an archive, and export a spreadsheet as CSV")
	}
	wanted := append(slices.Sorted(maps.Values(r.sel.Columns)), caseColumn, seedColumn)
	if !r.isJSON() {
		rows, err := table.ParseDelimited(r.name, r.content, table.Options{Columns: wanted})
		if err != nil {
			return err
		}
		return r.rows(rows)
	}
	opt := table.Options{Columns: append(wanted, slices.Collect(maps.Keys(r.first))...)}
	lists := r.lists()
	if len(lists) > 1 {
		return fault.At(r.name, "holds several lists of rows: %s", text.List(lists, 10)).
			Hint("save the one with the results as a file of its own")
	}
	if len(lists) == 1 {
		opt.Path = lists[0]
	}
	rows, err := table.ParseJSON(r.name, r.content, opt)
	if err != nil {
		return err
	}
	return r.rows(rows)
}

// isRow reports whether the first object is itself a case's result.
func (f *file) isRow() bool {
	keys := slices.Collect(maps.Keys(f.first))
	return named(keys, f.sel.column(caseColumn)) != "" || named(keys, caseColumn) != ""
}

// lists are the keys under which a lone object keeps rows.
func (f *file) lists() (keys []string) {
	if !f.alone || f.isRow() {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(f.first)) {
		rest, listed := strings.CutPrefix(string(f.first[key]), "[")
		if listed && strings.HasPrefix(strings.TrimSpace(rest), "{") {
			keys = append(keys, key)
		}
	}
	return keys
}

// rows makes a cell of each row of the chosen arm.
func (r *reading) rows(rows []table.Row) error {
	if len(rows) == 0 {
		return nil
	}
	l, err := r.layout(rows)
	if err != nil {
		return err
	}
	rows, err = r.rowsOfArm(rows, l.roles[armColumn])
	if err != nil {
		return err
	}
	if err := r.oneDecimalMark(rows, l); err != nil {
		return err
	}
	r.expect(len(rows))
	for i, row := range rows {
		c, err := l.cell(row)
		if err != nil {
			return err
		}
		if err := r.add(row.Place, c); err != nil {
			return err
		}
		rows[i].Values = nil // so that a large table and its cells are not both in memory
	}
	for name, epsilon := range map[string]float64{cell.Tokens: 1, cell.Cost: 1e-6, cell.Seconds: 1e-3} {
		r.axes[name] = verdict.Axis{Better: "lower", Epsilon: epsilon}
	}
	return nil
}

func (r *reading) rowsOfArm(rows []table.Row, column string) ([]table.Row, error) {
	if column == "" {
		return rows, nil
	}
	var names []string
	byArm := map[string][]table.Row{}
	for _, row := range rows {
		name := strings.TrimSpace(spell(row.Values[column]))
		if name == "" {
			return nil, fault.At(row.Place, "the row has no %s", column).Hint("name the arm in every row")
		}
		if byArm[name] == nil {
			names = append(names, name)
		}
		byArm[name] = append(byArm[name], row)
	}
	arm, err := r.arm(names)
	return byArm[arm], err
}

// oneDecimalMark refuses 1.234 in a table that elsewhere writes 0,5, or whose
// semicolons suggest that it would and which never writes 0.5.
func (r *reading) oneDecimalMark(rows []table.Row, l *layout) error {
	var doubt error
	commas, points := false, false
	for _, row := range rows {
		for _, axis := range l.axisNames {
			s, _ := row.Values[l.axes[axis]].(string)
			s = tidy(s)
			switch {
			case !strings.ContainsAny(s, ".,"):
			case !oneGroup.MatchString(s):
				commas = commas || decimalComma.MatchString(s) || pointGroups.MatchString(s)
				points = points || plainNumber.MatchString(s)
			case doubt == nil:
				doubt = ambiguous(row.Place, axis, s)
			}
		}
	}
	semicolons := strings.Count(r.content, ";") > len(rows) && strings.Count(r.content, ",") <= len(rows)
	if commas || semicolons && !points && !r.isJSON() {
		return doubt
	}
	return nil
}
