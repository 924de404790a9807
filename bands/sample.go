// Package bands tells a difference between arms from noise.
//
// Its one test is a Bayesian bootstrap with an extra observation at the worst
// possible value, computed and not sampled. Start with [NewSample]. Larger
// values are always better. It reads no files and prints nothing.
package bands

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Scale is what is known about a unit's value before the run.
type Scale struct {
	Lo, Hi float64 // may be infinite, if Clip is not
	Clip   float64 // the most that one unit may pull; +Inf for no limit
}

// A Sample holds one value for each independent unit.
type Sample struct {
	scale Scale
	terms []term // ascending
	n     int
	// centre is the estimate, kept because both bounds start from it.
	centre float64
}

// NewSample refuses values that are absent, not finite or off the scale.
func NewSample(values []float64, scale Scale) (Sample, error) {
	if w := min(scale.Hi-scale.Lo, scale.Clip); !(w > 0) || math.IsInf(w, 0) {
		return Sample{}, errors.New("a sample needs a finite range or a positive clip")
	}
	if len(values) == 0 {
		return Sample{}, errors.New("a sample needs a value")
	}
	s := Sample{scale: scale, n: len(values), terms: make([]term, 0, len(values))}
	for _, x := range sorted(values) {
		if !(scale.Lo <= x && x <= scale.Hi) || math.IsInf(x, 0) {
			return Sample{}, errors.New("a sample's values must be finite and inside its range")
		}
		if last := len(s.terms) - 1; last >= 0 && s.terms[last].value == x {
			s.terms[last].count++
		} else {
			s.terms = append(s.terms, term{x, 1})
		}
	}
	s.centre = s.locate()
	return s, nil
}

func (s Sample) mirrored() Sample {
	m := Sample{
		scale:  Scale{-s.scale.Hi, -s.scale.Lo, s.scale.Clip},
		n:      s.n,
		centre: -s.centre,
		terms:  make([]term, 0, len(s.terms)),
	}
	for _, x := range slices.Backward(s.terms) {
		m.terms = append(m.terms, term{-x.value, x.count})
	}
	return m
}

// Above is the p-value for the claim that the truth is above m.
func (s Sample) Above(m float64) float64 { return s.above(m, make([]term, len(s.terms)+1)) }

// above works in y, which has room for the terms and one more.
func (s Sample) above(m float64, y []term) float64 {
	c, last := s.scale.Clip, 0
	y[0] = term{clamp(s.scale.Lo-m, -c, c), 1}
	for _, x := range s.terms {
		// Added one by one, clipped values all round the same way,
		// and the saddlepoint of a large sample never settles.
		if value := clamp(x.value-m, -c, c); s.large() && value == y[last].value {
			y[last].count += x.count
		} else {
			last++
			y[last] = term{value, x.count}
		}
	}
	return tail(y[:last+1])
}

// Below is the p-value for the claim that the truth is below m.
func (s Sample) Below(m float64) float64 { return s.mirrored().Above(-m) }

// Lower is the largest value that the truth is shown to be above at level alpha.
func (s Sample) Lower(alpha float64) float64 {
	start, end := max(s.scale.Lo, s.terms[0].value-s.scale.Clip), s.terms[len(s.terms)-1].value
	y := make([]term, len(s.terms)+1)
	// The saddlepoint's p has a notch near a half, where no slope can be trusted.
	if s.large() && 0 < alpha && alpha < 0.4 {
		// As a normal score, a large sample's p is nearly a straight line in m.
		score := func(p float64) float64 { return distuv.UnitNormal.Quantile(p / safety) }
		z, se := score(alpha), s.standardError()
		m := lastBelow(start, end, s.centre+z*se, 1/se, func(m float64) float64 { return score(s.above(m, y)) - z })
		if m > start {
			return m
		}
	}
	if s.above(start, y) > alpha {
		return s.scale.Lo
	}
	return lastTrue(start, end, func(m float64) bool { return s.above(m, y) <= alpha })
}

// Upper is the smallest value that the truth is shown to be below at level alpha.
func (s Sample) Upper(alpha float64) float64 { return -s.mirrored().Lower(alpha) }

// Estimate is the mean, or under a clip the typical unit (Huber's location).
func (s Sample) Estimate() float64 { return s.centre }

func (s Sample) locate() float64 {
	c := s.scale.Clip
	if math.IsInf(c, 1) {
		return s.mean(func(x float64) float64 { return x })
	}
	least, most := s.terms[0].value, s.terms[len(s.terms)-1].value
	pull := func(m float64) float64 { return s.mean(func(x float64) float64 { return clamp(x-m, -c, c) }) }
	crossing := func(level, guess float64) float64 {
		if s.large() {
			return lastBelow(least, most, guess, 1, func(m float64) float64 { return level - pull(m) })
		}
		return lastTrue(least, most, func(m float64) bool { return pull(m) > level })
	}
	first := crossing(1e-12*c, s.terms[len(s.terms)/2].value)
	return (first + crossing(-1e-12*c, first)) / 2
}

// large reports whether a search costs enough to be worth a guess.
func (s Sample) large() bool { return len(s.terms) > exactUpTo }

func (s Sample) standardError() float64 {
	var squares, unclipped float64
	for _, x := range s.terms {
		y := clamp(x.value-s.centre, -s.scale.Clip, s.scale.Clip)
		squares += float64(x.count) * y * y
		if math.Abs(y) < s.scale.Clip {
			unclipped += float64(x.count)
		}
	}
	return math.Sqrt(squares) / unclipped
}

func (s Sample) mean(f func(float64) float64) float64 {
	var sum float64
	for _, x := range s.terms {
		sum += float64(x.count) * f(x.value)
	}
	return sum / float64(s.n)
}
