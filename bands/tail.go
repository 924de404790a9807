package bands

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	exactUpTo = 2000
	// safety covers the saddlepoint's relative error, measured at 5.6% or less.
	safety = 1.1
)

// A term is a value and how often it occurs.
type term struct {
	value float64
	count int
}

// tail is P(Σ E·y ≤ 0) over the terms y, for independent E ~ Exp(1).
func tail(terms []term) float64 {
	var positive, negative int
	for _, y := range terms {
		if y.value > 0 {
			positive += y.count
		} else if y.value < 0 {
			negative += y.count
		}
	}
	switch {
	case positive == 0:
		return 1
	case negative == 0:
		return 0
	case positive+negative <= exactUpTo:
		return exactTail(terms, positive)
	}
	return saddlepointTail(terms)
}

// exactTail races the positive exponentials against the negative ones.
func exactTail(terms []term, positive int) float64 {
	gains := make([]float64, 0, positive)
	for _, y := range terms {
		for i := 0; y.value > 0 && i < y.count; i++ {
			gains = append(gains, y.value)
		}
	}
	chance := make([]float64, positive)
	share := make([]float64, positive)
	for _, y := range terms {
		if y.value >= 0 {
			continue
		}
		for k, h := range gains {
			share[k] = -y.value / (h - y.value)
		}
		for range y.count {
			before := 1.0
			for k, s := range share {
				before = (1-s)*chance[k] + s*before
				if before < 1e-290 {
					before = 0 // subnormal arithmetic is a hundred times slower
				}
				chance[k] = before
			}
		}
	}
	return min(chance[positive-1], 1)
}

func saddlepointTail(terms []term) float64 {
	least, most := 0.0, 0.0
	for _, y := range terms {
		if y.value < least {
			least = y.value
		} else if y.value > most {
			most = y.value
		}
	}
	lo, hi := 1/least, 1/most
	var t, k2 float64
	for range 200 {
		var k1 float64
		k2 = 0
		for _, y := range terms {
			r := y.value / (1 - t*y.value)
			k1 += float64(y.count) * r
			k2 += float64(y.count) * r * r
		}
		if math.Abs(k1) < 1e-9*math.Sqrt(k2) {
			break
		}
		// By convexity the sum of logarithms below is at least -t·k1. So far
		// out, p rounds to an end, and the root is slow to find.
		if -t*k1 > 800 {
			if t < 0 {
				return 0
			}
			return 1
		}
		if k1 > 0 {
			hi = t
		} else {
			lo = t
		}
		t -= k1 / k2
		if t <= lo || t >= hi {
			t = (lo + hi) / 2
		}
	}
	u := t * math.Sqrt(k2)
	if math.Abs(u) < 1e-3 {
		return 0.5
	}
	var sum float64
	for _, y := range terms {
		sum += float64(y.count) * math.Log1p(-t*y.value)
	}
	r := math.Copysign(math.Sqrt(2*sum), t)
	return clamp(safety*(distuv.UnitNormal.CDF(r)+distuv.UnitNormal.Prob(r)*(1/r-1/u)), 0, 1)
}

// clamp branches, since min and max are several times slower in a long loop.
func clamp(x, lo, hi float64) float64 {
	switch {
	case x <= lo:
		return lo
	case x >= hi:
		return hi
	}
	return x
}
