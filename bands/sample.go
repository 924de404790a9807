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
}

// NewSample refuses values that are absent, not finite or off the scale.
func NewSample(values []float64, scale Scale) (Sample, error) {
	if w := min(scale.Hi-scale.Lo, scale.Clip); !(w > 0) || math.IsInf(w, 0) {
		return Sample{}, errors.New("a sample needs a finite range or a positive clip")
	}
	if len(values) == 0 {
		return Sample{}, errors.New("a sample needs a value")
	}
	s := Sample{scale: scale, n: len(values)}
	for _, x := range slices.Sorted(slices.Values(values)) {
		if !(scale.Lo <= x && x <= scale.Hi) || math.IsInf(x, 0) {
			return Sample{}, errors.New("a sample's values must be finite and inside its range")
		}
		if last := len(s.terms) - 1; last >= 0 && s.terms[last].value == x {
			s.terms[last].count++
		} else {
			s.terms = append(s.terms, term{x, 1})
		}
	}
	return s, nil
}

func (s Sample) mirrored() Sample {
	m := Sample{scale: Scale{-s.scale.Hi, -s.scale.Lo, s.scale.Clip}, n: s.n, terms: make([]term, 0, len(s.terms))}
	for _, x := range slices.Backward(s.terms) {
		m.terms = append(m.terms, term{-x.value, x.count})
	}
	return m
}

// Above is the p-value for the claim that the truth is above m.
func (s Sample) Above(m float64) float64 {
	c := s.scale.Clip
	y := make([]term, 0, len(s.terms)+1)
	y = append(y, term{clamp(s.scale.Lo-m, -c, c), 1})
	for _, x := range s.terms {
		y = append(y, term{clamp(x.value-m, -c, c), x.count})
	}
	return tail(y)
}

// Below is the p-value for the claim that the truth is below m.
func (s Sample) Below(m float64) float64 { return s.mirrored().Above(-m) }

// Lower is the largest value that the truth is shown to be above at level alpha.
func (s Sample) Lower(alpha float64) float64 {
	start := max(s.scale.Lo, s.terms[0].value-s.scale.Clip)
	if s.Above(start) > alpha {
		return s.scale.Lo
	}
	return lastTrue(start, s.terms[len(s.terms)-1].value, func(m float64) bool { return s.Above(m) <= alpha })
}

// Upper is the smallest value that the truth is shown to be below at level alpha.
func (s Sample) Upper(alpha float64) float64 { return -s.mirrored().Lower(alpha) }

// Estimate is the mean, or under a clip the typical unit (Huber's location).
func (s Sample) Estimate() float64 {
	c := s.scale.Clip
	if math.IsInf(c, 1) {
		return s.mean(func(x float64) float64 { return x })
	}
	crossing := func(level float64) float64 {
		return lastTrue(s.terms[0].value, s.terms[len(s.terms)-1].value, func(m float64) bool {
			return s.mean(func(x float64) float64 { return clamp(x-m, -c, c) }) > level
		})
	}
	return (crossing(1e-12*c) + crossing(-1e-12*c)) / 2
}

func (s Sample) mean(f func(float64) float64) float64 {
	var sum float64
	for _, x := range s.terms {
		sum += float64(x.count) * f(x.value)
	}
	return sum / float64(s.n)
}
