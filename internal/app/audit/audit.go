// Package audit rechecks frozen gates without a spec or a model, as CI does.
package audit

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A Finding is the state of one gate.
type Finding struct {
	Path string
	// Gate and Lock are nil if they cannot be read.
	Gate  *specs.Gate
	Lock  *gates.Lock
	Spent int
	// Reserve counts the units that no run has taken, if the gate has a reserve.
	Reserve int
	Err     error // a [verdict.Hold], or why the gate cannot be read
}

// Gates checks every gate in the paths, which are gates, locks, specs or folders.
func Gates(paths []string) (findings []Finding, err error) {
	ledgers := ledger.Cache{}
	for _, path := range paths {
		files, err := find(disk.Abs(path))
		if err != nil {
			return nil, err
		}
		if len(files) == 0 {
			return nil, fault.At(path, "holds no gate").
				Hint("give a gate's file, a spec that has one, or a folder of gates")
		}
		for _, file := range files {
			if slices.ContainsFunc(findings, func(f Finding) bool { return f.Path == file }) {
				continue
			}
			f := Finding{Path: file}
			f.Err = f.check(ledgers, paths)
			findings = append(findings, f)
		}
	}
	return findings, nil
}

// Under checks every gate in a folder, which may have none. ledgers are those that were read already.
// If part of the folder cannot be read, the gates that were found by then come with the error.
func Under(dir string, ledgers ledger.Cache) (findings []Finding, err error) {
	files, err := walk(dir)
	for _, file := range files {
		f := Finding{Path: file}
		f.Err = f.check(ledgers, nil)
		findings = append(findings, f)
	}
	return findings, err
}

// check takes the paths that the user named, since one may be the gate's spec.
func (f *Finding) check(ledgers ledger.Cache, named []string) error {
	lockPath := gates.LockPath(f.Path)
	if f.Path == lockPath {
		return hold.Because(verdict.HeldAtGate, "%s has no gate beside it", text.Path(f.Path)).
			Next("restore the gate from git")
	}
	gate, err := specs.LoadGate(f.Path)
	if err != nil {
		return err
	}
	f.Gate = gate
	if !disk.Exists(lockPath) {
		return notFrozen(gate, specOf(f.Path, named))
	}
	shop := workshop.Find(filepath.Dir(f.Path))
	l, err := ledgers.Read(filepath.Join(shop, workshop.Ledger))
	if err != nil {
		return err
	}
	f.Lock, err = gates.ReadLock(lockPath)
	if err == nil {
		f.Spent, _ = l.Spent(f.Lock.ID, "")
		f.Reserve = ledger.Reserve(l, f.Lock.ID, f.Lock.Units, f.Lock.Reserve)
		err = gates.Check(gate, f.Lock)
	}
	if h, held := errors.AsType[*verdict.Hold](err); held {
		rehearsals := filepath.Join(shop, workshop.Runs, workshop.Ledger)
		frozen, err := store.FindFrozenWith(ledgers, gate, specOf(f.Path, named), shop, rehearsals)
		if err != nil {
			return err
		}
		h.Next = frozen.WayToOtherRules()
	}
	if err != nil {
		return err
	}
	if err := ledgers.Stray(shop, filepath.Dir(f.Path)); err != nil {
		return err
	}
	return recount(l, f.Lock)
}

func notFrozen(gate *specs.Gate, spec string) error {
	way := "name it in a spec, and freeze that"
	if spec != "" {
		way = hold.Freeze(spec, gate.Pilot.Path != "" && !disk.Exists(gate.Pilot.Path))
	}
	return hold.Because(verdict.HeldAtGate, "%s is not frozen", text.Path(gate.Path)).
		Next("restore its lock from git; or, if it never had one, " + way)
}

// recount holds a lock with acceptances that are not upheld, until a person has given those candidates up.
// The ledger keeps them for good, so nothing else could end the hold.
func recount(l *ledger.Ledger, lock *gates.Lock) error {
	var all *verdict.Hold
	var reasons, commands []string
	for _, record := range decided(l, lock) {
		for _, row := range record.Rules {
			h, held := errors.AsType[*verdict.Hold](store.Upheld(l, record, row.Arm))
			if held && !slices.Contains(reasons, h.Reason) && !store.GivenUp(l, record, row.Arm) {
				all = h
				reasons = append(reasons, h.Reason)
				commands = append(commands, store.DecideCommand(l, record, row.Arm, store.Retire))
			}
		}
	}
	if all == nil {
		return nil
	}
	all.Reason = strings.Join(reasons, "\n")
	all.Next += "\nthis check passes once a person has recorded that the gate is given up:\n" +
		strings.Join(commands, "\n")
	return all
}

// decided returns the latest record of each run that reached a verdict under a lock.
func decided(l *ledger.Ledger, lock *gates.Lock) (records []*results.Record) {
	for _, s := range l.Under(lock.ID) {
		e := l.LastEnd(s.Journal)
		if e != nil && !e.Record.Verdict.Held() {
			records = append(records, e.Record)
		}
	}
	return records
}
