package admit

import (
	"slices"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/sequential"
	"github.com/masterwork/masterwork/results"
)

const (
	// fewestForPeople is the smallest batch of units that people label, so that they cannot tell the arms apart.
	fewestForPeople = 20
	// fewestForJudge is the smallest that is worth stopping the cells for.
	fewestForJudge = 8
)

// StopsAtUnits reports whether each candidate has a stop of its own, which need not be at one of the gate's looks.
func StopsAtUnits(t *Terms) bool {
	return t.Lock != nil && (t.Lock.Running || t.Lock.Predict || InTurn(t))
}

// FutilityChecks returns how many tasks each check of futility takes in.
func FutilityChecks(t *Terms) []int {
	if !t.Lock.Predict {
		return nil
	}
	planned := PlannedGrid(t)
	checks := planned.Ends(sequential.Checks(planned.CountUnits()))
	return slices.DeleteFunc(checks, func(tasks int) bool { return tasks == len(planned) })
}

// Stretches returns how many tasks each stretch of the grid takes in. No cell of one starts before the last is
// settled, which bounds what is paid for beyond a stop. They have no say in where a candidate stops.
func Stretches(t *Terms) []int {
	if !t.Lock.Running && !t.Lock.Predict {
		return t.Grid.Looks(t.Looks())
	}
	planned, all := PlannedGrid(t).CountUnits(), t.Grid.CountUnits()
	units := append(sequential.Checks(planned), planned)
	for n := planned; n < all; n += max(fewestForJudge, n/10) {
		units = append(units, n)
	}
	judge := t.Plan.Judge
	if judge != nil && t.Lock.Running {
		// The test waits for labels, which are asked for only between stretches.
		step := max(fewestForJudge, planned/20)
		for n := step; n < planned; n += step {
			units = append(units, n)
		}
	}
	slices.Sort(units)
	if judge != nil && judge.Human() {
		units = spacedOut(units, all)
	}
	ends := t.Grid.Ends(append(units, all))
	if t.Looks() > 1 {
		ends = append(ends, t.Grid.Looks(t.Looks())...)
	}
	slices.Sort(ends)
	return slices.Compact(ends)
}

// spacedOut drops each number of units that would leave people too small a batch, before it or at the end.
func spacedOut(units []int, all int) (kept []int) {
	last := 0
	for _, n := range units {
		if n-last >= fewestForPeople && all-n >= fewestForPeople {
			kept = append(kept, n)
			last = n
		}
	}
	return kept
}

// Follow has a board apply the looks that the run has taken, and ask for the cells of the next.
// It returns the number of that look, or 0 if every candidate has stopped.
func Follow(t *Terms, b *board.Board, journal *results.Journal) (next int) {
	if !StopsAtUnits(t) {
		next = b.Follow(journal.Looks, t.Grid.Looks(t.Looks()))
		if journal.Audit.Voided {
			board.DropPastStops(b)
		}
		return next
	}
	var ends []int
	if !t.Reopened {
		ends = Stretches(t)
	}
	b.Turns = Turns(t)
	b.FollowStops(LooksOf(t, journal), ends)
	board.DropPastStops(b)
	if len(b.Playing()) == 0 {
		return 0
	}
	return len(journal.Looks) + 1
}
