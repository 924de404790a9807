package conclude

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A Table is a part of a record, spelled once for the terminal and for every report.
// Its texts are plain, and whoever prints them makes them inert.
type Table struct {
	Title    string
	Headings []string
	Lines    []Line
	// Notes say how to read it, and what it does not show.
	Notes []string
}

// A Line is one row of a [Table]. Its first entry names it.
type Line struct {
	Entries []Entry
	// Remarks say what its numbers do not.
	Remarks []string
	// Stamps is nil on a line that has no numbers.
	Stamps []string
	// Verdict is set if the second entry is one.
	Verdict verdict.Verdict
	Chosen  bool
	// Alarming is set if the line tells of a harm or a bias that was shown.
	Alarming bool
}

// An Entry is one text in a [Line].
type Entry struct {
	Text     string
	Alarming bool
}

const absent = "-"

func entries(texts ...string) []Entry {
	list := make([]Entry, len(texts))
	for i, s := range texts {
		list[i].Text = s
	}
	return list
}

// Texts are a line's entries as they read.
func (l Line) Texts() (texts []string) {
	for _, e := range l.Entries {
		texts = append(texts, e.Text)
	}
	return texts
}

// dropEmptyColumns removes each column in which no line has anything.
func (t *Table) dropEmptyColumns() {
	for column := len(t.Headings) - 1; column > 0; column-- {
		filled := func(l Line) bool { return l.Entries[column].Text != "" && l.Entries[column].Text != absent }
		if slices.ContainsFunc(t.Lines, filled) {
			continue
		}
		t.Headings = slices.Delete(t.Headings, column, column+1)
		for i := range t.Lines {
			t.Lines[i].Entries = slices.Delete(t.Lines[i].Entries, column, column+1)
		}
	}
}

// groupBy gathers the items that have the same key, in the order in which the keys first come.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		place, known := places[key(item)]
		if !known {
			place = len(groups)
			places[key(item)] = place
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], item)
	}
	return groups
}

// Incidental axes say what a cell took, and not how it came out.
func Incidental(a verdict.Axis) bool {
	return cell.BuiltIn(a.Name) || a.FromServer || cell.Process(a.Name) && a.Unbounded()
}

// AxisOf finds a record's axis. One that the record does not describe has only its name.
func AxisOf(rec *results.Record, name string) verdict.Axis {
	if i := slices.IndexFunc(rec.Axes, func(a verdict.Axis) bool { return a.Name == name }); i >= 0 {
		return rec.Axes[i]
	}
	return verdict.Axis{Name: name}
}

// Measured names a row's axis, with its slice if it does not cover every case.
func Measured(r results.Row) string {
	if r.Where == "" {
		return r.Axis
	}
	return r.Axis + " where " + r.Where
}
