package sequential

import (
	"math"

	"github.com/masterwork/masterwork/verdict"
)

// A Test is the running test of one rule. Its units must come in the frozen order.
type Test struct {
	plan                      Plan
	boundary, target, falling bet
	// against are the values with every doubt settled against the candidate, and
	// negatedFavour are minus those with every doubt settled in its favour.
	against, negatedFavour []float64
	// pull sums how far the values lie above the target, each within the clip.
	pull float64
}

// NewTest returns a test that has no unit yet.
func NewTest(p Plan) *Test {
	return &Test{
		plan:     p,
		boundary: newBet(p, p.Boundary, p.Accept),
		target:   newBet(p, p.Target, p.Accept),
		falling:  newBet(p.mirrored(), -p.Target, p.Reject),
	}
}

// Add takes the next unit, as [verdict.Rule.Values] gives it.
func (t *Test) Add(against, favour float64) {
	against, favour = t.plan.onScale(against), t.plan.onScale(favour)
	t.against = append(t.against, against)
	t.negatedFavour = append(t.negatedFavour, -favour)
	t.pull += clamp(against-t.plan.Target, t.plan.Scale.Clip)
	t.boundary.add(against)
	t.target.add(against)
	t.falling.add(-favour)
}

// accepting is the bet that an acceptance needs. Before the planned units are in, the target itself must be
// ruled out. Otherwise a lucky stretch would lift the estimate of a smaller gain over it.
func (t *Test) accepting() *bet {
	if len(t.against) < t.plan.Units {
		return &t.target
	}
	return &t.boundary
}

// Outcome is the rule's, on the units so far.
func (t *Test) Outcome() verdict.Verdict {
	switch {
	case t.falling.won():
		return verdict.Rejected
	case t.accepting().won() && t.reachesTarget():
		return verdict.Accepted
	}
	return verdict.Unresolved
}

// reachesTarget is asked after every unit, so it works out the estimate only when the pull leaves that in doubt.
func (t *Test) reachesTarget() bool {
	rounding := 1e-9 * min(1, t.plan.Pull)
	if math.Abs(t.pull) > 2*rounding*float64(len(t.against)) {
		return t.pull > 0
	}
	return t.plan.sample(t.against).Estimate() >= t.plan.Target-rounding
}

// Bounds are those of the truth. They hold whenever the test stopped. It must have a unit.
func (t *Test) Bounds() (lower, upper float64) {
	p := t.plan
	return lowerBound(p, t.against, p.Accept), -lowerBound(p.mirrored(), t.negatedFavour, p.Reject)
}

// Decide is [verdict.Rule.Decide] by the running test, for one unit or more. p is the rule's plan.
func Decide(r verdict.Rule, p Plan, units []verdict.Unit) verdict.Decision {
	t := NewTest(p)
	for _, u := range units {
		t.Add(r.Values(u))
	}
	sample := p.sample(t.against)
	lower, upper := t.Bounds()
	d := verdict.Decision{
		Outcome:  t.Outcome(),
		Estimate: r.Plain(sample.Estimate()),
		Low:      min(r.Plain(lower), r.Plain(upper)),
		High:     max(r.Plain(lower), r.Plain(upper)),
		// One over the greatest wealth is a p-value at any stop.
		PAccept: math.Exp(-t.accepting().best),
		PReject: math.Exp(-t.falling.best),
		Worse:   r.Test.Paired() && upper < 0,
	}
	if d.Outcome == verdict.Unresolved {
		d.Needed, _ = sample.SizeToSettle(p.Boundary, p.Target, p.Pull, p.Accept)
	}
	return d
}
