// Package display lays a record out as tables, once for the terminal and for every report.
//
// Start with [NewOverview]. It decides nothing, and prints nothing.
package display

import (
	"slices"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// A Table is a part of a record, spelled once for the terminal and for every report.
// Its texts are plain, and whoever prints them makes them inert.
type Table struct {
	Title    string
	Headings []string
	// ColumnStamps has, by a heading's place, the stamps that are true of that column alone.
	ColumnStamps map[int][]string
	Lines        []Line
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

// oneLine keeps a line break or a tab in a user's name from breaking the table.
func (t Table) oneLine() Table {
	t.Title = text.Squeeze(t.Title)
	for i, heading := range t.Headings {
		t.Headings[i] = text.Squeeze(heading)
	}
	for i, note := range t.Notes {
		t.Notes[i] = text.Squeeze(note)
	}
	for _, line := range t.Lines {
		for i, remark := range line.Remarks {
			line.Remarks[i] = text.Squeeze(remark)
		}
	}
	return t
}
