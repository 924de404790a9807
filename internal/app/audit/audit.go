// Package audit rechecks frozen gates without a spec or a model, as CI does.
package audit

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A Finding is the state of one gate.
type Finding struct {
	Path  string
	Lock  *gates.Lock
	Spent int
	Err   error // a [verdict.Hold], or why the gate cannot be read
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
			f.Err = f.check(ledgers)
			findings = append(findings, f)
		}
	}
	return findings, nil
}

func (f *Finding) check(ledgers ledger.Cache) error {
	held := func(next, format string) error {
		return &verdict.Hold{Verdict: verdict.HeldAtGate, Reason: fmt.Sprintf(format, text.Path(f.Path)), Next: next}
	}
	lockPath := gates.LockPath(f.Path)
	if f.Path == lockPath {
		return held("restore the gate from git", "%s has no gate beside it")
	}
	gate, err := specs.LoadGate(f.Path)
	if err != nil {
		return err
	}
	if !disk.Exists(lockPath) {
		const next = "masterwork freeze SPEC, for the spec that names it; or restore its lock from git"
		return held(next, "%s is not frozen")
	}
	f.Lock, err = gates.ReadLock(lockPath)
	if err != nil {
		return err
	}
	if err := gates.Check(gate, f.Lock); err != nil {
		return err
	}
	shop := workshop.Find(filepath.Dir(f.Path))
	if err := ledgers.Stray(shop, filepath.Dir(f.Path)); err != nil {
		return err
	}
	l, err := ledgers.Read(filepath.Join(shop, workshop.Ledger))
	if err != nil {
		return err
	}
	f.Spent, _ = l.Spent(f.Lock.ID, "")
	for _, record := range l.Decided(f.Lock.ID) {
		err = errors.Join(err, store.Upheld(l, record, ""))
	}
	return err
}
