package recorded

import (
	"encoding/json"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/table"
)

// CaseColumns are a case's columns as a JSON object, which takes a fraction of a row's memory.
// They are empty if it has none.
type CaseColumns string

// Row decodes them.
func (c CaseColumns) Row() (row table.Row) {
	_ = decode("", string(c), &row.Values) // what was encoded decodes
	return row
}

// caseColumns makes a [Cell]'s Columns of the keys of some JSON objects, of which a later one wins.
// It passes over any other value, since a tool's users may put anything there.
func (r *reading) caseColumns(objects ...any) CaseColumns {
	if !r.sel.CaseColumns {
		return ""
	}
	values := map[string]any{}
	for _, object := range objects {
		fields, _ := object.(map[string]any)
		maps.Copy(values, fields)
	}
	if len(values) == 0 {
		return ""
	}
	data, _ := json.Marshal(values) // what was decoded encodes
	return CaseColumns(data)
}

// oneColumn is an object with one key, or with none if the value is blank.
func oneColumn(name string, value any) map[string]any {
	if value == nil || value == "" {
		return nil
	}
	return map[string]any{name: value}
}

// otherColumns are those of a table's row that may describe its case. It is nil if there are none.
func (l *layout) otherColumns(row table.Row) (others map[string]any) {
	for column, value := range row.Values {
		if l.ofResult[column] {
			continue
		}
		if others == nil {
			others = map[string]any{}
		}
		others[column] = value
	}
	return others
}

// resultColumns are those that name a row's cell, or say how it came out.
func (l *layout) resultColumns() map[string]bool {
	columns := map[string]bool{}
	for role, column := range l.roles {
		columns[column] = role != questionColumn
	}
	for _, column := range l.axes {
		columns[column] = true
	}
	return columns
}

// ownColumns reads the cases.arrow of a run of masterwork's, by scene and id. Only slices cannot do without it.
func ownColumns(r *reading, dir, run string) (map[[2]string]CaseColumns, error) {
	columns := map[[2]string]CaseColumns{}
	if !r.sel.CaseColumns || !store.HasCases(dir) {
		return columns, nil
	}
	err := store.ReadCases(dir, run, func(scene, id string, values map[string]any) {
		columns[[2]string{scene, norm.NFC.String(id)}] = r.caseColumns(values)
	})
	if err != nil && len(r.sel.Slices) == 0 {
		r.note("the cases' columns are left out: %s", fault.FirstLine(err))
		clear(columns)
		return columns, nil
	}
	return columns, err
}

// isSliced reports whether the user named a table's column as one that sorts the cases.
func (s Select) isSliced(column string) bool { return slices.Contains(s.Slices, column) }
