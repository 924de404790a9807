package recorded

import (
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

const tableFormatName = "table"

var tableFormat = format{name: tableFormatName, read: readTable, tabular: true}

func readTable(r *reading) error {
	rows, err := r.tableRows()
	if err != nil {
		return err
	}
	return r.rows(rows)
}

func (f *file) tableRows() ([]table.Row, error) {
	opt := table.Options{Columns: append(slices.Sorted(maps.Values(f.sel.Columns)), caseColumn, seedColumn)}
	switch {
	case f.container == packed:
		return table.Read(f.path, opt)
	case f.container != "":
		return nil, fault.At(f.name, "is not a file of results that masterwork reads").
			Hint("unpack an archive, and save a spreadsheet as .xlsx or CSV")
	case !f.isJSON():
		return table.ParseDelimited(f.name, f.content, opt)
	}
	opt.Columns = slices.AppendSeq(opt.Columns, maps.Keys(f.first))
	lists := f.lists()
	if len(lists) > 1 {
		return nil, fault.At(f.name, "holds several lists of rows: %s", text.List(lists, 10)).
			Hint("save the one with the results as a file of its own")
	}
	if len(lists) == 1 {
		opt.Path = lists[0]
	}
	return table.ParseJSON(f.name, f.content, opt)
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
	r.tabular = true
	maps.Copy(r.axes, amountAxes)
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
	// A row of totals is named first, since it would make the repeats look uneven.
	if _, err := l.caseID(rows[len(rows)-1]); err != nil {
		return err
	}
	seeds, err := numberRepeats(r, rows, l)
	if err != nil {
		return err
	}
	r.expect(len(rows))
	for i, row := range rows {
		c, err := l.cell(row)
		if err != nil {
			return err
		}
		if seeds != nil {
			c.Seed = seeds[i]
		}
		if r.sel.CaseColumns {
			c.Columns = r.caseColumns(l.otherColumns(row))
		}
		if err := r.add(row.Place, c); err != nil {
			return err
		}
		rows[i].Values = nil // so that a large table and its cells are not both in memory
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
