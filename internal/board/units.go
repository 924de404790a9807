package board

import (
	"math"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/verdict"
)

// Span is the one rule for absent and failed cells. It returns what is known of a cell's score.
//
// A cell that overflowed its context, or that held a key, takes the worst score.
// So does a failed one, if the spec says so. Any other absent score could be
// anything in its axis's range, and known is false.
func (b *Board) Span(i, axis int) (span verdict.Span, known bool) {
	if x := b.Value(i, axis); !math.IsNaN(x) {
		return verdict.Span{Low: x, High: x}, true
	}
	a := b.plan.Axes[axis]
	if c := b.Cells[i]; c.Overflowed || c.Leaked || b.TakesWorst(c) {
		return verdict.Span{Low: a.Worst(), High: a.Worst()}, true
	}
	return a.Range(), false
}

// TakesWorst reports whether a cell failed, and is scored at the worst value for it.
// A world that broke is not the arm's to pay for.
func (b *Board) TakesWorst(c Cell) bool {
	return c.Status == cell.Failed && !c.WorldBroke && b.plan.Spec.Exceptions.OnFailure == "worst"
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

// Units returns an arm's mean in each unit that measures an axis, over the first tasks of the grid.
// mean is the mean over units of the scores that are there, or NaN if there are none.
func (b *Board) Units(arm, axis, tasks int) (units []verdict.Span, mean float64) {
	name := b.plan.Axes[axis].Name
	units = make([]verdict.Span, 0, tasks)
	var unit unitSum
	var scoredUnits, means float64
	for task, t := range b.grid[:tasks] {
		if t.Scene.Measures(name) {
			unit.add(b.Span(task*b.arms+arm, axis))
		}
		unitGoesOn := task+1 < tasks && b.grid[task+1].Unit == t.Unit
		if unitGoesOn || unit.cells == 0 {
			continue
		}
		units = append(units, verdict.Span{Low: unit.spans.Low / unit.cells, High: unit.spans.High / unit.cells})
		if unit.present > 0 {
			scoredUnits++
			means += unit.scores / unit.present
		}
		unit = unitSum{}
	}
	return units, means / scoredUnits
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
