package admit

import (
	"crypto/rand"
	"slices"

	"github.com/masterwork/masterwork/internal/conclude"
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
	if err := passes(c, canBeExtended, (*Check).Grid, (*Check).Frozen, FitCases, isStandard); err != nil {
		return nil, err
	}
	x, err := unresolvedRun(c)
	if err != nil {
		return nil, err
	}
	if err := SameCommits(c); err != nil {
		return nil, err
	}
	if err := addCases(c, x); err != nil {
		return nil, err
	}
	drawn := toDraw(t, units)
	if err := hasUnitsToAdd(c, drawn, x); err != nil {
		return nil, err
	}
	x.Units, x.Inputs = drawn.Units(), drawn.Inputs()
	// The reserve was fixed before any result, so it is held to no more than the planned units were.
	isAddedNow := func(task plan.Task) bool { return x.Added.Has(plan.RowPrint(task.Scene, task.Case)) }
	reserved := drawn.Where(func(task plan.Task) bool { return !isAddedNow(task) })
	seen, where, err := seenOrDistilled(c, reserved, c.seenOutsideGate)
	if err != nil {
		return nil, err
	}
	x.Seen += seen
	if unseen := UnseenChanges(t); unseen != "" {
		c.note(unseen)
	}
	return x, areUnseen(t, seen, where, WaysNow(t).newGate())
}

// AddToReserve works out the entry that gives a lock the cases that were added, and extends no run.
func AddToReserve(c *Check) (*ledger.Extension, error) {
	t := &c.terms
	if err := passes(c, canBeExtended, (*Check).Grid, (*Check).Frozen, FitCases, isStandard); err != nil {
		return nil, err
	}
	if len(unrecordedCases(c)) == 0 {
		return nil, fault.At(text.Path(t.Plan.Spec.Path), "has no case that the lock does not have").
			Hint("add fresh cases to its scenes first")
	}
	x := &ledger.Extension{ID: rand.Text(), Run: t.Plan.Spec.Name, Lock: t.Lock.ID, Arms: []string{}}
	return x, addCases(c, x)
}

func passes(c *Check, checks ...func(*Check) error) error {
	for _, check := range checks {
		if err := check(c); err != nil {
			return err
		}
	}
	return nil
}

// addCases gives an extension the cases that were added, and lays out the run's units with those in reserve.
// Each must be new to every run, even one of the incumbent alone, since it could have been chosen for how that did.
func addCases(c *Check, x *ledger.Extension) error {
	t, added := &c.terms, unrecordedCases(c)
	if err := vetAdded(c, added); err != nil {
		return err
	}
	if err := c.Tried(); err != nil {
		return err
	}
	isAdded := func(task plan.Task) bool { return added[task.Case] }
	inAnyRun := func(grid plan.Grid) (int, []string) { return grid.Seen(ledger.Everything(c.ledger)) }
	seen, where, err := seenOrDistilled(c, t.Grid.Where(isAdded), inAnyRun)
	if err != nil {
		return err
	}
	x.Added = plan.RowPrints(t.Plan, func(c *scene.Case) bool { return added[c] })
	x.Pool, x.Seen = t.Grid.CountUnits(), seen
	if err := areUnseen(t, seen, where, "take those cases out, and add fresh ones"); err != nil {
		return err
	}
	return DrawUnits(c)
}

// areUnseen holds so many cases whose results someone could have known, unless the spec allows that.
func areUnseen(t *Terms, seen int, where []string, way string) error {
	if seen == 0 || t.Exceptions().AllowSeen != "" {
		return nil
	}
	return hold.Because(verdict.HeldAtGate, "%s of the extension already played, in %s",
		text.Count(seen, "case"), text.List(where, 3)).
		Next(way + toKeepCases)
}

