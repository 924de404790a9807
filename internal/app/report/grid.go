package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A task is one scene, case and seed, with what each arm made of it. The page's
// script reads these types; their keys are short because they repeat.
type task struct {
	Scene string          `json:"scene"`
	Case  string          `json:"case"`
	Seed  int             `json:"seed"`
	Plays map[int]*played `json:"plays"` // by the arm's place in grid.arms
	// Images are the names of those that came with the question.
	Images []string `json:"images,omitempty"`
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

	axes     map[string]int
	withheld []int              // the axes whose labels are not shown
	index    map[cell.Key]*task // with no arm in the key
}

// readGrid reads the Arrow files and not the journal, which may be locked or gone.
func readGrid(r *Run) (*grid, error) {
	g := &grid{
		arms:  display.ArmsOf(r.Record),
		texts: newTextPool(),
		axes:  map[string]int{},
		index: map[cell.Key]*task{},
	}
	for i, axis := range r.Record.Axes {
		g.axes[axis.Name] = i
		// People may have yet to audit the judge, and must not see what it said.
		if axis.Kind == cell.Judged && r.Record.Verdict == verdict.HeldForLabelling {
			g.withheld = append(g.withheld, i)
		}
	}
	if g.withheld != nil {
		g.notes = append(g.notes, "The labels that were given are not shown while the run waits for more.")
	}
	files := []struct {
		name  string
		visit func(arrowfile.Row)
	}{
		{store.CellsFile, g.addCell},
		{store.ScoresFile, g.addScore},
		{store.EventsFile, g.addEvent},
	}
	for _, file := range files {
		path := filepath.Join(r.Dir, file.name)
		if !disk.Exists(path) {
			g.notes = append(g.notes, fmt.Sprintf("The run's %s is gone, so what it held is not shown.", file.name))
			continue
		}
		if err := eachRow(path, file.visit); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(g.tasks, func(a, b *task) int {
		return cmp.Or(cmp.Compare(a.Scene, b.Scene), text.CompareIDs(a.Case, b.Case), cmp.Compare(a.Seed, b.Seed))
	})
	return g, nil
}

// taskAt finds a row's task, or adds it.
func (g *grid) taskAt(row arrowfile.Row) *task {
	key := cell.Key{Scene: row.Words("scene"), CaseID: row.Words("case_id"), Seed: row.Whole("seed")}
	t := g.index[key]
	if t == nil {
		t = &task{Scene: key.Scene, Case: key.CaseID, Seed: key.Seed, Plays: map[int]*played{}}
		g.index[key] = t
		g.tasks = append(g.tasks, t)
	}
	return t
}

// at finds a row's cell, or adds it.
func (g *grid) at(row arrowfile.Row) *played {
	t := g.taskAt(row)
	arm := slices.Index(g.arms, row.Words("arm"))
	if arm < 0 {
		arm = len(g.arms)
		g.arms = append(g.arms, row.Words("arm"))
	}
	if t.Plays[arm] == nil {
		t.Plays[arm] = &played{Scores: map[int]float64{}, Why: map[int]int{}}
	}
	return t.Plays[arm]
}

func (g *grid) addCell(row arrowfile.Row) {
	p := g.at(row)
	p.Status = row.Words("status")
	p.Reason = g.texts.add(row.Words("reason"))
	p.Text = g.texts.add(row.Words("text"))
	if images := row.List("images"); len(images) > 0 {
		g.taskAt(row).Images = images
	}
}

func (g *grid) addScore(row arrowfile.Row) {
	axis, known := g.axes[row.Words("axis")]
	if !known || slices.Contains(g.withheld, axis) && row.Number("value") != nil {
		return
	}
	p := g.at(row)
	if x := row.Number("value"); x != nil {
		p.Scores[axis] = *x
	}
	why := g.texts.add(strings.Trim(row.Words("label")+": "+row.Words("reason"), ": "))
	if why != 0 {
		p.Why[axis] = why
	}
}

func (g *grid) addEvent(row arrowfile.Row) {
	label := row.Words("role")
	if kind := row.Words("type"); kind != cell.Message {
		label = strings.TrimSpace(strings.ReplaceAll(kind, "_", " ") + " " + row.Words("tool"))
	}
	p := g.at(row)
	p.Events = append(p.Events, [2]int{g.texts.add(label), g.texts.add(row.Words("content"))})
}

// A score may be absent.
type score struct {
	value float64
	known bool
}

func (t *task) score(arm, axis int) (s score) {
	if p := t.Plays[arm]; p != nil {
		s.value, s.known = p.Scores[axis]
	}
	return s
}

// pair is the incumbent's score and an arm's, on the axis that has this place in the record.
func (t *task) pair(arm, place int, axis verdict.Axis) (before, after score) {
	before, after = t.score(0, place), t.score(arm, place)
	if axis.Pairwise && after.known {
		before = score{cell.RestOfPair(after.value), true}
	}
	return before, after
}

func eachRow(path string, visit func(arrowfile.Row)) error {
	const hint = "delete it; the command that made the run then writes it again from the journal"
	_, err := arrowfile.Each(path, results.Format, hint, visit)
	return err
}
