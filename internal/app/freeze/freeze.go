// Package freeze writes a gate's lock.
package freeze

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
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
	if f.Gate, err = p.Gate(); err != nil {
		return nil, err
	} else if f.Gate == nil {
		return nil, fault.At(text.Path(p.Spec.Path), "has no gate to freeze").
			Hint(`add gate: "FILE.cue"; %s prints one to paste`, text.Command("band", text.Path(p.Spec.Path)))
	}
	grid, err := p.Grid(f.Gate.Unit, "")
	if err = errors.Join(p.Measurable(f.Gate), err); err != nil {
		return nil, err
	}
	lockPath := gates.LockPath(f.Gate.Path)
	old, _ := gates.ReadLock(lockPath) // Replaceable deals with one that cannot be read
	f.Lock, err = gates.Freeze(f.Gate, p.ForGate(f.Gate, grid))
	if f.Already = err == nil && old != nil && old.ID == f.Lock.ID; f.Already {
		f.Lock = old
	} else if used := Replaceable(p, f.Gate); used != nil {
		return nil, used
	} else if err != nil {
		return nil, err
	} else if err := disk.WriteJSON(lockPath, f.Lock); err != nil {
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

// Replaceable holds a gate whose lock a run has started under.
func Replaceable(p *plan.Plan, gate *specs.Gate) error {
	path := gates.LockPath(gate.Path)
	if !disk.Exists(path) {
		return nil
	}
	old, _ := gates.ReadLock(path) // an edited lock is known by its gate's path
	// A rehearsal may not replace a lock that a real run has used.
	for _, dir := range []string{filepath.Join(p.Workshop, workshop.Ledger), p.Ledger} {
		l, err := ledger.Read(dir)
		if err != nil {
			return err
		}
		for _, s := range l.Starts {
			if old != nil && s.Lock == old.ID || old == nil && s.Gate == disk.Rel(p.Workshop, gate.Path) {
				h := &verdict.Hold{
					Verdict: verdict.HeldAtGate,
					Reason:  fmt.Sprintf("%s cannot be replaced: the run %s has started under it", text.Path(path), s.Run),
					Next:    "restore what changed. For other rules or another grid, copy the gate to a new file, point the spec at it and at fresh cases, and freeze that",
				}
				if gate.Standing {
					h.Next = "cases that were only added need no new lock. For any other change, copy the gate to a new file, point the spec at it, and freeze that"
				}
				if filepath.Dir(dir) == p.Runs {
					h.Next += ". That run was a rehearsal, so deleting " + text.Path(p.Runs) + " also clears the way"
				}
				return h
			}
		}
	}
	return nil
}

// foresee says now what would hold the run later.
func (f *Frozen) foresee(p *plan.Plan, grid plan.Grid) error {
	l, err := ledger.Read(p.Ledger)
	if err != nil {
		return err
	}
	tried, _ := l.Tried(f.Lock.ID)
	if n := grid.Count(tried); n > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("a run will leave out the %s that --try has shown", text.Count(n, "case")))
	}
	seen, runs := grid.Without(tried).Seen(l.Revealing(f.Lock.ID, p.Arms[0].Hash, p.CandidateHashes()))
	if seen > 0 && p.Spec.Exceptions.AllowSeen == "" {
		f.Next = "point the spec at fresh cases, then " + text.Command("freeze", text.Path(p.Spec.Path))
		f.Notes = append(f.Notes, fmt.Sprintf("a run will be held: %s of this grid already played in %s",
			text.Count(seen, "case"), text.List(runs, 3)))
	}
	return nil
}
