package sequential

import (
	"math"
	"slices"
	"sort"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/verdict"
)

// A Plan is one rule as a lock freezes it, on the rule's own scale.
type Plan struct {
	// Units is how many are planned. An extension adds to those that are played, and leaves this as it is.
	Units            int
	Boundary, Target float64
	Scale            bands.Scale
	// Pull is the most that one unit can move the rule.
	Pull float64
	// Accept and Reject are the error rates.
	Accept, Reject float64
}

// PlanOf puts a rule on so many units, at the levels that [bands.Levels] gives.
func PlanOf(r verdict.Rule, units int, accept, reject float64) Plan {
	p := Plan{Units: units, Scale: r.Scale(), Pull: r.Pull(), Accept: accept, Reject: reject}
	p.Boundary, p.Target = r.Lines()
	return p
}

// Covered reports whether the running test can decide the rule. Its bets need room on both sides of their lines.
func (p Plan) Covered() bool {
	return p.Scale.Lo < p.Boundary && p.Boundary <= p.Target && p.Target < p.Scale.Hi
}

// mirrored is the plan for the negated values.
func (p Plan) mirrored() Plan {
	p.Scale.Lo, p.Scale.Hi = -p.Scale.Hi, -p.Scale.Lo
	p.Boundary, p.Target = -p.Target, -p.Boundary
	return p
}

// onScale undoes what rounding does to a value: it may be off the scale, or not quite a tie.
func (p Plan) onScale(x float64) float64 {
	if math.Abs(x) < 1e-12*p.Pull {
		x = 0
	}
	return max(p.Scale.Lo, min(p.Scale.Hi, x))
}

// UnitsToFire is the fewest planned units on which the running test accepts when every one has this value.
// It is [math.MaxInt32] when no grid could.
func (p Plan) UnitsToFire(value float64) int {
	// Past the clip a value pulls no harder.
	value = min(value, p.Target+p.Scale.Clip)
	fires := func(units int) bool {
		p.Units = units
		b := newBet(p, p.Boundary, p.Accept)
		for b.units < units && !b.won() {
			b.add(value)
		}
		return b.won()
	}
	enough := 1
	for !fires(enough) {
		if enough > limit.Cells {
			return math.MaxInt32
		}
		enough *= 2
	}
	return sort.Search(enough, fires)
}

// LowerIfAll is the bound that the planned units would show if every one had this value.
func (p Plan) LowerIfAll(value float64) float64 {
	if math.IsInf(value, 0) || p.Units == 0 {
		return math.Inf(-1)
	}
	return lowerBound(p, slices.Repeat([]float64{value}, p.Units), p.Accept)
}
