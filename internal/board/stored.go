package board

import (
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
)

// Played cuts a grid down to the tasks that some arm has played. It reuses the grid's memory.
func Played(p *plan.Plan, grid plan.Grid, journal Journal) plan.Grid {
	return slices.DeleteFunc(grid, func(t plan.Task) bool {
		return !slices.ContainsFunc(p.Arms, func(a *arm.Arm) bool { return journal.Has(keyOf(a.Name, t)) })
	})
}

// AsPlayed returns an empty board for a stored run that is read without its gate.
// The journal alone then says which arms played, and how far each got before a look stopped it.
func AsPlayed(p *plan.Plan, grid plan.Grid, journal Journal, looks []results.Look) *Board {
	reach := make([]int, len(p.Arms))
	idle := make([]bool, len(p.Arms))
	for n, a := range p.Arms {
		reach[n] = len(grid)
		for reach[n] > 0 && !journal.Has(keyOf(a.Name, grid[reach[n]-1])) {
			reach[n]--
		}
		idle[n] = reach[n] == 0
	}
	b := New(p, grid, idle, journal)
	for n, a := range p.Arms {
		for _, look := range looks {
			if slices.Contains(look.Stopped, a.Name) {
				b.reach[n] = reach[n]
				b.stoppedAt[n] = look.Number
			}
			if i := slices.IndexFunc(look.Stops, func(s results.Stop) bool { return s.Arm == a.Name }); i >= 0 {
				b.courses[n].stop = &look.Stops[i]
			}
		}
	}
	return b
}

// KeepSettled leaves on such a board only the cells that the looks took in, as the run's gate would.
func KeepSettled(b *Board, looks []results.Look) {
	if slices.ContainsFunc(looks, func(look results.Look) bool { return look.Tasks > 0 }) {
		b.FollowStops(looks, nil)
		DropPastStops(b)
	}
}

// Counted is a journal without the cells that lie beyond their arm's stop.
func Counted(j *results.Journal) Journal { return counted{j, results.PastStop(j)} }

type counted struct {
	Journal
	pastStop map[cell.Key]bool
}

func (c counted) Has(key cell.Key) bool { return !c.pastStop[key] && c.Journal.Has(key) }
