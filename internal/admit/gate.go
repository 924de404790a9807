package admit

import (
	"errors"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

func (t *Terms) freezeCommand() string { return text.Command("freeze", text.Path(t.Plan.Spec.Path)) }

func (t *Terms) gridForGate() gates.Grid { return t.Plan.ForGate(t.Gate, t.Grid) }

// Frozen holds a gate that has no lock, or that has changed since it was frozen.
func (c *Check) Frozen() error {
	t := &c.terms
	switch {
	case t.Gate == nil:
		return nil
	case c.lockErr != nil:
		return c.lockErr
	case t.Lock != nil:
		return c.gateMatchesLock()
	}
	// If freezing would be refused, that is the more useful thing to hear.
	if _, err := gates.Freeze(t.Gate, t.gridForGate()); err != nil {
		return err
	}
	return hold.Because(verdict.HeldAtGate, "%s is not frozen", text.Path(t.Gate.Path)).Next(t.freezeCommand())
}

// gateMatchesLock offers to freeze again only while that is open, which the ledger knows and the gate does not.
func (c *Check) gateMatchesLock() error {
	t := &c.terms
	err := gates.Check(t.Gate, t.Lock)
	h, held := errors.AsType[*verdict.Hold](err)
	if !held || !strings.HasSuffix(h.Next, "freeze SPEC") {
		return err
	}
	h.Next = "restore it; or freeze it again: " + t.freezeCommand()
	if started := c.ledger.Under(t.Lock.ID); len(started) > 0 {
		h.Next = "restore it, since " + started[0].Run + " has started under its lock; other rules need a new gate file"
	}
	return err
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
		return hold.Because(verdict.HeldAtMeasurement, "the run is nonstandard: since the gate was frozen, %s",
			text.List(differences, 5)).
			Next("undo the change; or, if no run has started under the lock, " + t.freezeCommand() +
				"; or accept the stamp nonstandard with allow_nonstandard: true in the spec")
	}
	t.Rules, err = t.Lock.On(t.Gate, grid)
	return err
}
