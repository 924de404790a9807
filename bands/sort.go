package bands

import (
	"math"
	"slices"
)

// sorted is an ascending copy of values. Many are sorted by radix, since
// comparing them would take longer than the whole test.
func sorted(values []float64) []float64 {
	from := slices.Clone(values)
	if len(from) <= exactUpTo {
		slices.Sort(from)
		return from
	}
	const width = 11
	to := make([]float64, len(from))
	for shift := 0; shift < 64; shift += width {
		var next [1 << width]int
		for _, x := range from {
			next[rank(x)>>shift%(1<<width)]++
		}
		place := 0
		for digit, count := range next {
			next[digit], place = place, place+count
		}
		for _, x := range from {
			digit := rank(x) >> shift % (1 << width)
			to[next[digit]] = x
			next[digit]++
		}
		from, to = to, from
	}
	return from
}

// rank orders as x does: it flips the sign bit, and every bit of a negative.
func rank(x float64) uint64 {
	bits := math.Float64bits(x)
	return bits ^ (-(bits >> 63) | 1<<63)
}
