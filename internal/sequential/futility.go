package sequential

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// FutileBelow is the chance of acceptance under which a candidate is given up on.
const FutileBelow = 0.05

// Checks are the numbers of units after which futility is checked: each tenth of the plan, from the second on.
func Checks(planned int) (units []int) {
	for tenth := 2; tenth < 10; tenth++ {
		if n := (tenth*planned + 9) / 10; n < planned {
			units = append(units, n)
		}
	}
	return slices.Compact(units)
}

// Chance predicts how likely the rule is to accept once all the planned units are in.
// It is 1 where there is nothing to predict from, or nothing left to predict.
func (p Plan) Chance(values []float64) float64 {
	if len(values) == 0 || len(values) >= p.Units {
		return 1
	}
	pulls := make([]float64, len(values))
	for i, x := range values {
		pulls[i] = p.onScale(x)
	}
	estimate := p.sample(pulls).Estimate()
	for i, x := range pulls {
		pulls[i] = clamp(x-estimate, p.Scale.Clip)
	}
	n, planned := float64(len(values)), float64(p.Units)
	variance := stat.Moment(2, pulls, nil) + p.Pull*p.Pull/n
	band := distuv.UnitNormal.Quantile(1-p.Accept)*math.Sqrt(variance/planned) + p.Pull/planned
	need := max(p.Target, p.Boundary+band)
	return distuv.UnitNormal.CDF((estimate - need) / math.Sqrt(variance*(1/n-1/planned)))
}
