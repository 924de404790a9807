package recorded

import (
	"cmp"
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

// The columns of a table that are not axes.
const (
	caseColumn     = "case_id"
	seedColumn     = "seed"
	armColumn      = "arm"
	questionColumn = "question"
	errorColumn    = "error"
)

var roles = []string{caseColumn, seedColumn, armColumn, questionColumn, errorColumn}

// A layout gives the table's own name for each role that it has, and each axis.
type layout struct {
	roles, axes map[string]string
	axisNames   []string           // in order
	meanings    map[string]meaning // by the table's own names
	ofResult    map[string]bool    // the columns that do not describe a case
	last        string             // the place of the last row
}

func (s Select) column(ours string) string { return cmp.Or(s.Columns[ours], ours) }

// named finds a column by its name, or failing that by its plain name.
func named(columns []string, name string) string {
	if slices.Contains(columns, name) {
		return name
	}
	alike := func(column string) bool { return table.Plain(column) == table.Plain(name) }
	if i := slices.IndexFunc(columns, alike); i >= 0 {
		return columns[i]
	}
	return ""
}

func (r *reading) layout(rows []table.Row) (*layout, error) {
	r.sel.reach(rows)
	l := &layout{roles: map[string]string{}, axes: map[string]string{}, last: rows[len(rows)-1].Place}
	l.meanings = meanings(rows, r.sel.Reported)
	columns := slices.Sorted(maps.Keys(l.meanings))
	for _, ours := range slices.Concat(roles, slices.Sorted(maps.Keys(r.sel.Columns))) {
		if err := r.findColumn(l, columns, ours); err != nil {
			return nil, err
		}
	}
	if _, chosen := r.sel.Columns[errorColumn]; !chosen && measuresError(rows, l.roles[errorColumn]) {
		delete(l.roles, errorColumn)
	}
	used := slices.Concat(slices.Collect(maps.Values(l.roles)), slices.Collect(maps.Values(l.axes)))
	rest := slices.DeleteFunc(columns, func(c string) bool { return slices.Contains(used, c) })
	if err := r.chooseAxes(l, rows, rest); err != nil {
		return nil, err
	}
	l.axisNames = slices.Sorted(maps.Keys(l.axes))
	l.ofResult = l.resultColumns()
	for _, axis := range l.axisNames {
		_, described := r.axes[axis]
		if !described && l.isExpense(axis) && !slices.Contains(r.sel.Lower, axis) {
			r.note(assumedDirection+"%s, though its name is that of an expense; if less is better, give --lower %[1]s",
				axis)
		}
	}
	return l, nil
}

// isExpense reports whether an axis says what a case took.
func (l *layout) isExpense(axis string) bool {
	return cell.BuiltIn(axis) || l.meanings[l.axes[axis]] == expense
}

// findColumn puts in the layout the table's name for a role, or for an axis that the user named.
func (r *reading) findColumn(l *layout, columns []string, ours string) error {
	wanted := r.sel.column(ours)
	theirs := named(columns, wanted)
	_, chosen := r.sel.Columns[ours]
	if chosen && theirs != "" {
		r.Select.Columns[ours] = theirs
	} else if chosen && r.sel.Shared {
		theirs = named(columns, ours)
	}
	switch {
	case theirs == "" && chosen:
		return fault.At(r.name, "has no column %q", wanted).Hint("%s", text.Suggest(wanted, columns))
	case theirs == "" && ours == caseColumn:
		return fault.At(r.name, "has no case_id column, and rows are never paired by their order").
			Hint("name the ids with --column case_id=NAME (in a spec, select.columns); the choices are %s",
				text.List(columns, 30))
	case !slices.Contains(roles, ours):
		l.axes[ours] = theirs
	case chosen || !slices.Contains(slices.Collect(maps.Values(r.sel.Columns)), theirs):
		l.roles[ours] = theirs
	}
	return nil
}

// measuresError reports whether a column named error holds a measurement, and not flags or HTTP statuses.
func measuresError(rows []table.Row, column string) bool {
	return slices.ContainsFunc(rows, func(row table.Row) bool {
		x, known := number(row.Values[column])
		return known && x != 0 && x != 1 && x < 100
	})
}

// chooseAxes settles which of the other columns are scores.
func (r *reading) chooseAxes(l *layout, rows []table.Row, rest []string) error {
	want := r.sel.Scorer
	if theirs := cmp.Or(l.axes[want], named(rest, want)); want != "" && theirs != "" {
		l.axes = map[string]string{want: theirs}
		r.scorerUsed = true
		return nil
	}
	if len(l.axes) == 0 {
		if err := r.findAxes(l, rows, rest); err != nil {
			return err
		}
	}
	_, err := r.scorers(slices.Sorted(maps.Keys(l.axes)))
	return err
}

// findAxes takes the columns of scores, where the user named none. It looks into objects only if it finds none outside.
func (r *reading) findAxes(l *layout, rows []table.Row, rest []string) error {
	isScore := func(column string) bool { return l.meanings[column] == aScore && !r.sel.isSliced(column) }
	isObject := func(column string) bool { return l.meanings[column] == anObject }
	columns := rest
	if !slices.ContainsFunc(rest, isScore) && slices.ContainsFunc(rest, isObject) {
		columns = slices.DeleteFunc(slices.Concat(rest, unnest(rows, rest)), isObject)
		l.meanings = meanings(rows, r.sel.Reported)
	}
	columns = slices.DeleteFunc(slices.Clone(columns), r.sel.isSliced)
	scored := slices.ContainsFunc(columns, isScore)
	var unread []string
	for _, column := range columns {
		axis, m := table.Plain(column), l.meanings[column]
		// Reading the only column says what is wrong with its values.
		only := m == noScore && len(rest) == 1 && slices.Equal(choices(rows[0], rest), rest)
		switch {
		case l.axes[axis] != "":
			return fault.At(r.name, "the columns %q and %q have the same name", l.axes[axis], column).
				Hint("rename one, or choose with --scorer")
		case m == aScore, only, m == expense && cell.BuiltIn(axis):
			l.axes[axis] = column
		case m == expense && scored:
			l.axes[axis] = column
			r.axes[axis] = expenseAxis
		default:
			unread = append(unread, column)
		}
	}
	if len(l.axes) == 0 {
		return fault.At(r.name, "has no column of scores").
			Hint("a score is a number, true or false, and never an index or a duration; "+
				"choose one with --scorer among: %s",
				cmp.Or(text.List(choices(rows[0], rest), 30), "(no other column)"))
	}
	if len(unread) > 0 {
		r.note("not read as scores: %s", text.List(unread, 10))
	}
	return nil
}
