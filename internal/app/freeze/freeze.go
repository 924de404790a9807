// Package freeze writes a gate's lock.
package freeze

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Frozen is a gate with its lock on disk.
type Frozen struct {
	Gate    *specs.Gate
	Lock    *gates.Lock
	Already bool // the lock was there, and is untouched
	Next    string
	Notes   []string
}

// Freeze locks the gate of the spec at path. A refusal is a [verdict.Hold].
func Freeze(path, out string) (*Frozen, error) {
	p, err := plan.LoadToFreeze(path, out)
	if err != nil {
		return nil, err
	}
	f := &Frozen{Notes: p.Notes, Next: "commit the lock, then " + text.Command("run", path)}
	if p.Spec.Improve != nil && len(p.Candidates()) == 0 {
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
	grid, err := p.Grid(f.Gate.Unit, "")
	if err := errors.Join(p.Measurable(f.Gate), err); err != nil {
		return nil, err
	}
	if err := f.writeLock(p, grid); err != nil {
		return nil, err
	}
	judged := func(r gates.Rule) bool { return r.Measure != nil && r.Measure.Axis.Kind == cell.Judged }
	if p.PlainlySelfJudged() && !p.Spec.Exceptions.AllowSelfJudged && slices.ContainsFunc(f.Lock.Rules, judged) {
		f.Notes = append(f.Notes, "a run will be held: a rule rests on scores that an arm's own model judges")
		f.Next = "name another judge, then " + text.Command("freeze", path)
	}
	if f.Gate.Standing {
		return f, nil
	}
	return f, f.foresee(p, grid)
}

// writeLock leaves alone a lock that is already the right one.
func (f *Frozen) writeLock(p *plan.Plan, grid plan.Grid) error {
	path := gates.LockPath(f.Gate.Path)
	old, _ := gates.ReadLock(path) // Replaceable deals with one that cannot be read
	lock, refused := gates.Freeze(f.Gate, p.ForGate(f.Gate, grid))
	if refused == nil && old != nil && old.ID == lock.ID {
		f.Lock = old
		f.Already = true
		return nil
	}
	// It is no use to mend a gate whose lock cannot be replaced, so that is said first.
	if err := cmp.Or(Replaceable(p, f.Gate), refused); err != nil {
		return err
	}
	f.Lock = lock
	return disk.WriteJSON(path, lock)
}

// Replaceable holds a gate whose lock a run has started under.
func Replaceable(p *plan.Plan, gate *specs.Gate) error {
	path := gates.LockPath(gate.Path)
	if !disk.Exists(path) {
		return nil
	}
	old, _ := gates.ReadLock(path)
	underLock := func(s *ledger.Start) bool {
		if old == nil {
			// An edited lock is known by its gate's path.
			return s.Gate == disk.Rel(p.Workshop, gate.Path)
		}
		return s.Lock == old.ID
	}
	// A rehearsal may not replace a lock that a real run has used.
	for _, dir := range slices.Compact([]string{filepath.Join(p.Workshop, workshop.Ledger), p.Ledger}) {
		l, err := ledger.Read(dir)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(l.Starts, underLock); i >= 0 {
			return hold.Because(verdict.HeldAtGate, "%s cannot be replaced: the run %s has started under it",
				text.Path(path), l.Starts[i].Run).
				Next(wayPastUsedLock(p, gate, l))
		}
	}
	return nil
}

func wayPastUsedLock(p *plan.Plan, gate *specs.Gate, l *ledger.Ledger) string {
	way := "restore what changed. For other rules or another grid, " +
		"copy the gate to a new file, point the spec at it and at fresh cases, and freeze that"
	if gate.Standing {
		way = "cases that were only added need no new lock. For any other change, " +
			"copy the gate to a new file, point the spec at it, and freeze that"
	}
	if filepath.Dir(l.Dir) == p.Runs {
		way += ". That run was a rehearsal, so deleting " + text.Path(p.Runs) + " also clears the way"
	}
	return way
}

// foresee says now what would hold the run later.
func (f *Frozen) foresee(p *plan.Plan, grid plan.Grid) error {
	l, err := ledger.Read(p.Ledger)
	if err != nil {
		return err
	}
	tried, _ := l.Tried(f.Lock.ID)
	if n := grid.Count(tried); n > 0 {
		f.Notes = append(f.Notes, "a run will leave out the "+text.Count(n, "case")+" that --try has shown")
	}
	seen, runs := grid.Without(tried).Seen(l.Revealing(f.Lock.ID, p.Arms[0].Hash, p.CandidateHashes()))
	if seen > 0 && p.Spec.Exceptions.AllowSeen == "" {
		f.Next = "point the spec at fresh cases, then " + text.Command("freeze", text.Path(p.Spec.Path))
		f.Notes = append(f.Notes, fmt.Sprintf("a run will be held: %s of this grid already played in %s",
			text.Count(seen, "case"), text.List(runs, 3)))
	}
	return nil
}
