package admit

import (
	"errors"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

func (t *Terms) freezeCommand() string { return hold.Freeze(t.Plan.Spec.Path, false) }

// frozenGate reads the ledgers again and asks git, so it is only for wording a hold.
func (t *Terms) frozenGate() (*store.FrozenGate, error) {
	return store.FindFrozen(t.Gate, t.Plan.Spec.Path, t.Plan.Workshop, t.Plan.Ledger)
}

func (t *Terms) gridForGate() gates.Grid { return t.Plan.ForGate(t.Gate, PlannedGrid(t)) }

// Frozen holds a gate that has no lock, or that has changed since it was frozen, or whose scenes were misread then.
func (c *Check) Frozen() error {
	t := &c.terms
	switch {
	case t.Gate == nil:
		return nil
	case c.lockErr != nil:
		return t.offerOtherRules(c.lockErr)
	case t.Lock != nil:
		if err := gates.Check(t.Gate, t.Lock); err != nil {
			return t.offerOtherRules(err)
		}
		return misreadWhenFrozen(t)
	}
	// If freezing would be refused, that is the more useful thing to hear.
	if _, err := gates.Freeze(t.Gate, t.gridForGate()); err != nil {
		return err
	}
	return hold.Because(verdict.HeldAtGate, "%s is not frozen", text.Path(t.Gate.Path)).Next(t.freezeCommand())
}

// offerOtherRules lets a hold offer to freeze again only while that is open, which the gate does not know.
func (t *Terms) offerOtherRules(refusal error) error {
	h, held := errors.AsType[*verdict.Hold](refusal)
	if !held {
		return refusal
	}
	frozen, err := t.frozenGate()
	if err != nil {
		return err
	}
	h.Next = frozen.WayToOtherRules()
	return h
}

// Standard holds a run on other scenes, seeds or judge than the lock's, and fits the rules to the grid.
func (c *Check) Standard() (err error) {
	t := &c.terms
	if t.Gate == nil {
		return nil
	}
	grid := t.gridForGate()
	differences := t.Lock.Differences(grid)
	t.Nonstandard = len(differences) > 0
	decided := t.Final != nil || t.Reopened
	if t.Nonstandard && !t.Exceptions().AllowNonstandard && !decided {
		return t.nonstandard(grid, differences)
	}
	t.Rules, err = t.Lock.On(t.Gate, grid)
	if h, held := errors.AsType[*verdict.Hold](err); held {
		frozen, err := t.frozenGate()
		if err != nil {
			return err
		}
		frozen.Refit(h)
		if t.Nonstandard {
			h.Next = "undo the change to the grid; or " + h.Next
		}
	}
	if err != nil {
		return err
	}
	t.SliceTests, err = SliceTestsOf(t)
	return err
}

func (t *Terms) nonstandard(grid gates.Grid, differences []string) error {
	frozen, err := t.frozenGate()
	if err != nil {
		return err
	}
	way := frozen.WayToOtherGrid(grid.Standard.ScenesHash() != t.Lock.Standard.ScenesHash())
	if frozen.InUse() == "" {
		way = "if no run has started under the lock, " + way
	}
	return hold.Because(verdict.HeldAtMeasurement, "the run is nonstandard: since the gate was frozen, %s",
		text.List(differences, 5)).
		Next("undo the change; or, " + way +
			"; or accept the stamp nonstandard with allow_nonstandard: true in the spec")
}
