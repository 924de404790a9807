package freeze

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/verdict"
)

// Amend replaces the lock of a spec's standing gate with one for today's scenes, seeds and judge.
// The ledger keeps who did so and why.
func Amend(ctx context.Context, path, out, by, reason string) (*Frozen, error) {
	a := &ledger.Amendment{By: text.Squeeze(by), Reason: text.Squeeze(reason)}
	if err := conclude.Attributed("an amendment", a.By, a.Reason); err != nil {
		return nil, err
	}
	writeLock := func(f *Frozen, p *plan.Plan, grid plan.Grid) error { return f.amend(p, grid, a) }
	return freezeWith(ctx, writeLock, path, out)
}

func (f *Frozen) amend(p *plan.Plan, grid plan.Grid, a *ledger.Amendment) error {
	path := gates.LockPath(f.Gate.Path)
	if !disk.Exists(path) {
		return fault.At(text.Path(f.Gate.Path), "has no lock to amend").
			Hint("restore its lock from git; or, if it never had one, %s", hold.Freeze(p.Spec.Path, false))
	}
	old, err := findFrozen(p, f.Gate)
	if err != nil {
		return err
	}
	f.Lock, err = amended(old, p.ForGate(f.Gate, grid))
	if err != nil {
		return err
	}
	if f.Lock.ID == old.Lock.ID {
		f.Lock = old.Lock
		f.Already = true
		f.Notes = append(f.Notes, "the lock has these scenes, seeds and judge already, so nothing was recorded")
		return nil
	}
	a.Gate = disk.Rel(p.Workshop, f.Gate.Path)
	a.From = Freezing(old.Lock)
	a.To = Freezing(f.Lock)
	a.Changes = Changes(old.Lock, f.Lock)
	// The lock is no rehearsal, even if the spec is one.
	l, err := ledger.Read(filepath.Join(p.Workshop, workshop.Ledger))
	if err != nil {
		return err
	}
	// The entry goes first, so that a crash cannot leave a new lock without its reason.
	entry, err := l.AddAmendment(p.Spec.Name, a)
	if err != nil {
		return err
	}
	f.Amendment = a
	f.Next = fmt.Sprintf("commit %s and %s with the change, then %s",
		text.Path(path), text.Path(entry), text.Command("run", text.Path(p.Spec.Path)))
	return disk.WriteJSON(path, f.Lock)
}

// amended gives the new lock, or a hold whose way on is open to this gate.
func amended(old *store.FrozenGate, grid gates.Grid) (*gates.Lock, error) {
	lock, err := gates.ReadLock(gates.LockPath(old.Gate.Path))
	if err == nil {
		err = gates.Check(old.Gate, lock)
	}
	if h, held := errors.AsType[*verdict.Hold](err); held {
		h.Next = old.WayToOtherRules()
	}
	if err != nil {
		return nil, err
	}
	next, err := lock.Amend(old.Gate, grid)
	if h, held := errors.AsType[*verdict.Hold](err); held {
		old.Refit(h)
	}
	if err != nil {
		return nil, err
	}
	if !SameRules(lock, next) {
		return nil, hold.Because(verdict.HeldAtGate,
			"an axis of %s now has another range, direction or kind, which would change what its rules ask",
			text.Path(old.Gate.Path)).
			Next("undo that change; or " + old.NewGate().Way())
	}
	return next, nil
}

// needsNoAmendment reports whether a standing gate's lock has exactly this gate and this grid.
func needsNoAmendment(g *store.FrozenGate, grid gates.Grid) bool {
	return g.Standing() && reflect.DeepEqual(g.Lock.Standard, grid.Standard) && gates.Check(g.Gate, g.Lock) == nil
}

// Freezing names a lock as an amendment does.
func Freezing(l *gates.Lock) ledger.Freezing { return ledger.Freezing{Lock: l.ID, Frozen: l.Frozen} }

// SameRules reports whether two locks are of one standing gate, and differ only as an amendment may make them.
func SameRules(old, next *gates.Lock) bool {
	rulesOf := func(l *gates.Lock) gates.Lock {
		kept := gates.Lock{
			Gate: l.Gate, Pilot: l.Pilot, Unit: l.Unit,
			Attempts: l.Attempts, Looks: l.Looks, Futility: l.Futility,
			Running: l.Running, Predict: l.Predict, Reuse: l.Reuse,
		}
		for _, r := range l.Rules {
			rule := gates.Rule{Name: r.Name, Question: r.Question, Measure: r.Measure, Where: r.Where}
			kept.Rules = append(kept.Rules, rule)
		}
		return kept
	}
	return old.Standing() && next.Standing() && reflect.DeepEqual(rulesOf(old), rulesOf(next))
}

// Changes says how one lock of a standing gate differs from an earlier one.
func Changes(old, next *gates.Lock) (changes []string) {
	for _, scene := range slices.Sorted(maps.Keys(old.Cases)) {
		if next.Standard.Scenes[scene]["cases"] == old.Standard.Scenes[scene]["cases"] || next.Cases[scene] == nil {
			continue
		}
		was, now := old.Cases[scene], next.Cases[scene]
		changes = append(changes, fmt.Sprintf("%d of %s changed or removed in the scene %s, which now has %d",
			countGone(was, now), text.Count(len(was), "case"), scene, len(now)))
	}
	// The cases have been counted, so they are given as unchanged here.
	return append(changes, old.Differences(gates.Grid{Standard: next.Standard, Cases: old.Cases})...)
}

// countGone counts the hashes that a later, sorted list lacks.
func countGone(was, now []string) (gone int) {
	for _, hash := range was {
		if _, kept := slices.BinarySearch(now, hash); !kept {
			gone++
		}
	}
	return gone
}
