package compare

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/recorded"
)

// applies reports whether an axis is to be scored on one of the cases. It is not only where
// some sparse source finished the case, and no arm has a score for it.
func (c *comparison) applies(axis string, i int) bool {
	spared := false
	for _, a := range c.arms {
		for _, played := range a.byCase[i] {
			if _, scored := played.Reported[axis]; scored {
				return true
			}
			spared = spared || a.Sparse && played.Status == cell.Done
		}
	}
	return !spared
}

// appliesToAll reports whether an axis applies to each of these cases.
func (c *comparison) appliesToAll(axis string, cases []int) bool {
	return !slices.ContainsFunc(cases, func(i int) bool { return !c.applies(axis, i) })
}

// dropUnasked leaves out the cells to which no chosen score applies. Should another arm have one, it is a gap.
func (a *Arm) dropUnasked() {
	a.Cells = slices.DeleteFunc(a.Cells, func(played recorded.Cell) bool { return played.Unasked })
}
