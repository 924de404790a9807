package bands

import "math"

const (
	halvings = 44
	// guesses bounds what a function that is far from straight can waste.
	guesses = 12
)

// lastTrue is the largest m in [a, b] for a predicate that is true and then false.
// Frozen locks hold its results, so not a bit of them may change.
func lastTrue(a, b float64, holds func(m float64) bool) float64 {
	for range halvings {
		if m := (a + b) / 2; holds(m) {
			a = m
		} else {
			b = m
		}
	}
	return a
}

// lastBelow is the largest m in [a, b] at which a rising f is at most zero, as
// finely as [lastTrue] finds it. It takes secant steps from a guess at m and at
// f's slope. A bad guess costs only time: the answer is always bracketed.
func lastBelow(a, b, m, slope float64, f func(m float64) float64) float64 {
	fine := math.Ldexp(b-a, -halvings)
	lastM, lastY := math.NaN(), math.NaN()
	for i := 0; i < guesses+halvings && b-a > fine; i++ {
		if i >= guesses || !(a < m && m < b) {
			m = (a + b) / 2
		}
		y := f(m)
		// Going a little too far closes the bracket from the other side.
		beyond := 0.4 * fine
		if y <= 0 {
			a = m
		} else {
			b, beyond = m, -beyond
		}
		// Between near points, the slope is mostly rounding.
		if math.Abs(m-lastM) > 1000*fine {
			slope = (y - lastY) / (m - lastM)
		}
		lastM, lastY = m, y
		m += beyond - y/slope
	}
	return a
}
