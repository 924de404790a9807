package bands

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the chance of a false claim that a gate may spend, on each side.
const Alpha = 0.025

// Levels splits [Alpha] over a gate's looks, attempts and rules. Looks count from 1.
func Levels(look, looks, attempts, rules int) (accept, reject float64) {
	share := 1.0
	if looks > 1 {
		share = 0.7
		if look < looks {
			share = 0.3 / float64(looks-1)
		}
	}
	return Alpha * share / float64(attempts), Alpha * share / float64(rules)
}

// Band is how far a result moves when only the sampling changes, for a paired
// variance v and a unit's largest pull w.
func Band(v, w float64, cells, units int) float64 {
	return distuv.UnitNormal.Quantile(1-Alpha)*math.Sqrt(v/float64(cells)) + w/float64(units)
}

// PilotVariance is a cautious paired variance from repeats of one arm: the 80th
// percentile of a Bayesian bootstrap with one extra case at the worst, w².
// Each case needs two values or more. The percentile is computed, not sampled,
// so a frozen band never depends on a random number generator.
func PilotVariance(cases [][]float64, w float64) (float64, error) {
	if len(cases) == 0 {
		return 0, errors.New("a pilot needs a case")
	}
	spreads := []term{{w * w, 1}}
	for _, repeats := range cases {
		if len(repeats) < 2 {
			return 0, errors.New("a pilot needs two seeds for each case")
		}
		spreads = append(spreads, term{2 * stat.Variance(repeats, nil), len(repeats) - 1})
	}
	slices.SortFunc(spreads, func(a, b term) int { return cmp.Or(cmp.Compare(a.value, b.value), a.count-b.count) })
	y := make([]term, len(spreads))
	return lastTrue(0, spreads[len(spreads)-1].value, func(m float64) bool {
		for i, q := range spreads {
			y[i] = term{m - q.value, q.count}
		}
		return tail(y) > 0.2
	}), nil
}

// UnitsToFire is the fewest units that clear a boundary when every one equals
// value. It is [math.MaxInt32] when no grid could.
func (s Scale) UnitsToFire(value, boundary, alpha float64) int {
	worst, gain := min(boundary-s.Lo, s.Clip), min(value-boundary, s.Clip)
	if worst <= 0 || gain <= 0 {
		return math.MaxInt32
	}
	return int(min(math.Ceil(math.Log(alpha)/-math.Log1p(gain/worst)), math.MaxInt32))
}

// SizeToSettle is the units that a fresh run needs for an 80% chance of a
// verdict: if the truth is as this sample suggests, and if nothing changed.
// A size is 0 when a billion units would not do. w is a unit's largest pull.
func (s Sample) SizeToSettle(boundary, target, w, alpha float64) (suggested, unchanged int) {
	n := float64(s.n)
	mean := s.mean(func(x float64) float64 { return x })
	v := s.mean(func(x float64) float64 { return (x - mean) * (x - mean) }) + w*w/n
	z := distuv.UnitNormal.Quantile(1 - alpha)
	search := func(centre, doubt float64) int {
		for size := s.n + (s.n+19)/20; size <= 1e9; size += (size + 19) / 20 {
			units := float64(size)
			h := z*math.Sqrt(v/units) + w/units
			result := distuv.Normal{Mu: centre, Sigma: math.Sqrt(doubt + v/units)}
			if result.CDF(max(target, boundary+h))-result.CDF(target-h) <= 0.2 {
				return size
			}
		}
		return 0
	}
	return search(s.Estimate(), v/n), search(0, 0)
}

// UnitsToDetect is about how many units of variance v show a true gain to be
// above zero four times in five.
func UnitsToDetect(gain, v, w, alpha float64) int {
	spread := (distuv.UnitNormal.Quantile(1-alpha) + distuv.UnitNormal.Quantile(0.8)) * math.Sqrt(v)
	// Solves gain = spread/√n + w/n for √n.
	root := (spread + math.Sqrt(spread*spread+4*gain*w)) / (2 * gain)
	return int(min(math.Ceil(root*root), math.MaxInt32))
}
