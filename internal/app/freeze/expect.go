package freeze

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/sequential"
	"github.com/masterwork/masterwork/verdict"
)

// Calls are those to expect for the incumbent and one candidate, by how good that is.
type Calls struct {
	// Useless lies on each rule's line, Borderline a band above it or at its threshold, and Clear a band above that.
	Useless    int `json:"useless"`
	Borderline int `json:"borderline"`
	Clear      int `json:"clear"`
}

// An Expectation is what a run under a lock would take, at one call for each cell and each label of a model.
type Expectation struct {
	Most  int   `json:"most"`
	Calls Calls `json:"calls"`
	// Cheapest is the same with the running test and predicted futility. It is nil if the lock has both, or could not.
	Cheapest *Calls `json:"cheapest,omitempty"`
}

// expect is nil for a lock that measures nothing.
func expect(f *Frozen, p *plan.Plan, grid plan.Grid) (*Expectation, error) {
	l := f.Lock
	pilot, err := gates.Pilot(f.Gate, "")
	if err != nil || l.Measured() == 0 || p.Recorded() != nil {
		return nil, err
	}
	if l.Units > 0 {
		grid = grid.First(l.Units)
	}
	s := simulation{lock: *l, units: grid.CountUnits(), hasSlices: f.Gate.Slices.Name != ""}
	couldRun := true
	for _, r := range l.Rules {
		if r.Measure == nil {
			continue
		}
		variance, err := gates.Variance(*r.Measure, pilot)
		if err != nil {
			return nil, err
		}
		rule := simulatedRule{*r.Measure, variance * float64(r.Size.Units) / float64(r.Size.Cells), s.units}
		if r.Where != "" {
			rule.units = r.Size.Units
		}
		s.rules = append(s.rules, rule)
		couldRun = couldRun && sequential.PlanOf(*r.Measure, 0, 0, 0).Covered() && !grid.Size(r.Measure.Axis.Name).Mixed
	}
	e := &Expectation{}
	for _, task := range grid {
		e.Most += 2
		if p.Judge != nil && !p.Judge.Human() {
			e.Most += 2 * len(task.Scene.Rubrics)
		}
	}
	e.Calls = s.calls(e.Most)
	if couldRun && (!l.Running || !l.Predict) {
		s.lock.Running, s.lock.Predict, s.lock.Looks, s.lock.Futility = true, true, 0, false
		e.Cheapest = new(s.calls(e.Most))
	}
	return e, nil
}

// A simulation puts made-up units to a lock's rules. It is seeded, so the same lock always prints the same figures.
type simulation struct {
	lock  gates.Lock
	units int
	rules []simulatedRule
	// hasSlices is set under a gate that accepts only once all the units are in.
	hasSlices bool
}

type simulatedRule struct {
	verdict.Rule
	variance float64 // of a unit
	units    int     // that it is tested on
}

func (s simulation) calls(most int) Calls {
	// A large grid needs few runs for a figure that is only a guide.
	runs := max(3, min(100, 20_000/s.units))
	draws := rand.New(rand.NewPCG(1, 1))
	mean := func(bandsAbove float64) int {
		played := 0
		for range runs {
			played += s.unitsPlayed(draws, bandsAbove)
		}
		return int(math.Round(float64(most) * float64(played) / float64(runs*s.units)))
	}
	return Calls{Useless: mean(0), Borderline: mean(1), Clear: mean(2)}
}

// unitsPlayed is where one run stops, for a candidate that lies so many bands above each rule's line.
func (s simulation) unitsPlayed(draws *rand.Rand, bandsAbove float64) int {
	l := s.lock
	if !l.Running && !l.Predict && l.Looks <= 1 {
		return s.units
	}
	accept, reject := bands.Levels(l.Looks, l.Looks, l.Attempts, len(s.rules))
	var rules []*drawnRule
	for _, r := range s.rules {
		rules = append(rules, r.draw(sequential.PlanOf(r.Rule, r.units, accept, reject), bandsAbove))
	}
	checks := sequential.Checks(s.units)
	for n := 1; n < s.units; n++ {
		outcomes := make([]verdict.Verdict, len(rules))
		futile := false
		for i, r := range rules {
			// The units of a rule's slice lie evenly among the rest.
			if len(r.values)*s.units < n*r.plan.Units {
				r.add(draws, l.Running)
			}
			outcomes[i] = verdict.Unresolved
			switch look := n * l.Looks / s.units; {
			case l.Running:
				outcomes[i] = r.test.Outcome()
			case look > (n-1)*l.Looks/s.units:
				outcomes[i] = r.atLook(bands.Levels(look, l.Looks, l.Attempts, len(rules)))
				futile = futile || l.Futility && r.Futile(r.Plain(stat.Mean(r.values, nil)), look, l.Looks)
			}
			if l.Predict && slices.Contains(checks, n) {
				futile = futile || r.plan.Chance(r.values) < sequential.FutileBelow
			}
		}
		outcome := verdict.Worst(outcomes)
		if futile || outcome == verdict.Rejected || outcome == verdict.Accepted && !s.hasSlices {
			return n
		}
	}
	return s.units
}

// A drawnRule has the units of one run, which each lie a spread above or below the mean.
type drawnRule struct {
	verdict.Rule
	plan         sequential.Plan
	mean, spread float64
	test         *sequential.Test
	values       []float64
}

func (r simulatedRule) draw(p sequential.Plan, bandsAbove float64) *drawnRule {
	mean := p.Boundary
	if bandsAbove > 0 {
		band := bands.Band(r.variance, p.Pull, p.Units, p.Units)
		mean = min(max(p.Target, p.Boundary+band)+(bandsAbove-1)*band, p.Scale.Hi)
	}
	spread := min(math.Sqrt(r.variance), p.Scale.Hi-mean, mean-p.Scale.Lo)
	return &drawnRule{Rule: r.Rule, plan: p, mean: mean, spread: spread, test: sequential.NewTest(p)}
}

func (r *drawnRule) add(draws *rand.Rand, running bool) {
	x := r.mean + r.spread*float64(2*draws.IntN(2)-1)
	x = max(r.plan.Scale.Lo, min(r.plan.Scale.Hi, x))
	r.values = append(r.values, x)
	if running {
		r.test.Add(x, x)
	}
}

// atLook is the fixed test's outcome, without the time that its interval takes.
func (r *drawnRule) atLook(accept, reject float64) verdict.Verdict {
	sample, _ := bands.NewSample(r.values, r.plan.Scale) // they are finite, and on the scale
	switch {
	case sample.Below(r.plan.Target) <= reject:
		return verdict.Rejected
	case sample.Above(r.plan.Boundary) <= accept && sample.Estimate() >= r.plan.Target:
		return verdict.Accepted
	}
	return verdict.Unresolved
}
