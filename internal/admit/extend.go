package admit

import (
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// Extend works out the extension of a run that ended UNRESOLVED under the running test. It writes nothing.
// units is how many to add, or 0 for as many as is usual.
func Extend(c *Check, units int) (*ledger.Extension, error) {
	t := &c.terms
	for _, check := range []func(*Check) error{canBeExtended, (*Check).Grid, (*Check).Frozen, FitCases, isStandard} {
		if err := check(c); err != nil {
			return nil, err
		}
	}
	x, err := unresolvedRun(c)
	if err != nil {
		return nil, err
	}
	added := unrecordedCases(c)
	if err := vetAdded(c, added); err != nil {
		return nil, err
	}
	for _, check := range []func(*Check) error{SameCommits, (*Check).Tried, DrawUnits} {
		if err := check(c); err != nil {
			return nil, err
		}
	}
	drawn := toDraw(t, units)
	if err := hasUnitsToAdd(c, drawn, added); err != nil {
		return nil, err
	}
	x.Units, x.Inputs, x.Pool = drawn.Units(), drawn.Inputs(), t.Units.Pool
	x.Added = rowsOf(t.Plan, added)
	x.Seen, err = seenInExtension(c, drawn, added)
	if names := unversioned(t.Plan); err == nil && len(names) > 0 {
		c.note("a change to a file that is not listed is not seen in " + text.List(names, 3) +
			"; the verdict holds only if those programs are as they were")
	}
	return x, err
}

func canBeExtended(c *Check) error {
	t := &c.terms
	switch {
	case t.Gate == nil:
		return fault.At(text.Path(t.Plan.Spec.Path), "decides nothing, so it has no test to extend").
			Hint("add the cases and run it again, which pays only for those")
	case t.Gate.Standing:
		return fault.At(text.Path(t.Gate.Path), "is a standing gate, which needs no extension").
			Hint("add the cases and run the spec again")
	case !t.Gate.Running:
		return hold.Because(verdict.HeldAtGate,
			"%s has the fixed test, whose error rate does not survive more units", text.Path(t.Gate.Path)).
			Next(`to test again, with method: "running" if you may want to extend that: ` + WaysNow(t).newGate())
	}
	return nil
}

func isStandard(c *Check) error {
	t := &c.terms
	differences := t.Lock.Differences(t.gridForGate())
	if len(differences) > 0 {
		return hold.Because(verdict.HeldAtMeasurement,
			"a run is extended only on the test that was frozen, and %s", text.List(differences, 5)).
			Next("undo the change. Cases may be added, but none changed or removed, and the seeds must stay")
	}
	return batchesAreWhole(c)
}

// unresolvedRun starts the extension, with the candidates that would play on.
func unresolvedRun(c *Check) (*ledger.Extension, error) {
	t := &c.terms
	end := c.ledger.Verdict(c.RunID(), c.journal.ID())
	if end == nil {
		return nil, hold.Because(verdict.HeldAtGate, "no run of these arms has reached a verdict under this lock").
			Next("if an arm has changed since the run, restore it; otherwise, first " + Command(t, "run"))
	}
	t.UnderWay = ledger.UnderWay(c.ledger, end.Journal)
	whole := c.journal.Matches(end.Mark) || len(t.UnderWay) > 0 && c.journal.Extends(end.Mark)
	if end.Journal != c.journal.ID() || !whole {
		return nil, c.alreadyEnded(end)
	}
	var arms []string
	for _, stop := range end.Record.Stops {
		if armVerdict(end.Record, stop.Arm) == verdict.Unresolved || isNotUpheld(c.ledger, end.Record, stop.Arm) {
			arms = append(arms, stop.Arm)
		}
	}
	if len(arms) == 0 {
		return nil, hold.Because(verdict.HeldAtGate, "%s ended %s, and only an UNRESOLVED candidate can be extended",
			end.Record.Run, end.Record.Verdict).
			Next("act on that verdict, which is final; to see it again: " + Command(t, "run"))
	}
	return newExtension(c, end, arms), nil
}

// toDraw takes as many units again as were planned from the frozen reserve, or else all that were added.
func toDraw(t *Terms, units int) plan.Grid {
	reserve := t.Units.Reserve
	if units > 0 {
		return reserve.First(units)
	}
	frozen := reserve.Where(func(task plan.Task) bool { return !t.Plan.Added[task.Case] })
	if len(frozen) > 0 {
		return frozen.First(PlannedGrid(t).CountUnits())
	}
	return reserve
}

func hasUnitsToAdd(c *Check, drawn plan.Grid, added map[*scene.Case]bool) error {
	t := &c.terms
	if len(t.UnderWay) > 0 && len(added) == 0 {
		return hold.Because(verdict.HeldAtGate, "%s has been extended already, and has yet to play on", t.Name()).
			Next(Command(t, "run"))
	}
	if len(drawn) > 0 {
		return nil
	}
	next := "add fresh cases to the scenes, from the same source and without regard to any result, then " + runAgain
	if len(mayContinue(c.ledger, c.ledger.LastVerdict(c.journal.ID()).Record)) > 0 {
		next += "\nor play the units that it planned: " + Command(t, "run", "--continue")
	}
	return hold.Because(verdict.HeldAtGate, "no unit is left in reserve, and no case was added").Next(next)
}

func rowsOf(p *plan.Plan, cases map[*scene.Case]bool) ledger.Inputs {
	var rows []uint64
	for _, s := range p.Scenes {
		for _, c := range s.Cases {
			if cases[c] {
				rows = append(rows, plan.RowPrint(s, c))
			}
		}
	}
	return ledger.Inputs{}.Union(rows)
}

// seenInExtension holds cases whose results someone could have known. With allow_seen it counts them.
//
// An added case must be new to every run, even one of the incumbent alone, since it could have been chosen for
// how that did. The reserve was fixed with the lock, so it is held to no more than the planned units were.
func seenInExtension(c *Check, drawn plan.Grid, added map[*scene.Case]bool) (int, error) {
	t := &c.terms
	isAdded := func(task plan.Task) bool { return added[task.Case] }
	seen, where := t.Units.Reserve.Where(isAdded).Seen(ledger.Everything(c.ledger))
	way := "take those cases out, and add fresh ones"
	ofReserve, runs := c.seenOutsideGate(drawn.Where(func(task plan.Task) bool { return !isAdded(task) }))
	if ofReserve > 0 {
		seen, where = seen+ofReserve, append(where, runs...)
		way = WaysNow(t).newGate()
	}
	if seen == 0 || t.Exceptions().AllowSeen != "" {
		return seen, nil
	}
	return 0, hold.Because(verdict.HeldAtGate, "%s of the extension already played, in %s",
		text.Count(seen, "case"), text.List(where, 3)).
		Next(way + toKeepCases)
}
