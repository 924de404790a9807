package casepage

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/table"
)

// mostColumns is how many of a case's columns are shown.
const mostColumns = 100

// A question is what both sides were asked, and what was expected of them.
type question struct {
	Text passage
	// Earlier counts the events that the case puts before it.
	Earlier  int
	Images   []image
	Expected []expectation
	Columns  columns

	whole string // of which Text may be the ends
}

type expectation struct {
	Axis, Check string
	// Judged is set if Value is the judge's question, and not an answer.
	Judged bool
	Value  passage
}

// columns are a case's own.
type columns struct {
	All []column
	// More counts those that are left out, and Open is set if the rest take little room.
	More int
	Open bool
}

type column struct {
	Name  string
	Value passage
}

// newQuestion takes the words of the first side that was played, and has a side that was asked otherwise say so.
func newQuestion(c *playedCase, sides []*side) (q question) {
	for _, s := range sides {
		switch {
		case s.asked == "":
		case q.whole == "":
			q.whole = s.asked
			q.Text = shorten(s.asked, longestText, s.at.textLink())
			q.Earlier = s.play.History
		case s.asked != q.whole:
			s.OwnQuestion = new(shorten(s.asked, longestText, s.at.textLink()))
		}
		if q.Images == nil {
			q.Images = imagesOf(s.at.address, s.play.Images)
		}
	}
	if c.scene == nil {
		return q
	}
	of := c.scene.Case(c.id)
	expected := scene.Expectations(c.scene, of)
	slices.SortStableFunc(expected, func(a, b scene.Expectation) int { return c.rank(a.Axis) - c.rank(b.Axis) })
	for _, e := range expected {
		judged := c.axis(e.Axis).Kind == cell.Judged
		q.Expected = append(q.Expected, expectation{e.Axis, e.Check, judged, shorten(e.Value, longestText, "")})
	}
	q.Columns = q.columnsOf(of.Row, c.scene.Images)
	return q
}

// askedIn is what a play's arm was first told. Without its scene, that includes the arm's own wrapping.
func askedIn(play *cell.Play, s *scene.Scene) string {
	if s != nil {
		if told := s.Setting.Told(*play); told != "" {
			return told
		}
	}
	for _, e := range play.Events[min(max(play.History, 0), len(play.Events)):] {
		if e.Role == chat.User {
			return e.Content
		}
	}
	return ""
}

// addStoredColumns takes those that the run kept. An earlier masterwork kept none.
func (q *question) addStoredColumns(c *playedCase) {
	eachStoredRow(c.run, nil, func(key caseKey, row storedRow) {
		if key != c.caseKey {
			return
		}
		values := map[string]any{}
		for i, name := range row.names {
			values[name] = strings.Clone(row.value(i))
		}
		q.Columns = q.columnsOf(table.Row{Values: values}, "")
	})
}

// A storedRow is some columns of a case, and is valid while it is visited.
type storedRow struct {
	names []string
	value func(name int) string
}

// eachStoredRow visits some of the columns that a run kept of its cases, or all if names is nil.
// A page can do without a file that is gone or damaged.
func eachStoredRow(run *catalog.Run, names []string, visit func(caseKey, storedRow)) {
	columns, err := store.OpenCaseColumns(run.Dir)
	if err != nil {
		return
	}
	defer columns.Close()
	if names == nil {
		names = columns.Names
	}
	_ = columns.Each(names, func(scene, id string, value func(name int) string) {
		visit(caseKey{scene, id}, storedRow{names, value})
	})
}

// columnsOf leaves out what the page shows anyway: the id, the images, and a column that is the whole question.
func (q *question) columnsOf(row table.Row, imagesColumn string) (c columns) {
	const littleRoom = 200
	size := 0
	for _, name := range row.Columns() {
		value, _ := row.Text(name)
		switch {
		case name == "id" || name == imagesColumn || value == "" || value == q.whole:
		case len(c.All) == mostColumns:
			c.More++
		default:
			c.All = append(c.All, column{name, shorten(value, longestText, "")})
			size += len(name) + len(value)
		}
	}
	c.Open = size <= littleRoom
	return c
}
