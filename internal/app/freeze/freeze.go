// Package freeze writes a gate's lock.
package freeze

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// Frozen is a gate with its lock on disk.
type Frozen struct {
	Gate    *specs.Gate
	Lock    *gates.Lock
	Already bool // the lock was there, and is untouched
	// Amendment is the record of why the lock was replaced, if a person gave one.
	Amendment *ledger.Amendment
	// Expected is nil if there is nothing to say of the calls.
	Expected *Expectation
	// Reserve counts the units that no run has taken, under a gate that has a reserve.
	Reserve int
	Next    string
	Notes   []string
}

// Freeze locks the gate of the spec at path. A refusal is a [verdict.Hold].
func Freeze(ctx context.Context, path, out string) (*Frozen, error) {
	return freezeWith(ctx, (*Frozen).writeLock, path, out)
}

func freezeWith(
	ctx context.Context, writeLock func(*Frozen, *plan.Plan, plan.Grid) error, path, out string,
) (*Frozen, error) {
	p, err := plan.LoadToFreeze(path, out)
	if err == nil {
		err = plan.ListTools(ctx, p)
	}
	if err != nil {
		return nil, err
	}
	if err := scene.FirstUnfit(p.Scenes); err != nil {
		return nil, err
	}
	f := &Frozen{Notes: p.Notes, Next: "commit the lock, then " + text.Command("run", path)}
	if plan.Searches(p) && len(p.Candidates()) == 0 {
		f.Next = "commit the lock, then " + text.Command("improve", path)
	}
	f.Gate, err = p.Gate()
	if err != nil {
		return nil, err
	}
	if f.Gate == nil {
		return nil, fault.At(text.Path(p.Spec.Path), "has no gate to freeze").
			Hint(`add gate: "FILE.cue"; %s prints one to paste`, text.Command("band", text.Path(p.Spec.Path)))
	}
	grid, err := p.Grid(f.Gate.Unit, p.Standard().Order(f.Gate))
	if err := errors.Join(p.Measurable(f.Gate), err); err != nil {
		return nil, err
	}
	if err := plan.VetSlices(p, f.Gate, func(note string) { f.Notes = append(f.Notes, note) }); err != nil {
		return nil, err
	}
	if err := foreseeSlices(f, p, grid); err != nil {
		return nil, err
	}
	foreseeTurns(f, p)
	if err := writeLock(f, p, grid); err != nil {
		return nil, err
	}
	judged := func(r gates.Rule) bool { return r.Measure != nil && r.Measure.Axis.Kind == cell.Judged }
	likeness := p.PlainLikeness()
	if likeness != "" && !p.Spec.Exceptions.AllowSelfJudged && slices.ContainsFunc(f.Lock.Rules, judged) {
		f.Notes = append(f.Notes, "a run will be held: a rule depends on scores that an arm's own model judges ("+
			likeness+")")
		f.Next = "name another judge, then " + text.Command("freeze", path)
	}
	f.Expected, err = expect(f, p, grid)
	if err != nil || f.Gate.Standing {
		return f, err
	}
	return f, f.foresee(p, grid)
}

// writeLock leaves alone a lock that is already the right one.
func (f *Frozen) writeLock(p *plan.Plan, grid plan.Grid) error {
	path := gates.LockPath(f.Gate.Path)
	forGate := p.ForGate(f.Gate, grid)
	lock, refused := gates.Freeze(f.Gate, forGate)
	if disk.Exists(path) {
		old, err := findFrozen(p, f.Gate)
		if err != nil {
			return err
		}
		sameLock := refused == nil && old.Lock != nil && old.Lock.ID == lock.ID
		if sameLock || old.InUse() != "" && needsNoAmendment(old, forGate) {
			f.Lock = old.Lock
			f.Already = true
			return nil
		}
		// It is no use to mend a gate whose lock cannot be replaced, so that is said first.
		if err := old.Replaceable(); err != nil {
			return err
		}
		if old.Committed {
			f.Notes = append(f.Notes, "the old lock is committed, so masterwork gate --base fails "+
				"against any revision that has it; if it was merged, restore it and freeze a copy of the gate")
		}
	}
	if refused != nil {
		return refused
	}
	f.Lock = lock
	return disk.WriteJSON(path, lock)
}

func findFrozen(p *plan.Plan, gate *specs.Gate) (*store.FrozenGate, error) {
	return store.FindFrozen(gate, p.Spec.Path, p.Workshop, p.Ledger)
}

// Replaceable holds a gate whose lock is in use.
func Replaceable(p *plan.Plan, gate *specs.Gate) error {
	if !disk.Exists(gates.LockPath(gate.Path)) {
		return nil
	}
	frozen, err := findFrozen(p, gate)
	if err != nil {
		return err
	}
	return frozen.Replaceable()
}

// foresee says now what would hold the run later.
func (f *Frozen) foresee(p *plan.Plan, grid plan.Grid) error {
	l, err := ledger.Read(p.Ledger)
	if err != nil {
		return err
	}
	tried, _ := l.Tried(f.Lock.ID)
	if f.Lock.Units > 0 {
		foreseeReserve(f, p, l, grid.Without(tried))
	}
	if n := grid.Count(tried); n > 0 {
		f.Notes = append(f.Notes, "a run will leave out the "+text.Count(n, "case")+" that --try has shown")
	}
	seen, runs := grid.Without(tried).Seen(l.Revealing(f.Lock.ID, p.Arms[0].Hash, p.CandidateHashes()))
	if seen > 0 && p.Spec.Exceptions.AllowSeen == "" {
		frozen, err := findFrozen(p, f.Gate)
		if err != nil {
			return err
		}
		f.Next = frozen.WayToOtherGrid(true)
		if frozen.InUse() == "" {
			f.Next = "point the spec at fresh cases, then " + f.Next
		}
		f.Notes = append(f.Notes, fmt.Sprintf("a run will be held: %s of this grid already played in %s",
			text.Count(seen, "case"), text.List(runs, 3)))
	}
	return foreseeDistilled(f, p, l, grid.Without(tried))
}
