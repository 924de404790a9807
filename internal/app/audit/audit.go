// Package audit rechecks frozen gates without a spec or a model, as CI does.
package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/limit"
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
	for _, path := range paths {
		files, err := find(disk.Abs(path))
		if err != nil {
			return nil, err
		} else if len(files) == 0 {
			return nil, fault.At(path, "holds no gate").Hint("give a gate's file, a spec that has one, or a folder of gates")
		}
		for _, file := range files {
			if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Path == file }) {
				f := Finding{Path: file}
				f.Err = f.check()
				findings = append(findings, f)
			}
		}
	}
	return findings, nil
}

var (
	endings    = []string{".cue", ".jsonnet", ".json", ".yaml", ".yml"}
	ruleWord   = regexp.MustCompile(`(?s)\brules["']?\s*:.*\b(axis|question)["']?\s*:`)
	armsWord   = regexp.MustCompile(`\barms["']?\s*:`)
	recordWord = regexp.MustCompile(`"stamps":`)
	lockWord   = regexp.MustCompile(`(?s)"frozen":.*"attempts":`)
)

func says(path string, words *regexp.Regexp) bool {
	content, _ := text.Read(path, limit.Spec) // what cannot be read says nothing
	return words.MatchString(content)
}

// gateOf returns the gate beside a lock, or the lock itself if that is gone.
func gateOf(lock string) string {
	var found []string
	for _, ending := range endings {
		if gate := strings.TrimSuffix(lock, ".lock") + ending; disk.Exists(gate) {
			if found = append(found, gate); says(gate, ruleWord) {
				return gate
			}
		}
	}
	return append(found, lock)[0]
}

func find(path string) (files []string, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, text.Absent(path)
	case info.IsDir():
		return walk(path)
	case filepath.Ext(path) == ".lock":
		return []string{gateOf(path)}, nil
	case says(path, armsWord) && !says(path, ruleWord):
		spec, err := specs.Load(path)
		if err != nil || spec.Gate.Path == "" {
			return nil, err
		}
		return []string{disk.Abs(spec.Gate.Path)}, nil
	}
	return []string{path}, nil
}

// walk knows a gate by its lock or by its words, so that one which no longer
// parses, or was never frozen, is still found.
func walk(root string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		path := disk.Abs(filepath.Join(root, name))
		switch {
		case err != nil:
			return err
		case d.IsDir():
			if base := d.Name(); name != "." && (base[0] == '.' || slices.Contains([]string{workshop.Runs, workshop.Ledger, "node_modules"}, base)) {
				return fs.SkipDir
			}
		case filepath.Ext(name) == ".lock" && says(path, lockWord):
			files = append(files, gateOf(path))
		case slices.Contains(endings, filepath.Ext(name)) && says(path, ruleWord) && !says(path, armsWord) && !says(path, recordWord):
			files = append(files, path)
		}
		return nil
	})
	slices.Sort(files)
	return slices.Compact(files), err
}

func (f *Finding) check() error {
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
		return held("masterwork freeze SPEC, for the spec that names it; or restore its lock from git", "%s is not frozen")
	}
	if f.Lock, err = gates.ReadLock(lockPath); err != nil {
		return err
	}
	if err := gates.Check(gate, f.Lock); err != nil {
		return err
	}
	shop := workshop.Find(filepath.Dir(f.Path))
	if err := ledger.Stray(shop, filepath.Dir(f.Path)); err != nil {
		return err
	}
	l, err := ledger.Read(filepath.Join(shop, workshop.Ledger))
	if err != nil {
		return err
	}
	f.Spent, _ = l.Spent(f.Lock.ID, "")
	for _, record := range l.Decided(f.Lock.ID) {
		err = errors.Join(err, gates.Recount(record, f.Spent))
	}
	return err
}
