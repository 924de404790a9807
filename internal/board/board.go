// Package board holds what a verdict needs to know of every cell of a run.
//
// A board keeps no text, so its memory does not grow with the replies. It also
// pairs cells into units, and has the one rule for absent and failed cells: [Board.Span].
package board

import (
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A Journal is where a board's cells are stored. A board only reads it.
type Journal interface {
	Has(cell.Key) bool
	Cell(cell.Key) (cell.Play, []cell.Score, error)
	Label(key cell.Key, axis string) (latest cell.Label, calls int)
}

// A Board is a grid's cells, by number. The cells of one task stand together, in the order of the arms.
// Its methods must not be called while another goroutine sets a cell.
type Board struct {
	Schedule
	Cells []Cell
	// Served lists, by arm, the names under which its server answered.
	Served    [][]string
	OnFailure OnFailure
	// LateOnFailure is set when on_failure was chosen after failures had been seen. See [Board.SetLateOnFailure].
	LateOnFailure bool
	// Gated is set when the cells decide something. It must be set before any is put on the board.
	Gated bool

	plan    *plan.Plan
	grid    plan.Grid
	journal Journal
	values  []float64      // by cell, then by axis; NaN when absent
	notes   []Notes        // laid out like values
	why     map[int]string // by cell, for one that is not done or that lacks a score
	marks   map[int]marks  // by cell, for one with a doubtful redraw

	servedAs []servedAs // by arm
	// wanted has, by arm, the models that its command asked for in spite of the name in through.
	// sent has those that its server was asked for.
	wanted, sent [][]string
	// userServedAs has, by scene, the names under which the simulated user's server answered.
	userServedAs servedAs
	// waited has, by cell, the seconds that a proxy took off its program's time.
	waited map[int]float64
	// receipts has that of each reused cell.
	receipts map[int]*cell.Receipt
}

// New returns a board on which nothing has been played. idle says, by arm, which need not play.
func New(p *plan.Plan, grid plan.Grid, idle []bool, journal Journal) *Board {
	cells := len(p.Arms) * len(grid)
	return &Board{
		Schedule:  newSchedule(p, grid, idle),
		Cells:     make([]Cell, cells),
		Served:    make([][]string, len(p.Arms)),
		OnFailure: OnFailure(p.Spec.Exceptions.OnFailure),
		plan:      p,
		grid:      grid,
		journal:   journal,
		values:    slices.Repeat([]float64{math.NaN()}, cells*len(p.Axes)),
		notes:     make([]Notes, cells*len(p.Axes)),
		why:       map[int]string{},
		marks:     map[int]marks{},
		waited:    map[int]float64{},
		receipts:  map[int]*cell.Receipt{},
		servedAs:  make([]servedAs, len(p.Arms)),
		wanted:    make([][]string, len(p.Arms)),
		sent:      make([][]string, len(p.Arms)),

		userServedAs: servedAs{},
	}
}

// Fill puts the journal's cells on the board.
func (b *Board) Fill() error {
	for i := range b.Cells {
		if !b.journal.Has(b.Key(i)) {
			continue
		}
		if err := b.Read(i); err != nil {
			return err
		}
	}
	return nil
}

// Read puts one of the journal's cells on the board.
func (b *Board) Read(i int) error {
	play, scores, err := b.Stored(i)
	if err != nil {
		return err
	}
	b.SetPlay(i, play, Summarise(play))
	if scores != nil {
		b.SetScores(i, scores)
	}
	return nil
}

// Task returns a cell's scene, case and seed.
func (b *Board) Task(i int) plan.Task { return b.grid[b.taskOf(i)] }

// Key returns a cell's name.
func (b *Board) Key(i int) cell.Key { return keyOf(b.plan.Arms[b.ArmOf(i)].Name, b.Task(i)) }

func keyOf(arm string, t plan.Task) cell.Key {
	return cell.Key{Arm: arm, Scene: t.Scene.Name, CaseID: t.Case.ID, Seed: t.Seed}
}

// Axis returns the place of an axis among the plan's, or -1.
func (b *Board) Axis(name string) int {
	return slices.IndexFunc(b.plan.Axes, func(a verdict.Axis) bool { return a.Name == name })
}

// Value returns a cell's score on an axis, or NaN if it has none.
func (b *Board) Value(i, axis int) float64 { return b.values[i*len(b.plan.Axes)+axis] }

// Notes returns what a check noted beside a cell's score on an axis.
func (b *Board) Notes(i, axis int) Notes { return b.notes[i*len(b.plan.Axes)+axis] }

// Why says why a cell is not done, or lacks a score.
func (b *Board) Why(i int) string { return b.why[i] }

// Receipt says when a reused cell was played, and what it took.
func Receipt(b *Board, i int) *cell.Receipt { return b.receipts[i] }

// Stored reads a cell's whole play and its scores from the journal.
func (b *Board) Stored(i int) (cell.Play, []cell.Score, error) { return b.journal.Cell(b.Key(i)) }

// Label returns a cell's latest label on an axis, which may be empty or stale.
func (b *Board) Label(i int, axis string) cell.Label {
	label, _ := b.journal.Label(b.Key(i), axis)
	return label
}

// SetPlay puts a play on the board, with what [Summarise] made of it.
// Its redraws must be all that its cell has had.
func (b *Board) SetPlay(i int, play cell.Play, summary Cell) {
	if b.Cells[i].Status == cell.Lost {
		summary.Retried = true
	}
	summary.Spared = spares(b, i, summary)
	b.Cells[i] = summary
	if summary.Reused {
		// Its strings would keep the play's whole line in memory.
		r := play.Receipt
		b.receipts[i] = &cell.Receipt{Date: r.Date, Calls: r.Calls, Took: r.Took, Unchecked: r.Unchecked}
	}
	if m := marksOf(play.Redraws); m.doubtful > 0 {
		b.marks[i] = m
	}
	if play.Status != cell.Done {
		b.why[i] = strings.Clone(play.Reason)
		return
	}
	delete(b.why, i)
	delete(b.waited, i)
	if play.Through != nil && play.Through.Waited > 0 {
		b.waited[i] = play.Through.Waited
	}
	noteServed(b, b.ArmOf(i), &play)
	noteWanted(b, b.ArmOf(i), &play)
	noteUserServed(b, b.Task(i).Scene.Name, &play)
}

// SetScores puts a cell's scores on the board, in place of any earlier ones.
func (b *Board) SetScores(i int, scores []cell.Score) {
	c := &b.Cells[i]
	c.Scored = true
	c.CheckBroke, c.CheckTimedOut = false, false
	if c.Status == cell.Done {
		delete(b.why, i)
	}
	for _, score := range scores {
		value := math.NaN() // an earlier value goes too, since a label may have gone stale
		if score.Value != nil {
			value = *score.Value
		}
		if axis := b.Axis(score.Axis); axis >= 0 {
			b.values[i*len(b.plan.Axes)+axis] = value
			b.notes[i*len(b.plan.Axes)+axis] = Notes{score.Unread, score.Traceback, score.TimedOut}
		}
		if score.Value != nil || score.Why == "" {
			continue
		}
		if !c.CheckBroke {
			b.why[i] = score.Axis + ": " + score.Why
		}
		c.CheckTimedOut = c.CheckTimedOut || score.TimedOut
		c.CheckBroke = c.CheckBroke || !b.OnFailure.Settles(score)
	}
	c.Spared = spares(b, i, *c)
}

// Where lists the cells that pass a test.
func (b *Board) Where(test func(Cell) bool) (cells []int) {
	for i, c := range b.Cells {
		if test(c) {
			cells = append(cells, i)
		}
	}
	return cells
}

// OfArm lists one arm's cells that pass a test.
func (b *Board) OfArm(arm int, test func(Cell) bool) (cells []int) {
	for i := arm; i < len(b.Cells); i += b.arms {
		if test(b.Cells[i]) {
			cells = append(cells, i)
		}
	}
	return cells
}

// Count counts the cells that pass a test.
func (b *Board) Count(test func(Cell) bool) (n int) {
	for _, c := range b.Cells {
		if test(c) {
			n++
		}
	}
	return n
}

// Tally counts the cells by their status.
func (b *Board) Tally() results.Cells {
	return results.Cells{
		Planned: b.Planned(),
		Done:    b.Count(IsDone),
		Lost:    b.Count(IsLost),
		Failed:  b.Count(IsFailed),
	}
}