func canBeExtended(c *Check) error {
	t := &c.terms
	switch {
	case t.Gate == nil:
		return fault.At(text.Path(t.Plan.Spec.Path), "decides nothing, so it has no test to extend").
			Hint("add the cases and run the spec again; you pay only for the new cases")
	case t.Gate.Standing:
		return fault.At(text.Path(t.Gate.Path), "is a standing gate, which needs no extension").
			Hint("add the cases and run the spec again")
	case !t.Gate.Running:
		return hold.Because(verdict.HeldAtGate,
			"%s uses the fixed test, "+
				"so adding units would raise its chance of a wrong verdict", text.Path(t.Gate.Path)).
			Next(`to test again, with method: "running" if you may want to extend that: ` + WaysNow(t).newGate())
	}
	return nil
}

func isStandard(c *Check) error {
	t := &c.terms
	grid := t.gridForGate()
	if judgeWasReplaced(c) {
		grid.Standard.Judge = t.Lock.Standard.Judge
	}
	differences := t.Lock.Differences(grid)
	if len(differences) > 0 {
		return hold.Because(verdict.HeldAtMeasurement,
			"a run can be extended only on the test that was frozen, but %s", text.List(differences, 5)).
			Next("undo the change. Cases may be added, but none changed or removed, and the seeds must stay")
	}
	return batchesAreWhole(c)
}

// judgeWasReplaced reports whether the run's verdict came from the present judge, in place of a biased one.
func judgeWasReplaced(c *Check) bool {
	end, judge := c.ledger.LastVerdict(c.journal.ID()), c.terms.Plan.Judge
	return c.journal.Audit.Voided && end != nil && judge != nil && end.Record.Hashes["judge"] == judge.Hash
}

// unresolvedRun starts the extension, with the candidates that would play on.
func unresolvedRun(c *Check) (*ledger.Extension, error) {
	t := &c.terms
	if err := extensionIsLost(c); err != nil {
		return nil, err
	}
	end := c.ledger.Verdict(c.RunID(), c.journal.ID())
	if end == nil {
		return nil, hold.Because(verdict.HeldAtGate, "no run of these arms has reached a verdict under this lock").
			Next("if an arm was changed, added or removed since the run, undo that; otherwise, first " +
				Command(t, "run") + orToReserve(c))
	}
	t.UnderWay = ledger.UnderWay(c.ledger, end.Journal)
	whole := c.journal.Matches(end.Mark) || len(t.UnderWay) > 0 && c.journal.Extends(end.Mark)
	if end.Journal != c.journal.ID() || !whole {
		return nil, c.alreadyEnded(end)
	}
	var arms []string
	for _, stop := range end.Record.Stops {
		unresolved := slices.Contains(conclude.Unsettled(end.Record), stop.Arm)
		if unresolved || isNotUpheld(c.ledger, end.Record, stop.Arm) {
			arms = append(arms, stop.Arm)
		}
	}
	if len(arms) == 0 {
		return nil, hold.Because(verdict.HeldAtGate, "%s ended %s, and only an UNRESOLVED candidate can be extended",
			end.Record.Run, end.Record.Verdict).
			Next("act on that verdict, which is final; to see it again: " + Command(t, "run") + orToReserve(c))
	}
	return newExtension(c, end, arms), SamePrices(end.Record, t.Plan, t.Dir, c.note)
}

// orToReserve is the way on for added cases that no run can take now. It is empty if there are none.
func orToReserve(c *Check) string {
	if len(unrecordedCases(c)) == 0 {
		return ""
	}
	return "\nbefore any run, put the added cases in the gate's reserve: " + Command(&c.terms, "extend", "--reserve")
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

func hasUnitsToAdd(c *Check, drawn plan.Grid, x *ledger.Extension) error {
	t := &c.terms
	if len(t.UnderWay) > 0 && len(x.Added) == 0 {
		return hold.Because(verdict.HeldAtGate, "%s has been extended already, "+
			"and has not played the added units yet", t.Name()).
			Next(Command(t, "run"))
	}
	if len(drawn) > 0 {
		return nil
	}
	next := WayToMoreUnits(WaysNow(t))
	if len(mayContinue(c.ledger, c.ledger.LastVerdict(c.journal.ID()).Record)) > 0 {
		next += "\nor play the units that it planned: " + Command(t, "run", "--continue")
	}
	return hold.Because(verdict.HeldAtGate, "no unit is left in reserve, and no case was added").Next(next)
}
