package caselist

import (
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// A Column is one that sorts a run's cases into a few kinds. A case with nothing in it has the value "".
type Column struct {
	Name   string
	Values []string
}

// openColumns gives nil if the run has no cases.arrow.
func (t *Table) openColumns() (*store.CaseColumns, error) {
	files, ended := t.source.(arrowFiles)
	if !ended || !store.HasCases(files.dir) {
		return nil, nil
	}
	return store.OpenCaseColumns(files.dir)
}

// eachDescribed visits the cases' own columns by row, if the run has any. value takes a place among the names.
func (t *Table) eachDescribed(visit func(row int, names []string, value func(int) string)) error {
	stored, err := t.openColumns()
	if stored == nil {
		return err
	}
	defer stored.Close()
	rows := rowFinder{table: t}
	return stored.Each(stored.Names, func(scene, id string, value func(int) string) {
		if row, found := rows.find(results.Key{Scene: scene, CaseID: id}); found {
			visit(row, stored.Names, value)
		}
	})
}

// questionIn is the question of a case whose cells have no turns, as in a comparison of two tables.
func questionIn(names []string, value func(int) string) string {
	if i := slices.Index(names, "question"); i >= 0 {
		return value(i)
	}
	return ""
}

// Columns lists those that are worth slicing by: the named ones, and any other in which a few short values repeat.
func (t *Table) Columns(named ...string) ([]Column, error) {
	const longest = 80 // bytes
	stored, err := t.openColumns()
	if stored == nil {
		return nil, err
	}
	defer stored.Close()
	names := text.AppendNew(text.AppendNew(nil, named...), stored.Names...)
	values := make([]map[string]bool, len(names)) // nil once a column is ruled out
	for i := range values {
		values[i] = map[string]bool{}
	}
	err = stored.Each(names, func(_, _ string, valueOf func(int) string) {
		for i, seen := range values {
			if seen == nil {
				continue
			}
			value := valueOf(i)
			if seen[value] {
				continue
			}
			seen[strings.Clone(value)] = true
			isUnfit := len(value) > longest || 3*len(seen) > len(t.Cases)
			if len(seen) > limit.Slices || isUnfit && !slices.Contains(named, names[i]) {
				values[i] = nil
			}
		}
	})
	var columns []Column
	for i, seen := range values {
		if len(seen) > 1 {
			columns = append(columns, Column{names[i], slices.SortedFunc(maps.Keys(seen), text.CompareIDs)})
		}
	}
	return columns, err
}

// A NoSlice is the error for a column or a value that the cases lack.
type NoSlice struct{ error }

// Slice marks, by row, the cases that have a value in a column. The value may be spelt as in a table of slices.
func (t *Table) Slice(column, value string) ([]bool, error) {
	stored, err := t.openColumns()
	if err != nil {
		return nil, err
	}
	if stored == nil {
		return nil, NoSlice{fault.New("the run has no %s, which holds its cases' columns", store.CasesFile).
			Hint("a run writes it as it ends; for an older run, give the command that made it again")}
	}
	defer stored.Close()
	if !stored.Has(column) {
		hint := "they have no columns"
		if len(stored.Names) > 0 {
			hint = text.Suggest(column, stored.Names)
		}
		return nil, NoSlice{fault.New("the cases have no column %s", text.Excerpt(column)).Hint("%s", hint)}
	}
	matches := func(own string) bool { return own == value || conclude.SliceValue(own) == value }
	within := make([]bool, len(t.Cases))
	for row, c := range t.Cases {
		within[row] = c.ID == "" && matches("")
	}
	var others []string
	rows := rowFinder{table: t}
	err = stored.Each([]string{column}, func(scene, id string, valueOf func(int) string) {
		own := valueOf(0)
		if row, found := rows.find(results.Key{Scene: scene, CaseID: id}); found {
			within[row] = matches(own)
		}
		if len(others) < limit.Slices {
			others = text.AppendNew(others, strings.Clone(text.Head(conclude.SliceValue(own), 40)))
		}
	})
	if err == nil && !slices.Contains(within, true) {
		err = NoSlice{fault.New("no case has %s in the column %s", text.Excerpt(value), column).
			Hint("%s", text.Suggest(value, others))}
	}
	return within, err
}
