// Package history reads a workshop's ledger as what was asked and what came of
// it. It opens no run's folder, so it tells the same after runs/ is deleted.
package history

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
)

// A History is every start in a workshop, oldest first.
type History struct {
	Ledger  string // the workshop's own, which need not exist
	Entries []Entry
	// Amendments are the changes to standing gates' tests.
	Amendments []*ledger.Amendment
	// Additions are the cases that were put in gates' reserves.
	Additions []Addition
}

// Read loads the ledger of the workshop that holds path, and that of its
// rehearsals. out replaces the workshop's runs, if it is not empty.
func Read(path, out string) (*History, error) {
	ledgers := ledger.Cache{}
	top, runs, err := Locate(ledgers, path, out)
	if err != nil {
		return nil, err
	}
	h := &History{Ledger: filepath.Join(top, workshop.Ledger)}
	for _, dir := range slices.Compact([]string{h.Ledger, filepath.Join(runs, workshop.Ledger)}) {
		l, err := ledgers.Read(dir)
		if err != nil {
			return nil, err
		}
		h.Entries = append(h.Entries, entries(l, dir != h.Ledger)...)
		h.Amendments = append(h.Amendments, l.Amendments...)
		h.Additions = append(h.Additions, additions(l)...)
	}
	slices.SortStableFunc(h.Entries, func(a, b Entry) int { return a.Date.Compare(b.Date) })
	return h, nil
}

// Locate returns the workshop that holds path, and the folder of its runs. out replaces that, if it is not empty.
func Locate(ledgers ledger.Cache, path, out string) (top, runs string, err error) {
	dir := disk.Abs(path)
	info, err := os.Stat(dir)
	if err != nil {
		return "", "", fault.At(path, "no such folder").
			Hint("give a folder in the workshop, or none for this one; to pick out a run, use log --name")
	}
	if !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	top = workshop.Find(dir)
	if err := ledgers.Stray(top, dir); err != nil {
		return "", "", err
	}
	runs = filepath.Join(top, workshop.Runs)
	if out != "" {
		runs = disk.Abs(out)
		if !disk.Exists(runs) {
			return "", "", fault.At(text.Path(runs), "no such folder").
				Hint("give --runs-dir as it was given to masterwork run")
		}
	}
	return top, runs, nil
}

// entries gives each journal once. A run that began again from nothing has
// another journal and spent another attempt, so neither start hides the other.
func entries(l *ledger.Ledger, rehearsal bool) (all []Entry) {
	names := armNames(l)
	listed := map[string]bool{}
	for _, s := range l.Starts {
		if s.Journal != "" && listed[s.Journal] {
			continue
		}
		listed[s.Journal] = true
		if end := l.LastEnd(s.Journal); end != nil {
			if len(ledger.UnderWay(l, s.Journal)) > 0 {
				// A hold on the way to its next verdict must not hide the last.
				end = l.LastVerdict(s.Journal)
			}
			entry := ended(l, s.Kind, end.Record)
			entry.Extensions = extensionsOf(l, s.Journal)
			all = append(all, entry)
		} else {
			all = append(all, begun(s, names, rehearsal))
		}
	}
	// An ending whose start was never committed is still a result.
	for _, end := range l.Ends {
		if !listed[end.Journal] {
			listed[end.Journal] = true
			all = append(all, ended(l, ledger.Run, l.LastEnd(end.Journal).Record))
		}
	}
	// A search with finalists has their run to speak for it.
	for _, s := range l.Searches {
		if s == l.Searched(s.ID) && len(s.Finalists) == 0 {
			all = append(all, fruitless(s))
		}
	}
	return all
}

// armNames maps each arm's hash to the name under which it last ended a run.
func armNames(l *ledger.Ledger) map[string]string {
	names := map[string]string{}
	for _, end := range l.Ends {
		for _, arm := range armsOf(end.Record) {
			names[end.Record.Hashes[armKey+arm]] = arm
		}
	}
	return names
}
