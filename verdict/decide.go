package verdict

import (
	"math"
	"slices"

	"github.com/masterwork/masterwork/bands"
)

// A Span holds a value that may not be known exactly.
type Span struct{ Low, High float64 }

// A Unit is each arm's mean over one independent unit. Low and High differ
// only where scores are absent.
type Unit struct{ Candidate, Incumbent Span }

// A Decision is a rule's outcome and what it rests on. Estimate, Low and High
// are [Rule.Plain] values; Low and High may be infinite.
type Decision struct {
	Outcome             Verdict
	Estimate, Low, High float64
	PAccept, PReject    float64
	Worse               bool // shown to be worse than the incumbent
	// The units that a fresh run needs to settle an unresolved rule, or 0.
	Needed, NeededIfUnchanged int
}

// Decide tests the rule at the levels that [bands.Levels] gives.
func (r Rule) Decide(units []Unit, accept, reject float64) (Decision, error) {
	t, err := r.try(units)
	if err != nil {
		return Decision{}, err
	}
	d := t.decision(accept, reject)
	lower, upper := t.against.Lower(accept), t.favour.Upper(reject)
	d.Low, d.High = min(r.Plain(lower), r.Plain(upper)), max(r.Plain(lower), r.Plain(upper))
	d.Worse = r.Test.Paired() && upper < 0
	if d.Outcome == Unresolved {
		d.Needed, d.NeededIfUnchanged = t.against.SizeToSettle(t.boundary, t.target, r.Pull(), accept)
		if !r.Test.Paired() {
			d.NeededIfUnchanged = 0
		}
	}
	return d, nil
}

// A trial reads the units twice: with every doubt settled against the
// candidate, to accept, and in its favour, to reject.
type trial struct {
	rule             Rule
	against, favour  bands.Sample
	boundary, target float64
}

func (r Rule) try(units []Unit) (t trial, err error) {
	t.rule = r
	t.boundary, t.target = r.Lines()
	against, favour := make([]float64, len(units)), make([]float64, len(units))
	for i, u := range units {
		against[i], favour[i] = r.Values(u)
	}
	noDoubt := slices.Equal(against, favour)
	t.against, err = t.sample(against)
	if err != nil {
		return t, err
	}
	if noDoubt {
		t.favour = t.against // saves a sort
		return t, nil
	}
	t.favour, err = t.sample(favour)
	return t, err
}

// Values puts a unit on the rule's [Rule.Scale]: with every doubt settled against the candidate,
// and with every doubt settled in its favour. On an unbounded axis they may be infinite.
func (r Rule) Values(u Unit) (against, favour float64) {
	against, favour = r.levels(u.Candidate)
	if !r.Test.Paired() {
		return against, favour
	}
	worst, best := r.levels(u.Incumbent)
	return minus(against, best), minus(favour, worst)
}

// levels puts both ends of a span on the rule's scale.
func (r Rule) levels(s Span) (worst, best float64) {
	a := r.level(s.Low)
	if s.Low == s.High {
		return a, a
	}
	b := r.level(s.High)
	return min(a, b), max(a, b)
}

// minus makes a tie of two arms that are both at an infinite worst.
func minus(a, b float64) float64 {
	if a == b {
		return 0
	}
	return a - b
}

// sample clamps what rounding pushed off the scale, and moves an infinite value
// to where the clip already gives it its full pull.
func (t trial) sample(values []float64) (bands.Sample, error) {
	scale := t.rule.Scale()
	lo, hi := scale.Lo, scale.Hi
	if t.rule.Axis.Unbounded() {
		lo, hi = t.boundary, t.target
		for _, x := range values {
			if !math.IsInf(x, 0) {
				lo, hi = min(lo, x), max(hi, x)
			}
		}
		lo, hi = lo-scale.Clip, hi+scale.Clip
	}
	tie := 1e-12 * t.rule.Pull()
	for i, x := range values {
		if math.Abs(x) < tie {
			x = 0 // the same scores summed in another order are a tie
		}
		values[i] = max(lo, min(hi, x))
	}
	return bands.NewSample(values, scale)
}

func (t trial) decision(accept, reject float64) Decision {
	estimate := t.against.Estimate()
	d := Decision{
		Outcome:  Unresolved,
		Estimate: t.rule.Plain(estimate),
		PAccept:  t.against.Above(t.boundary),
		PReject:  t.favour.Below(t.target),
	}
	switch {
	case d.PReject <= reject:
		d.Outcome = Rejected
	case d.PAccept <= accept && estimate >= t.target-1e-9*min(1, t.rule.Pull()):
		d.Outcome = Accepted
	}
	return d
}
