package caselist

import (
	"cmp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A builder fills a table from a source.
type builder struct {
	*Table
	rows   rowFinder
	failed map[cellPlace]bool
	// unvoted are the candidates' cells that got no vote on an axis with prefer.
	unvoted []scorePlace
}

type cellPlace struct {
	arm       *armColumns
	row, seed int
}

type scorePlace struct {
	cellPlace
	axis int
}

// build reads some cases, or all if only is nil. arms has the incumbent first.
func build(from source, rec *results.Record, arms []string, only []Case) (*Table, error) {
	t := &Table{Axes: rec.Axes, MainAxis: display.MainAxis(rec), source: from, arms: map[string]*armColumns{}}
	for _, arm := range arms {
		t.addArm(arm)
	}
	b := builder{Table: t, rows: rowFinder{table: t}, failed: map[cellPlace]bool{}}
	if err := from.each(only, visitor{cell: b.addCell, score: b.addScore}); err != nil {
		return nil, err
	}
	b.scoreUnvoted()
	t.Arms = slices.DeleteFunc(t.Arms, func(arm string) bool {
		return arm != t.Arms[0] && t.arms[arm].cells.values == nil
	})
	t.byID = sortByID(t.Cases)
	return t, nil
}

func (t *Table) addArm(name string) *armColumns {
	if t.arms[name] == nil {
		name = strings.Clone(name)
		t.Arms = append(t.Arms, name)
		t.arms[name] = &armColumns{scores: make([]column[sum], len(t.Axes)), stamps: make([][]string, len(t.Axes))}
	}
	return t.arms[name]
}

func (b *builder) addCell(key results.Key, stored *storedCell) {
	c, row := CaseOf(key), len(b.Cases)-1
	if row < 0 || b.Cases[row] != c {
		c.ID = strings.Clone(c.ID)
		if row >= 0 && b.Cases[row].Scene == c.Scene {
			c.Scene = b.Cases[row].Scene
		} else {
			c.Scene = strings.Clone(c.Scene)
		}
		b.Cases = append(b.Cases, c)
		row++
	}
	arm := b.addArm(key.Arm)
	arm.cells.reach(row).count(stored.status)
	if stored.status == results.Failed {
		b.failed[cellPlace{arm, row, key.Seed}] = true
	}
}

func (b *builder) addScore(key results.Key, stored *storedScore) {
	row, found := b.rows.find(key)
	arm, place := b.arms[key.Arm], b.axisPlace(stored.axis)
	if !found || arm == nil || place < 0 {
		return
	}
	if arm.scores[place].values == nil {
		arm.stamps[place] = stored.stamps()
	}
	s := arm.scores[place].reach(row)
	s.measured = true
	at, axis := cellPlace{arm, row, key.Seed}, &b.Axes[place]
	switch {
	case axis.Pairwise && key.Arm == b.Arms[0]:
	case axis.Pairwise && (!stored.known || b.failed[at]):
		b.unvoted = append(b.unvoted, scorePlace{at, place})
	case stored.known:
		s.add(stored.value)
	default:
		s.count(*axis, nil, b.failed[at], false)
	}
}

// FailsAsWorst reports whether an axis says how a cell came out, and has a worst score.
func FailsAsWorst(a verdict.Axis) bool {
	return !a.Unbounded() && !display.Incidental(a) && !cell.KeptAxis(a.Name)
}

// scoreUnvoted comes last, since it must know which of the incumbent's cells failed.
func (b *builder) scoreUnvoted() {
	for _, at := range b.unvoted {
		incumbents := cellPlace{b.arms[b.Arms[0]], at.row, at.seed}
		at.arm.scores[at.axis].reach(at.row).count(b.Axes[at.axis], nil, b.failed[at.cellPlace], b.failed[incumbents])
	}
}

func sortByID(cases []Case) []int32 {
	rows := make([]int32, len(cases))
	for row := range rows {
		rows[row] = int32(row)
	}
	slices.SortFunc(rows, func(i, j int32) int {
		a, b := &cases[i], &cases[j]
		if a.Scene != b.Scene || a.ID == b.ID {
			return cmp.Compare(i, j)
		}
		return text.CompareIDs(a.ID, b.ID)
	})
	return rows
}

// A rowFinder finds the rows of cells, and is quick when they come in order.
type rowFinder struct {
	table *Table
	last  int
}

func (f *rowFinder) find(key results.Key) (row int, found bool) {
	c, cases := CaseOf(key), f.table.Cases
	for row := f.last; row < min(f.last+2, len(cases)); row++ {
		if cases[row] == c {
			f.last = row
			return row, true
		}
	}
	f.last, found = f.table.Row(c)
	return f.last, found
}
