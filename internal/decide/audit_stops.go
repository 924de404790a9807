package decide

import (
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// No candidate is accepted before it has played the units of every audit.
// Otherwise the more a judge favoured it, the sooner it would stop, and the less the audit could show.

// tasksToAudit counts the grid's first tasks that hold those units, as far as they are planned.
func tasksToAudit(t *admit.Terms) (tasks int) {
	for _, a := range auditedAxes(t) {
		for n, unit := range a.unitOf {
			if unit >= 0 {
				tasks = max(tasks, n+1)
			}
		}
	}
	return min(tasks, len(admit.PlannedGrid(t)))
}

// passesTooSoon reports whether a candidate's rows would accept it before it has played those tasks.
func passesTooSoon(e *Evidence, arm int, rows []results.Row) bool {
	b := e.Board
	return !b.Idle(arm) && passes(rows, e.Terms.Plan.Arms[arm].Name) && b.Reach(arm) < tasksToAudit(e.Terms)
}

// withholdAcceptance leaves such a candidate unresolved. Only futility can have stopped it.
func withholdAcceptance(e *Evidence, rows []results.Row) {
	tooSoon := slices.DeleteFunc(testedArms(e), func(arm int) bool { return !passesTooSoon(e, arm, rows) })
	for _, arm := range tooSoon {
		for n, row := range rows {
			if row.Arm == e.Terms.Plan.Arms[arm].Name && row.Axis != "" {
				rows[n].Outcome = verdict.Unresolved
			}
		}
	}
}
