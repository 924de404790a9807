package board

import "slices"

// WithoutWorst returns a copy of the board on which a cell that would take the worst score is absent instead.
// It is only to be read.
func WithoutWorst(b *Board) *Board {
	without := *b
	without.OnFailure = ""
	without.Cells = slices.Clone(b.Cells)
	for i := range without.Cells {
		without.Cells[i].Overflowed = false
		without.Cells[i].Leaked = false
	}
	return &without
}
