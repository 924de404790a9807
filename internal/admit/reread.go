package admit

import (
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// misreadWhenFrozen holds a run whose scenes differ from the lock's only in how they are read.
// The user has changed nothing, so the hold for a nonstandard run would ask them to undo what they cannot.
func misreadWhenFrozen(t *Terms) error {
	if t.Exceptions().AllowNonstandard || len(t.Lock.Differences(t.gridForGate())) == 0 {
		return nil
	}
	former := t.Plan.AsFirstRead()
	if former == nil || len(t.Lock.Differences(former.ForGate(t.Gate, t.Grid))) > 0 {
		return nil
	}
	frozen, err := t.frozenGate()
	if err != nil {
		return err
	}
	next := frozen.WayToOtherGrid(true)
	if frozen.InUse() != "" && !frozen.Standing() {
		next = "what was decided under this lock stands. To continue with a lock that has all its attempts, " + next +
			toKeepCases
	}
	return hold.Because(verdict.HeldAtMeasurement, "when %s was frozen, %s",
		text.Path(t.Gate.Path), t.Plan.Reread(former)).
		Next(next + "\nthis spends no attempt")
}
