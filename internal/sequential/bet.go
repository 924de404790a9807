// Package sequential has the statistics of stopping before the grid's end: the running test, and futility.
//
// The running test is a betting test (Waudby-Smith and Ramdas, arXiv:2010.09686), which is valid at any stop.
// Start with [NewTest]. Larger values are always better. It reads no files and prints nothing.
package sequential

import (
	"math"
	"slices"

	"github.com/masterwork/masterwork/bands"
)

const (
	// mostStaked is the largest share of its wealth that a bet can lose on one unit.
	mostStaked = 0.9
	// priorSquares is the sum of squares before any unit, as a share of the largest pull squared.
	priorSquares = 0.5
)

// A bet wagers, unit by unit, that the truth lies above a line. If it does not, the wealth
// ever grows to 1/alpha with a chance of at most alpha.
type bet struct {
	line, clip float64
	planned    int
	// goal is ln(1/alpha), and mostStake keeps the worst unit from taking all.
	goal, mostStake float64

	units int
	// finite counts the values that are in total. An infinite one would spoil the mean for good.
	finite, total, squares float64
	// wealth and best are logarithms: of the wealth now, and of the most that it has been.
	wealth, best float64
}

func newBet(p Plan, line, alpha float64) bet {
	return bet{
		line:      line,
		clip:      p.Scale.Clip,
		planned:   p.Units,
		goal:      -math.Log(alpha),
		mostStake: mostStaked / min(line-p.Scale.Lo, p.Scale.Clip),
		squares:   priorSquares * p.Pull * p.Pull,
	}
}

// add settles the stake before it looks at the value, which is what makes the bet fair.
func (b *bet) add(x float64) {
	b.units++
	share := float64(b.units) / float64(max(b.planned, b.units))
	stake := min(math.Sqrt(2*b.goal*share/b.squares), b.mostStake)
	b.wealth += math.Log1p(stake * clamp(x-b.line, b.clip))
	b.best = max(b.best, b.wealth)

	if math.IsInf(x, 0) {
		b.squares += b.clip * b.clip
		return
	}
	if b.finite > 0 {
		surprise := clamp(x-b.total/b.finite, b.clip)
		b.squares += surprise * surprise
	}
	b.finite++
	b.total += x
}

// won reports whether the line is ruled out. That is for good.
func (b *bet) won() bool { return b.best >= b.goal }

func clamp(x, clip float64) float64 { return max(-clip, min(clip, x)) }

// lowerBound is the largest line that the values rule out, or the scale's low end if there is none.
func lowerBound(p Plan, values []float64, alpha float64) float64 {
	ruledOut := func(line float64) bool {
		b := newBet(p, line, alpha)
		for _, x := range values {
			b.add(x)
			if b.won() {
				return true
			}
		}
		return false
	}
	finite := p.finite(values)
	low, high := max(p.Scale.Lo+1e-12*p.Pull, slices.Min(finite)-p.Scale.Clip), slices.Max(finite)
	if !ruledOut(low) {
		return p.Scale.Lo
	}
	const halvings = 44
	for range halvings {
		middle := (low + high) / 2
		if ruledOut(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// finite moves each infinite value to where the clip already gives it its full pull.
func (p Plan) finite(values []float64) []float64 {
	low, high := p.Boundary, p.Target
	for _, x := range values {
		if !math.IsInf(x, 0) {
			low, high = min(low, x), max(high, x)
		}
	}
	moved := make([]float64, len(values))
	for i, x := range values {
		moved[i] = max(low-p.Scale.Clip, min(high+p.Scale.Clip, x))
	}
	return moved
}

// sample is for values that are on the scale. There must be one or more.
func (p Plan) sample(values []float64) bands.Sample {
	sample, _ := bands.NewSample(p.finite(values), p.Scale) // neither of its refusals can apply
	return sample
}
