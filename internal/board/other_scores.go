package board

import "slices"

// WithScores returns a copy of the board in which some cells have other scores on one axis. It is only to be read.
func WithScores(b *Board, axis int, byCell map[int]float64) *Board {
	changed := *b
	changed.values = slices.Clone(b.values)
	for i, score := range byCell {
		changed.values[i*len(b.plan.Axes)+axis] = score
	}
	return &changed
}
