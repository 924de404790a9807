package runner

import (
	"hash/maphash"
	"math"
	"slices"
	"strings"
	"unique"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A board is what a verdict needs of every cell. It keeps no text, so that
// memory does not grow with the replies. Cell i is arm i%arms on task i/arms.
type board struct {
	plan *plan.Plan
	grid plan.Grid
	arms int
	idle []bool // by arm: its cells need not be played
	// reach is, by arm, how many tasks are now asked of it. stopped is the look that fixed that, or 0.
	reach, stopped []int
	cells          []summary
	values         []float64      // by cell, then axis; NaN when absent
	why            map[int]string // for a cell that is not done, or lacks a score
	served         [][]string     // by arm
	usage          []results.Usage
}

type summary struct {
	status             cell.Status // empty until played
	text, events       uint64      // digests
	scored, rescore    bool
	retried, truncated bool
	broken             bool // its world
	warned, unembedded bool // by its harness
	mute               bool // recorded with no reply
	called             bool // a tool
	overflowed, leaked bool // either takes the worst score
}

var digestSeed = maphash.MakeSeed()

func newBoard(p *plan.Plan, grid plan.Grid, idle []bool) *board {
	arms := len(p.Arms)
	b := &board{
		plan: p, grid: grid, arms: arms, idle: idle, cells: make([]summary, arms*len(grid)),
		values: slices.Repeat([]float64{math.NaN()}, arms*len(grid)*len(p.Axes)),
		why:    map[int]string{}, served: make([][]string, arms), usage: make([]results.Usage, arms),
		reach: make([]int, arms), stopped: make([]int, arms),
	}
	b.extend(len(grid))
	return b
}

// extend asks so many tasks of every arm that still plays.
func (b *board) extend(tasks int) {
	for arm := range b.reach {
		if !b.idle[arm] && b.stopped[arm] == 0 {
			b.reach[arm] = tasks
		}
	}
}

// asked reports whether a cell is among them.
func (b *board) asked(i int) bool { return i/b.arms < b.reach[i%b.arms] }

// mayPlay reports whether it is, or a later look could want it.
func (b *board) mayPlay(i int) bool {
	return b.asked(i) || !b.idle[i%b.arms] && b.stopped[i%b.arms] == 0
}

func (b *board) task(i int) plan.Task { return b.grid[i/b.arms] }

func (b *board) key(i int) cell.Key {
	t := b.task(i)
	return cell.Key{Arm: b.plan.Arms[i%b.arms].Name, Scene: t.Scene.Name, CaseID: t.Case.ID, Seed: t.Seed}
}

func (b *board) axis(name string) int {
	return slices.IndexFunc(b.plan.Axes, func(a verdict.Axis) bool { return a.Name == name })
}

func (b *board) value(i, axis int) float64 { return b.values[i*len(b.plan.Axes)+axis] }

func (b *board) fill(j *results.Journal) error {
	for i := range b.cells {
		if !j.Has(b.key(i)) {
			continue
		}
		play, scores, err := j.Cell(b.key(i))
		if err != nil {
			return err
		}
		if b.setPlay(i, play, summarise(play)); scores != nil {
			b.setScores(i, scores)
		}
	}
	return nil
}

func summarise(play cell.Play) summary {
	s := summary{
		status: unique.Make(play.Status).Value(), text: maphash.String(digestSeed, play.Text),
		retried: play.Retries > 0, truncated: play.Truncated, overflowed: play.Overflowed, leaked: play.Leaked, broken: play.Broken,
		warned: play.Warning != "", unembedded: play.Unembedded, mute: play.Recorded && play.Text == "" && len(play.Events) == 0,
	}
	s.events = maphash.String(digestSeed, string(play.Status))
	for _, e := range play.Events {
		s.called = s.called || e.Type == cell.ToolCall
		s.events = maphash.Comparable(digestSeed, struct {
			before                    uint64
			role, kind, tool, content string
		}{s.events, e.Role, e.Type, e.Tool, e.Content})
	}
	for name, value := range play.Reported {
		s.events += maphash.Comparable(digestSeed, struct {
			name  string
			value float64
		}{name, value})
	}
	return s
}

func (b *board) setPlay(i int, play cell.Play, s summary) {
	s.retried = s.retried || b.cells[i].status == cell.Lost
	if b.cells[i] = s; play.Status != cell.Done {
		b.why[i] = strings.Clone(play.Reason)
		return
	}
	delete(b.why, i)

	arm := i % b.arms
	if served := b.served[arm]; play.Served != "" && len(served) < 20 && !slices.Contains(served, play.Served) {
		b.served[arm] = append(served, strings.Clone(play.Served))
	}
	u := &b.usage[arm]
	sum := play.Plus(chat.Usage{Tokens: u.Tokens, Cost: u.Cost})
	calls := 0
	if play.Ending != "" || play.Asides != nil { // only a world or a harness takes more than one
		for _, e := range play.Transcript() {
			if e.Seconds != nil {
				calls++
			}
		}
	}
	u.Cells, u.Calls, u.Tokens, u.Cost = u.Cells+1, u.Calls+max(calls, 1), sum.Tokens, sum.Cost
}

func (b *board) setScores(i int, scores []cell.Score) {
	s := &b.cells[i]
	if s.scored, s.rescore = true, false; s.status == cell.Done {
		delete(b.why, i)
	}
	for _, score := range scores {
		if axis := b.axis(score.Axis); axis >= 0 && score.Value != nil {
			b.values[i*len(b.plan.Axes)+axis] = *score.Value
		} else if axis >= 0 {
			b.values[i*len(b.plan.Axes)+axis] = math.NaN() // a label may have gone stale
		}
		if score.Value == nil && score.Why != "" && !s.rescore {
			b.why[i], s.rescore = score.Axis+": "+score.Why, true
		}
	}
}

// span is what is known of a cell's score. It is the whole range if the score is absent.
func (b *board) span(i, axis int) (s verdict.Span, known bool) {
	a, c := b.plan.Axes[axis], b.cells[i]
	switch x := b.value(i, axis); {
	case !math.IsNaN(x):
		return verdict.Span{Low: x, High: x}, true
	case c.overflowed, c.leaked, b.takesWorst(c):
		return verdict.Span{Low: a.Worst(), High: a.Worst()}, true
	}
	return a.Range(), false
}

func (b *board) takesWorst(c summary) bool {
	return c.status == cell.Failed && !c.broken && b.plan.Spec.Exceptions.OnFailure == "worst"
}

// count is how many cells the predicate holds for.
func (b *board) count(is func(summary) bool) (n int) {
	for _, c := range b.cells {
		if is(c) {
			n++
		}
	}
	return n
}

func (b *board) planned() (cells int) {
	for arm, reach := range b.reach {
		if !b.idle[arm] && b.stopped[arm] == 0 {
			reach = len(b.grid)
		}
		cells += reach
	}
	return cells
}

// due counts the cells that are now asked for.
func (b *board) due() (cells int) {
	for _, reach := range b.reach {
		cells += reach
	}
	return cells
}

func (b *board) tally() results.Cells {
	with := func(status cell.Status) int { return b.count(func(c summary) bool { return c.status == status }) }
	return results.Cells{Planned: b.planned(), Done: with(cell.Done), Lost: with(cell.Lost), Failed: with(cell.Failed)}
}

// todo lists the cells to play and those only to score. Arms take turns to go
// first, so that none always finds the server's cache warm. Lost cells go last,
// so that any which are lost for good cannot keep the rest from being played.
func (b *board) todo() (play, score []int) {
	var lost []int
	for n := range b.cells {
		task := n / b.arms
		i := task*b.arms + (n+task+1)%b.arms
		switch c := b.cells[i]; {
		case !b.asked(i), c.status == cell.Lost && (b.stopped[i%b.arms] != 0 || b.plan.Arms[i%b.arms].Traits().Recorded): // decided, or not in the results
		case c.status == "":
			play = append(play, i)
		case c.status == cell.Lost:
			lost = append(lost, i)
		case !c.scored || c.rescore:
			score = append(score, i)
		}
	}
	return append(play, lost...), score
}
