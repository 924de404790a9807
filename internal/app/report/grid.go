package report

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/specs"
)

// A task is one scene, case and seed, with what each arm made of it. The page's
// script reads these types; their keys are short because they repeat.
type task struct {
	Scene string          `json:"scene"`
	Case  string          `json:"case"`
	Seed  int             `json:"seed"`
	Plays map[int]*played `json:"plays"` // by the arm's place in grid.arms
}

// A played is a cell. Its texts are numbers in a [textPool].
type played struct {
	Status string          `json:"s"`
	Reason int             `json:"r,omitempty"`
	Text   int             `json:"t,omitempty"`
	Scores map[int]float64 `json:"v,omitempty"` // by the axis's place in the record
	Why    map[int]int     `json:"w,omitempty"`
	Events [][2]int        `json:"e,omitempty"` // label and content
}

// A grid is a run's cells, side by side.
type grid struct {
	arms  []string // the incumbent first
	tasks []*task
	texts *textPool
	notes []string

	axes  map[string]int
	index map[cell.Key]*task // with no arm in the key
}

// readGrid reads the Arrow files and not the journal, which may be locked or gone.
func readGrid(r *Run) (*grid, error) {
	g := &grid{arms: armsOf(r), texts: newTextPool(), axes: map[string]int{}, index: map[cell.Key]*task{}}
	for i, axis := range r.Record.Axes {
		g.axes[axis.Name] = i
	}
	for _, file := range []struct {
		name  string
		visit func(arrowRow)
	}{{"cells.arrow", g.addCell}, {"scores.arrow", g.addScore}, {"events.arrow", g.addEvent}} {
		path := filepath.Join(r.Dir, file.name)
		if !disk.Exists(path) {
			g.notes = append(g.notes, fmt.Sprintf("The run's %s is gone, so what it held is not shown.", file.name))
		} else if err := eachRow(path, file.visit); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(g.tasks, func(a, b *task) int {
		return cmp.Or(cmp.Compare(a.Scene, b.Scene), compareIDs(a.Case, b.Case), cmp.Compare(a.Seed, b.Seed))
	})
	return g, nil
}

// compareIDs puts case 9 before case 10.
func compareIDs(a, b string) int {
	if stemA, stemB := strings.TrimRight(a, "0123456789"), strings.TrimRight(b, "0123456789"); stemA != stemB {
		return cmp.Compare(stemA, stemB)
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

// armsOf lists the arms that the record knows, in the order of its rules.
func armsOf(r *Run) (arms []string) {
	names := []string{specs.Incumbent}
	for _, row := range r.Record.Rules {
		names = append(names, row.Arm)
	}
	for _, name := range append(names, slices.Sorted(maps.Keys(r.Record.Usage))...) {
		if name != "" && !slices.Contains(arms, name) {
			arms = append(arms, name)
		}
	}
	return arms
}

// at finds a row's cell, or adds it.
func (g *grid) at(row arrowRow) *played {
	key := cell.Key{Scene: row.words("scene"), CaseID: row.words("case_id"), Seed: row.whole("seed")}
	t := g.index[key]
	if t == nil {
		key.Scene, key.CaseID = strings.Clone(key.Scene), strings.Clone(key.CaseID)
		t = &task{Scene: key.Scene, Case: key.CaseID, Seed: key.Seed, Plays: map[int]*played{}}
		g.index[key], g.tasks = t, append(g.tasks, t)
	}
	arm := slices.Index(g.arms, row.words("arm"))
	if arm < 0 {
		arm, g.arms = len(g.arms), append(g.arms, strings.Clone(row.words("arm")))
	}
	if t.Plays[arm] == nil {
		t.Plays[arm] = &played{Scores: map[int]float64{}, Why: map[int]int{}}
	}
	return t.Plays[arm]
}

func (g *grid) addCell(row arrowRow) {
	p := g.at(row)
	p.Status, p.Reason, p.Text = strings.Clone(row.words("status")), g.texts.add(row.words("reason")), g.texts.add(row.words("text"))
}

func (g *grid) addScore(row arrowRow) {
	axis, known := g.axes[row.words("axis")]
	if !known {
		return
	}
	p := g.at(row)
	if x := row.number("value"); x != nil {
		p.Scores[axis] = *x
	}
	if why := g.texts.add(row.words("reason")); why != 0 {
		p.Why[axis] = why
	}
}

func (g *grid) addEvent(row arrowRow) {
	label := row.words("role")
	if kind := row.words("type"); kind != cell.Message {
		label = strings.TrimSpace(strings.ReplaceAll(kind, "_", " ") + " " + row.words("tool"))
	}
	p := g.at(row)
	p.Events = append(p.Events, [2]int{g.texts.add(label), g.texts.add(row.words("content"))})
}

// score is an arm's score on an axis, if it has one.
func (t *task) score(arm, axis int) (x float64, known bool) {
	if p := t.Plays[arm]; p != nil {
		x, known = p.Scores[axis]
	}
	return x, known
}
