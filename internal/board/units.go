package board

import (
	"math"

	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/verdict"
)

// Span is the one rule for absent and failed cells. It returns what is known of a cell's score.
//
// A cell that overflowed its context, or that held a key, takes the worst score.
// So does one that failed or whose check timed out, if the spec says so.
// Any other absent score could be anything in its axis's range, and known is false.
func (b *Board) Span(i, axis int) (span verdict.Span, known bool) {
	if x := b.Value(i, axis); !math.IsNaN(x) {
		return verdict.Span{Low: x, High: x}, true
	}
	a := b.plan.Axes[axis]
	c := b.Cells[i]
	failed := b.OnFailure.TakesWorst(c) || b.OnFailure.CheckTakesWorst(c) && b.Notes(i, axis).TimedOut
	if c.Overflowed || c.Leaked || failed {
		return verdict.Span{Low: a.Worst(), High: a.Worst()}, true
	}
	return a.Range(), false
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

// A side is one arm of a comparison.
type side struct {
	Comparison
	arm int
	// units are the arm's mean in each unit that measures the rule's axis.
	units []verdict.Span
	// widened has the cells of which less is known than their scores say.
	widened map[int]verdict.Span
}

func (s *side) tasks() plan.Grid { return s.Board.grid[:s.Board.Reach(s.Arm)] }

func endsUnit(tasks plan.Grid, task int) bool {
	return task+1 == len(tasks) || tasks[task+1].Unit != tasks[task].Unit
}

func (s *side) span(i, axis int) (span verdict.Span, known bool) {
	if wider, found := s.widened[i]; found {
		return wider, false
	}
	return s.Board.Span(i, axis)
}

// sum works out the units. It returns the mean over units of the scores that are there, or NaN if there are none.
func (s *side) sum() (mean float64) {
	name, tasks := s.Rule.Axis.Name, s.tasks()
	axis := s.Board.Axis(name)
	s.units = make([]verdict.Span, 0, len(tasks))
	pass := s.Rule.Axis.Pass
	var unit, seeds unitSum
	var scoredUnits, means float64
	for task, t := range tasks {
		switch i := task*s.Board.arms + s.arm; {
		case !t.Scene.Measures(name):
		case pass.Tries() == 0:
			unit.add(s.span(i, axis))
		default:
			seeds.add(s.span(i, axis))
			if endsCase(tasks, task) {
				unit.addCase(seeds, pass)
				seeds = unitSum{}
			}
		}
		if !endsUnit(tasks, task) || unit.cells == 0 {
			continue
		}
		s.units = append(s.units, verdict.Span{Low: unit.spans.Low / unit.cells, High: unit.spans.High / unit.cells})
		if unit.present > 0 {
			scoredUnits++
			means += unit.scores / unit.present
		}
		unit = unitSum{}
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
		if t.Scene.Measures(s.Rule.Axis.Name) {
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

// Total is the plain sum of an arm's scores on an axis, over the first tasks. It is nil if there are none.
func (b *Board) Total(arm, axis, tasks int) *float64 {
	var sum float64
	var found bool
	for i := arm; i < tasks*b.arms; i += b.arms {
		if x := b.Value(i, axis); !math.IsNaN(x) {
			sum += x
			found = true
		}
	}
	if !found {
		return nil
	}
	return &sum
}

// AllScores reports whether every score that is there on an axis passes a test.
func (b *Board) AllScores(axis int, test func(float64) bool) bool {
	for i := range b.Cells {
		if x := b.Value(i, axis); !math.IsNaN(x) && !test(x) {
			return false
		}
	}
	return true
}
