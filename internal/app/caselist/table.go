// Package caselist holds one run's cases in a small table, and sets a candidate beside the incumbent on each.
//
// Start with [Read], or with [FromJournal] for a run that has not ended, and then [Table.Compare].
// A table holds no texts: it reads them when they are asked for.
// It only describes, and it does not know whether a run's cases may be shown. That is for its caller to ask.
package caselist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A Case is one row of a table. In a scene without cases each seed is one, and only there is Seed set.
type Case struct {
	Scene, ID string
	Seed      int
}

// CaseOf is the case that a cell belongs to.
func CaseOf(key results.Key) Case {
	if key.CaseID == "" {
		return Case{Scene: key.Scene, Seed: key.Seed}
	}
	return Case{Scene: key.Scene, ID: key.CaseID}
}

// Name is the case's id, or its seed if it has none.
func (c Case) Name() string {
	if c.ID == "" {
		return fmt.Sprint("seed ", c.Seed)
	}
	return c.ID
}

// compareStored is the order of the Arrow files, and of a journal's Each.
func compareStored(a, b Case) int {
	if a.Scene != b.Scene {
		return strings.Compare(a.Scene, b.Scene)
	}
	return cmp.Or(strings.Compare(a.ID, b.ID), cmp.Compare(a.Seed, b.Seed))
}

// A Table is a run's cases. It is not changed once it is read.
// One from Arrow files may be used concurrently; one from a journal may not.
type Table struct {
	// Arms has the incumbent first, and then the candidates that have a cell.
	Arms []string
	Axes []verdict.Axis
	// MainAxis names the axis that the run is about.
	MainAxis string
	// Cases are in the order of the run's files. A row is a place among them.
	Cases []Case

	source source
	arms   map[string]*armColumns
	byID   []int32 // the rows, with case 9 before case 10
}

// An armColumns is all that a table has of one arm.
type armColumns struct {
	cells  column[Cells]
	scores []column[sum] // by axis
	stamps [][]string    // by axis
}

// Read reads the Arrow files in the folder of a run that has ended.
func Read(dir string, rec *results.Record) (*Table, error) {
	return build(arrowFiles{dir}, rec, display.ArmsOf(rec), nil)
}

// ReadCase is [Read] for one case, and is quick in a run of any size. The table is empty if the run lacks the case.
func ReadCase(dir string, rec *results.Record, c Case) (*Table, error) {
	return build(arrowFiles{dir}, rec, display.ArmsOf(rec), []Case{c})
}

// FromJournal reads the cells that a run has played so far. The journal must stay open while the table is used.
func FromJournal(j *results.Journal) (*Table, error) {
	if j.Header == nil {
		return &Table{source: journal{j, map[int]bool{}}}, nil
	}
	outline := j.Header.Outline
	if outline == nil {
		return nil, fault.New("an earlier masterwork began this run, so its cases cannot be listed until it ends").
			Hint("wait for it, or run the command that began it again")
	}
	var arms []string
	for _, arm := range j.Header.Arms {
		arms = append(arms, arm.Name)
	}
	return build(journal{j, map[int]bool{}}, &results.Record{Axes: outline.Axes}, arms, nil)
}

// Candidates are the arms after the incumbent.
func (t *Table) Candidates() []string { return t.Arms[min(1, len(t.Arms)):] }

// Scenes names the scenes, in order.
func (t *Table) Scenes() (names []string) {
	for i, c := range t.Cases {
		if i == 0 || c.Scene != t.Cases[i-1].Scene {
			names = append(names, c.Scene)
		}
	}
	return names
}

// PlayedBy marks, by row, the cases in which an arm has a cell.
func (t *Table) PlayedBy(arm string) []bool {
	played, scores := make([]bool, len(t.Cases)), t.Scores(arm, "")
	for row := range played {
		played[row] = scores(row).Played > 0
	}
	return played
}

// Row finds a case.
func (t *Table) Row(c Case) (row int, found bool) {
	return slices.BinarySearchFunc(t.Cases, c, compareStored)
}

// Axis finds an axis. One that the run lacks has only its name.
func (t *Table) Axis(name string) verdict.Axis {
	return display.AxisOf(&results.Record{Axes: t.Axes}, name)
}

func (t *Table) axisPlace(name string) int {
	return slices.IndexFunc(t.Axes, func(a verdict.Axis) bool { return a.Name == name })
}

// ScoredAxes leaves out the axes on which no cell has a score, such as cost without a price. The main one stays.
func (t *Table) ScoredAxes() (axes []verdict.Axis) {
	for place, axis := range t.Axes {
		isScored := func(arm string) bool {
			return slices.ContainsFunc(t.arms[arm].scores[place].values, func(s sum) bool { return s.scored > 0 })
		}
		if axis.Name == t.MainAxis || slices.ContainsFunc(t.Arms, isScored) {
			axes = append(axes, axis)
		}
	}
	return axes
}

// Stamps are the caveats on an arm's scores on an axis.
func (t *Table) Stamps(arm, axis string) []string {
	place := t.axisPlace(axis)
	if t.arms[arm] == nil || place < 0 {
		return nil
	}
	return t.arms[arm].stamps[place]
}

// Scores gives an arm's score on an axis, by row. On an axis with prefer the incumbent has none of its own.
func (t *Table) Scores(arm, axis string) func(row int) Score {
	columns, place := t.arms[arm], t.axisPlace(axis)
	return func(row int) (s Score) {
		if columns == nil {
			return s
		}
		s.Cells = columns.cells.at(row)
		if place >= 0 {
			s.take(columns.scores[place].at(row))
		}
		return s
	}
}

// Bytes is about how much memory the table holds, along with its fingerprints.
func (t *Table) Bytes() int {
	const perTable, perCase, perValue = 16 << 10, 96, 16
	bytes := perTable
	for _, c := range t.Cases {
		bytes += perCase + len(c.ID)
	}
	for _, arm := range t.arms {
		bytes += perValue * cap(arm.cells.values)
		for _, scores := range arm.scores {
			bytes += perValue * cap(scores.values)
		}
	}
	return bytes
}
