package plan

import (
	"slices"

	"github.com/masterwork/masterwork/internal/ledger"
)

// Units lists the grid's, in order.
func (g Grid) Units() (units ledger.Units) {
	for i, t := range g {
		if i == 0 || t.Unit != g[i-1].Unit {
			units = append(units, t.Unit)
		}
	}
	return units
}

// CountUnits counts them.
func (g Grid) CountUnits() (units int) {
	for from := 0; from < len(g); {
		end, inStep := g.EndOfStep(from)
		from, units = end, units+inStep
	}
	return units
}

// Ends returns how many tasks it takes to play each of these numbers of units, which must be in order.
// None falls inside a step, so several may end together. Those are given once.
func (g Grid) Ends(units []int) (ends []int) {
	played := 0
	for i, t := range g {
		if i == 0 || t.Unit != g[i-1].Unit {
			played++
		}
		endsStep := i+1 == len(g) || g[i+1].Step != t.Step
		for endsStep && len(units) > 0 && (units[0] <= played || i+1 == len(g)) {
			ends = append(ends, i+1)
			units = units[1:]
		}
	}
	return slices.Compact(ends)
}

// First is the start of the grid that has so many units and whole steps, or all of it.
func (g Grid) First(units int) Grid {
	if len(g) == 0 {
		return nil
	}
	return g[:g.Ends([]int{units})[0]]
}

// Where is the tasks that pass a test.
func (g Grid) Where(test func(Task) bool) Grid {
	return slices.DeleteFunc(slices.Clone(g), func(t Task) bool { return !test(t) })
}

// Pick is the tasks of these units, in their order. lacking counts the units that the grid does not have.
func (g Grid) Pick(units ledger.Units) (picked Grid, lacking int) {
	starts := make(map[uint64]int, len(units))
	for i, t := range slices.Backward(g) {
		starts[t.Unit] = i
	}
	for _, unit := range units {
		i, found := starts[unit]
		if !found {
			lacking++
		}
		for ; found && i < len(g) && g[i].Unit == unit; i++ {
			picked = append(picked, g[i])
		}
	}
	return picked, lacking
}

// EndOfStep returns the first task after the step that begins at this one, and how many units that step has.
func (g Grid) EndOfStep(from int) (end, units int) {
	for end = from; end < len(g) && g[end].Step == g[from].Step; end++ {
		if end == from || g[end].Unit != g[end-1].Unit {
			units++
		}
	}
	return end, units
}
