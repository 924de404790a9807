package board

import (
	"cmp"
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/verdict"
)

// A Comparison is one arm against the incumbent under one rule, over the tasks that are asked of that arm.
// The incumbent may be that arm too, under a rule that compares with none.
type Comparison struct {
	Board *Board
	Arm   int
	Rule  verdict.Rule
	// Within keeps the comparison to some cases. A unit then has only its cells among those.
	Within plan.Slice
}

// covers reports whether a task has a part in the comparison.
func (c Comparison) covers(t plan.Task) bool { return c.Within.Measures(t, c.Rule.Axis.Name) }

// readsIncumbent reports whether the incumbent's cells bear on the rule.
func (c Comparison) readsIncumbent() bool { return c.Rule.Test.Paired() || c.Rule.Axis.Pairwise }

func (c Comparison) weighing(tasks int) Weighing {
	return Weighing{Board: c.Board, Tasks: tasks, Axis: c.Rule.Axis.Name, Within: c.Within}
}

// Total is the plain sum of one arm's scores in the comparison. It is nil if there are none.
func (c Comparison) Total(arm int) *float64 {
	b, axis := c.Board, c.Board.Axis(c.Rule.Axis.Name)
	var sum *float64
	for i := arm; i < b.Reach(c.Arm)*b.arms; i += b.arms {
		x := b.Value(i, axis)
		if math.IsNaN(x) || !c.Within.Has(b.Task(i)) {
			continue
		}
		if sum == nil {
			sum = new(0.0)
		}
		*sum += x
	}
	return sum
}

// Charge is how many cells of both arms count as absent because they were redrawn.
func (c Comparison) Charge() int {
	own, incumbent := c.excesses()
	return own.Cells() + incumbent.Cells()
}

func (c Comparison) excesses() (own, incumbent Excess) {
	w := c.weighing(c.Board.Reach(c.Arm))
	if !c.readsIncumbent() {
		return w.Excess(c.Arm, NoArm), Excess{}
	}
	return w.Excess(c.Arm, 0), w.Excess(0, c.Arm)
}

// Paired is what a rule is tested on.
type Paired struct {
	Units []verdict.Unit
	// The means are over the scores that are there, and are NaN if there are none.
	CandidateMean, IncumbentMean float64
}

// Pair pairs the two arms' units. With charged, each arm's excess of redraws counts against the verdict.
func (c Comparison) Pair(charged bool) (p Paired) {
	own, incumbent := c.sides()
	p.CandidateMean = own.sum()
	p.IncumbentMean = incumbent.sum()
	if charged && c.Board.AnyDoubtful() {
		ownExcess, incumbentExcess := c.excesses()
		own.charge(ownExcess, incumbent.units)
		incumbent.charge(incumbentExcess, own.units)
		own.sum()
		incumbent.sum()
	}
	p.Units = make([]verdict.Unit, len(own.units))
	for n := range p.Units {
		p.Units[n] = verdict.Unit{Candidate: own.units[n], Incumbent: incumbent.units[n]}
	}
	return p
}

func (c Comparison) sides() (own, incumbent *side) {
	axis := c.Board.Axis(c.Rule.Axis.Name)
	own = &side{Comparison: c, arm: c.Arm, axis: axis, widened: map[int]verdict.Span{}}
	incumbent = &side{Comparison: c, arm: 0, axis: axis, widened: map[int]verdict.Span{}}
	own.opposite, incumbent.opposite = incumbent, own
	// A candidate that played after the incumbent was not there to meet the faults that it met.
	incumbent.doubtsFailures = PlaysLater(c.Board, c.Arm)
	// A late on_failure must not help a candidate. It would under a rule that asks for the
	// worse end of an axis, such as a ceiling on one where higher is better.
	lowerIsBetter := c.Rule.Axis.Better == "lower"
	worstHelps := c.Rule.Test == verdict.AtMost && !lowerIsBetter || c.Rule.Test == verdict.AtLeast && lowerIsBetter
	own.doubtsFailures = c.Board.LateOnFailure && worstHelps
	return own, incumbent
}

// charge makes absent the cells that most favour each verdict. Acceptance and rejection read
// opposite ends of a span, so the cells that are lowered need not be those that are raised.
func (s *side) charge(x Excess, others []verdict.Span) {
	if x.Cells() == 0 {
		return
	}
	whole := s.Rule.Axis.Range()
	var lowered, raised []int
	if s.Rule.Axis.Pass.Tries() > 0 {
		lowered, raised = s.mostTellingCases(x)
	} else {
		lowered, raised = s.mostTelling(x, others)
	}
	for _, i := range slices.Concat(lowered, x.late) {
		s.widened[i] = verdict.Span{Low: whole.Low, High: s.spanOf(i).High}
	}
	for _, i := range slices.Concat(raised, x.late) {
		s.widened[i] = verdict.Span{Low: s.spanOf(i).Low, High: whole.High}
	}
}

func (s *side) spanOf(i int) verdict.Span {
	span, _ := s.span(i)
	return span
}

// A shift is what making one cell absent does to the difference between the arms in its unit.
type shift struct {
	cell int
	// by is how far the difference moves, and to is where it ends. Both are larger the further that goes.
	by, to float64
}

// mostTelling picks the redrawn cells whose absence lowers their units the most, and those where it raises them.
func (s *side) mostTelling(x Excess, others []verdict.Span) (lowered, raised []int) {
	whole := s.Rule.Axis.Range()
	places := s.placesOf(x.open)
	var down, up []shift
	for n, i := range x.open {
		unit, other, span := s.units[places[n].unit], others[places[n].unit], s.spanOf(i)
		low := unit.Low - (span.Low-whole.Low)/places[n].cells
		high := unit.High + (whole.High-span.High)/places[n].cells
		down = append(down, shiftOf(i, s.lead(other.High, unit.Low), s.lead(other.High, low)))
		up = append(up, shiftOf(i, s.lead(unit.High, other.Low), s.lead(high, other.Low)))
	}
	return largest(down, x.ofOpen()), largest(up, x.ofOpen())
}

func shiftOf(cell int, from, to float64) shift { return shift{cell: cell, by: to - from, to: to} }

// lead is how far a lies above b, as the rule weighs that. It is NaN between two infinite values.
func (s *side) lead(a, b float64) float64 {
	if axis := s.Rule.Axis; axis.Unbounded() {
		a, b = math.Log(a+axis.Epsilon), math.Log(b+axis.Epsilon)
	}
	clip := s.Rule.Scale().Clip
	return max(-clip, min(clip, a-b))
}

// largest returns the cells of the n largest shifts. Among equal ones, it takes those that end furthest out,
// since they add the most noise. A NaN comes last.
func largest(shifts []shift, n int) (cells []int) {
	slices.SortStableFunc(shifts, func(a, b shift) int {
		return cmp.Or(cmp.Compare(b.by, a.by), cmp.Compare(b.to, a.to))
	})
	for _, s := range shifts[:n] {
		cells = append(cells, s.cell)
	}
	return cells
}
