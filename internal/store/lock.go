package store

import (
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A FrozenGate is a gate with what is known of its lock's use. That settles how a change to its test is made.
type FrozenGate struct {
	Gate *specs.Gate
	// Lock is nil if it cannot be read.
	Lock *gates.Lock
	// Spec is the path of a spec that names the gate, or empty if none is known.
	Spec string
	// Run is the first that started under the lock, or empty.
	Run string
	// Committed is set when git's HEAD has a lock for this gate.
	Committed bool

	amended bool
	// rehearsals is the folder of Run, if only rehearsals have started.
	rehearsals string
}

// FindFrozen looks up the use of a gate's lock. ownLedger is the folder of the ledger that a run would go into.
func FindFrozen(gate *specs.Gate, spec, shop, ownLedger string) (*FrozenGate, error) {
	return FindFrozenWith(ledger.Cache{}, gate, spec, shop, ownLedger)
}

// FindFrozenWith is [FindFrozen] for a caller that has read some ledgers already.
func FindFrozenWith(ledgers ledger.Cache, gate *specs.Gate, spec, shop, ownLedger string) (*FrozenGate, error) {
	path := gates.LockPath(gate.Path)
	g := &FrozenGate{Gate: gate, Spec: spec}
	g.Lock, _ = gates.ReadLock(path) // an edited lock is known by its gate's path
	if head, err := git.Resolve(shop, "HEAD"); err == nil {
		_, err := head.Read(path)
		g.Committed = err == nil
	}
	underLock := func(s *ledger.Start) bool {
		if g.Lock == nil {
			return s.Gate == disk.Rel(shop, gate.Path)
		}
		return s.Lock == g.Lock.ID
	}
	madeLock := func(a *ledger.Amendment) bool { return g.Lock != nil && a.To.Lock == g.Lock.ID }
	// A rehearsal may not replace a lock that a real run has used.
	realLedger := filepath.Join(shop, workshop.Ledger)
	for _, dir := range slices.Compact([]string{realLedger, ownLedger}) {
		l, err := ledgers.Read(dir)
		if err != nil {
			return nil, err
		}
		g.amended = g.amended || slices.ContainsFunc(l.Amendments, madeLock)
		if i := slices.IndexFunc(l.Starts, underLock); i >= 0 {
			g.Run = l.Starts[i].Run
			if dir != realLedger {
				g.rehearsals = filepath.Dir(dir)
			}
			break
		}
	}
	return g, nil
}

// Standing reports whether the gate was frozen as a standing one.
func (g *FrozenGate) Standing() bool { return g.Lock != nil && g.Lock.Standing() }

// InUse says how the lock is known to be in use, or returns "" if it may simply be replaced.
// CI keeps no ledger, so a standing gate's lock is in use once it is committed.
func (g *FrozenGate) InUse() string {
	switch {
	case g.Run != "":
		return "the run " + g.Run + " has started under it"
	case g.Standing() && g.Committed:
		return "it is committed, and CI may have run under it"
	case g.amended:
		return "the ledger has its amendment"
	}
	return ""
}

// WayToOtherRules is the way on once the gate, its pilot or its lock has been edited.
func (g *FrozenGate) WayToOtherRules() string {
	if g.InUse() == "" {
		return "restore it; or freeze the gate again: " + g.freeze(g.lacksPilot())
	}
	return "restore it, since the lock is in use: " + g.InUse() +
		"\nto use other rules, first " + g.NewGate().Way() + g.orClearRehearsals()
}

// WayToOtherGrid says how to freeze changed scenes, seeds or judge. With newScenes, the pilot no longer fits them.
func (g *FrozenGate) WayToOtherGrid(newScenes bool) string {
	switch {
	case g.InUse() == "":
		return g.freeze(newScenes && g.Gate.Pilot.Path != "")
	case g.Standing():
		return "a person records why the test changes: " + hold.Amend(g.Spec) +
			"\nevery arm then gets the changed test, so that change is not itself tested. " +
			"Instructions for the agent belong in its system or user, and not in ask"
	}
	return g.NewGate().Way()
}

// Refit completes the way on of a hold that [gates.Lock.On] gave, which speaks as if the gate were not frozen.
func (g *FrozenGate) Refit(h *verdict.Hold) {
	switch {
	case g.InUse() == "":
		h.Next += "\nthen freeze the gate again: " + g.freeze(g.Gate.Pilot.Path != "")
	case g.Standing():
		h.Next += "\nthe lock is in use, so to change a rule or the pilot, first " + g.NewGate().Way()
	default:
		h.Next += "\nthe lock is in use, so make that change in a new gate: " + g.NewGate().Way()
	}
}

// Replaceable holds a lock that is in use.
func (g *FrozenGate) Replaceable() error {
	if g.InUse() == "" {
		return nil
	}
	next := "restore what changed; to use other rules or another grid, first " + g.NewGate().Way()
	if g.Standing() {
		next = "cases that were only added need no new lock\n" +
			"after another change to the scenes, seeds or judge, " + g.WayToOtherGrid(false) + "\n" +
			"to use other rules or another pilot, " + g.NewGate().Way() + "; leave this gate as it was frozen"
	}
	lock := text.Path(gates.LockPath(g.Gate.Path))
	return hold.Because(verdict.HeldAtGate, "%s cannot be replaced: %s", lock, g.InUse()).
		Next(next + g.orClearRehearsals())
}

func (g *FrozenGate) lacksPilot() bool {
	_, err := gates.Pilot(g.Gate, "")
	return err != nil
}

func (g *FrozenGate) freeze(needsPilot bool) string {
	if g.Spec == "" {
		return "name it in a spec, and freeze that"
	}
	return hold.Freeze(g.Spec, needsPilot)
}

// NewGate is the way on that is always open.
func (g *FrozenGate) NewGate() hold.NewGate {
	return hold.NewGate{Spec: g.Spec, Standing: g.Gate.Standing, Pilot: g.Gate.Pilot.Path != ""}
}

func (g *FrozenGate) orClearRehearsals() string {
	if g.rehearsals == "" || g.amended || g.Standing() && g.Committed {
		return ""
	}
	return "\nthat run was simulated, so you can also delete " + text.Path(g.rehearsals) + " and start again"
}
