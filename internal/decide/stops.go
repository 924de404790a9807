package decide

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

func isRunning(t *admit.Terms) bool { return t.Lock != nil && t.Lock.Running && !t.Reopened }

// withoutTest is for a fixed test that stopped as futile. It has spent no error rate there, so it shows nothing.
func withoutTest(e *Evidence, arm int, d verdict.Decision) verdict.Decision {
	if stop := e.Board.Stop(arm); stop == nil || !stop.Futile || e.Terms.Lock == nil || e.Terms.Lock.Running {
		return d
	}
	return untested(d.Estimate)
}

// describeStops adds where each candidate ended, and what is left of the reserve.
func describeStops(e *Evidence, record *results.Record) {
	t, b := e.Terms, e.Board
	// Cells that were played before the looks were voided may lie beyond every stop.
	reached := board.Furthest(b)
	var unplayed []budget.Payer
	for arm := 1; arm < len(t.Plan.Arms); arm++ {
		if !board.HasBegun(b, arm) && !board.HasCells(b, arm) {
			unplayed = append(unplayed, budget.Arm(t.Plan.Arms[arm].Name))
		}
		if stop := b.Stop(arm); stop != nil {
			record.Stops = append(record.Stops, *stop)
		}
		reached = max(reached, b.Reach(arm))
	}
	// A candidate whose turn never came has no cost, which must not make the run's unknown.
	record.Cost = budget.Without(e.Account, unplayed).Cost()
	if t.Lock.Units == 0 && len(t.Units.Reserve) == 0 {
		return
	}
	if !t.Lock.FreshAttempts {
		// The next attempt plays the same units, so none goes back.
		reached = len(t.Grid)
	} else if admit.StopsAtUnits(t) {
		// Cells up to the end of the stretch may have been in flight.
		ends := admit.Stretches(t)
		next, _ := slices.BinarySearch(ends, reached)
		reached = ends[next]
	}
	left := t.Units.Reserve.CountUnits() + t.Grid[reached:].CountUnits()
	record.Reserve = &results.Reserve{Left: left, Taken: t.Grid[:reached].CountUnits()}
}

// waysToCarryOn gives the next step of candidates that are unresolved, and can go on within their attempts.
func waysToCarryOn(e *Evidence, record *results.Record) {
	t, arms := e.Terms, conclude.Unsettled(record)
	isFutile := func(arm string) bool { return record.StopOf(arm).Futile }
	var way string
	switch {
	case len(arms) == 0 || record.KeptByRedraws != nil || !admit.CanCarryOn(t):
		return
	case slices.ContainsFunc(arms, isFutile):
		way = "continue within the same attempt: " + admit.Command(t, "run", "--continue")
	case !record.Running || !t.SpendsAttempts():
		return
	case len(t.Units.Reserve) > 0:
		way = "continue with units from the reserve, within the same attempt: " + admit.Command(t, "extend")
	default:
		way = admit.WayToMoreUnits(waysOn(e))
	}
	if admit.UnseenChanges(t) != "" {
		way += "\ndo that only if the arms' programs have not changed"
	}
	if record.Verdict == verdict.Unresolved {
		record.Next = "keep the incumbent for now; or " + way
		return
	}
	record.Next += "\nfor " + strings.Join(arms, " and ") + ", you may " + way
}
