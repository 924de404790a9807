package board

import (
	"math"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/verdict"
)

// Span is the one rule for absent and failed cells. It returns what is known of a cell's score.
//
// A cell that overflowed its context, or that held a key, takes the worst score.
// So does one that failed or whose check timed out, if the spec says so.
// Any other absent score could be anything in its axis's range, and known is false.
func (b *Board) Span(i, axis int) (span verdict.Span, known bool) {
	a := &b.plan.Axes[axis]
	if a.Pairwise {
		return pairSpan(b, i, axis)
	}
	if x := b.Value(i, axis); !math.IsNaN(x) {
		return verdict.Span{Low: x, High: x}, true
	}
	checkFailed := b.OnFailure.CheckTakesWorst(b.Cells[i]) && b.Notes(i, axis).TimedOut
	if takesWorst(b, i) || checkFailed {
		return verdict.Span{Low: a.Worst(), High: a.Worst()}, true
	}
	return a.Range(), false
}

// takesWorst reports whether a cell takes the worst score on every axis.
func takesWorst(b *Board, i int) bool {
	c := b.Cells[i]
	return c.Overflowed || c.Leaked || b.OnFailure.TakesWorst(c)
}

// A unitSum adds up one arm's cells in one unit.
type unitSum struct {
	cells float64
	spans verdict.Span
	// present counts the cells that have a finite score, and scores adds those up.
	present, scores float64
}

func (u *unitSum) add(span verdict.Span, known bool) {
	u.cells++
	u.spans.Low += span.Low
	u.spans.High += span.High
	if known && !math.IsInf(span.Low, 0) {
		u.present++
		u.scores += span.Low
	}
}

func (u *unitSum) mean() verdict.Span {
	return verdict.Span{Low: u.spans.Low / u.cells, High: u.spans.High / u.cells}
}

// A side is one arm of a comparison.
type side struct {
	Comparison
	arm, axis int
	// doubtsFailures is set when the arm's failed cells count as absent, although they have the worst score.
	doubtsFailures bool
	// units are the arm's mean in each unit that measures the rule's axis.
	units []verdict.Span
	// widened has the cells of which less is known than their scores say.
	widened map[int]verdict.Span
	// opposite is the other arm's side.
	opposite *side
}

func (s *side) tasks() plan.Grid { return s.Board.grid[:s.Board.Reach(s.Arm)] }

func endsUnit(tasks plan.Grid, task int) bool {
	return task+1 == len(tasks) || tasks[task+1].Unit != tasks[task].Unit
}

// endOfUnit is the first task after the unit of this one.
func endOfUnit(tasks plan.Grid, task int) int {
	for !endsUnit(tasks, task) {
		task++
	}
	return task + 1
}

// span is [Board.Span], with all that the comparison doubts beyond it.
func (s *side) span(i int) (span verdict.Span, known bool) {
	if s.Rule.Axis.Pairwise {
		return s.sharedSpan(i)
	}
	return s.ownSpan(i)
}

// ownSpan leaves out the doubts about the other arm's cell.
func (s *side) ownSpan(i int) (span verdict.Span, known bool) {
	b, whole := s.Board, s.Rule.Axis.Range()
	if wider, found := s.widened[i]; found {
		return wider, false
	}
	if s.doubtsFailures && HasFailure(b.Cells[i]) {
		return whole, false
	}
	if s.Rule.Axis.Pairwise && s.arm == 0 {
		span, known = b.Span(i+s.Arm, s.axis)
		return rest(span), known
	}
	span, known = b.Span(i, s.axis)
	if s.Rule.Axis.Name == cell.Seconds {
		// The program may have gone on working while a call of its waited, and the proxy cannot see that.
		span.High = min(span.High+b.waited[i], max(span.High, whole.High))
	}
	return span, known
}

// unit adds up the arm's cells in the tasks of one unit. It has none if the unit does not measure the rule's axis.
func (s *side) unit(from, to int) (unit unitSum) {
	tasks, pass := s.Board.grid, s.Rule.Axis.Pass
	var seeds unitSum
	for task := from; task < to; task++ {
		switch i := task*s.Board.arms + s.arm; {
		case !s.covers(tasks[task]):
		case pass.Tries() == 0:
			unit.add(s.span(i))
		default:
			seeds.add(s.span(i))
			if endsCase(tasks[:to], task) {
				unit.addCase(seeds, pass)
				seeds = unitSum{}
			}
		}
	}
	return unit
}

// sum works out the units. It returns the mean over units of the scores that are there, or NaN if there are none.
func (s *side) sum() (mean float64) {
	tasks := s.tasks()
	s.units = make([]verdict.Span, 0, len(tasks))
	var scoredUnits, means float64
	for from := 0; from < len(tasks); {
		to := endOfUnit(tasks, from)
		unit := s.unit(from, to)
		from = to
		if unit.cells > 0 {
			s.units = append(s.units, unit.mean())
		}
		if unit.present > 0 {
			scoredUnits++
			means += unit.scores / unit.present
		}
	}
	return means / scoredUnits
}

// A placeInUnit says which unit a cell is in, and how many cells of its arm that has.
type placeInUnit struct {
	unit  int
	cells float64
}

// placesOf finds each of these cells, which are in order, among the units.
func (s *side) placesOf(cells []int) []placeInUnit {
	tasks := s.tasks()
	places := make([]placeInUnit, 0, len(cells))
	var current placeInUnit
	for task, t := range tasks {
		if s.covers(t) {
			current.cells++
		}
		if !endsUnit(tasks, task) || current.cells == 0 {
			continue
		}
		for len(places) < len(cells) && s.Board.taskOf(cells[len(places)]) <= task {
			places = append(places, current)
		}
		current = placeInUnit{unit: current.unit + 1}
	}
	return places
}

// AllScores reports whether every score that is there on an axis passes a test.
func (b *Board) AllScores(axis int, test func(float64) bool) bool {
	return AllScoresWithin(b, nil, axis, test)
}

// AllScoresWithin is [Board.AllScores] for the cases of a slice.
func AllScoresWithin(b *Board, within plan.Slice, axis int, test func(float64) bool) bool {
	for i := range b.Cells {
		if x := b.Value(i, axis); !math.IsNaN(x) && !test(x) && within.Has(b.Task(i)) {
			return false
		}
	}
	return true
}
