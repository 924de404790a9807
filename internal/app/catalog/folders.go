package catalog

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
)

// folders are those under runs/. A link is none of them, since it may lead anywhere.
type folders struct {
	store.RunFolders
	// claimed has each folder's path, and whether a ledger has its run.
	claimed map[string]bool
}

func listFolders(runs string) folders {
	f := folders{store.ListRuns(runs), map[string]bool{}}
	entries, _ := os.ReadDir(runs) // there may be no runs yet
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != workshop.Ledger {
			f.claimed[filepath.Join(runs, entry.Name())] = false
		}
	}
	return f
}

// claim returns the folder of a run that a ledger names, or "" if that is gone.
func (f folders) claim(run string) string {
	dir := f.Named(run)
	if _, exists := f.claimed[dir]; !exists {
		return ""
	}
	f.claimed[dir] = true
	return dir
}

func (f folders) unclaimed() (dirs []string) {
	for dir, claimed := range f.claimed {
		if !claimed {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return dirs
}

// runsIn gives each of a ledger's journals once.
func runsIn(l *ledger.Ledger, f folders) (runs []*Run) {
	listed := map[string]bool{"": true} // a try has no journal, and keeps nothing to look at
	add := func(name, journal, kind string) {
		if listed[journal] {
			return
		}
		listed[journal] = true
		r := &Run{Name: name, Dir: f.claim(name), Kind: kind, Ledger: l, journal: journal}
		r.readLedger()
		runs = append(runs, r)
	}
	for _, start := range l.Starts {
		add(start.Run, start.Journal, start.Kind)
	}
	// An ending whose start was never committed is still a result.
	for _, end := range l.Ends {
		add(end.Record.Run, end.Journal, ledger.Run)
	}
	return runs
}

// nameTwins tells apart the runs that were played more than once from nothing, as on two branches.
// The folder belongs to the one whose journal it has. Each other gets the start of its journal's id after its name.
func nameTwins(runs []*Run) {
	const enough = 8
	byFolder, named := map[string]int{}, map[string]int{}
	for _, r := range runs {
		byFolder[r.Dir]++
		named[r.Name]++
	}
	for _, r := range runs {
		if r.Dir != "" && byFolder[r.Dir] > 1 && store.ReadHeader(r.Dir).ID != r.journal {
			r.Dir = ""
		}
		if r.Dir == "" && named[r.Name] > 1 {
			r.Name += "~" + text.Prefix(r.journal, enough)
		}
	}
}
