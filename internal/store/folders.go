package store

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
)

// RunFolders finds the folders of many runs, and reads the folder that holds them once.
type RunFolders struct {
	runs string
	byID map[string]string
}

// ListRuns reads a folder of runs, which need not exist.
func ListRuns(runs string) RunFolders {
	f := RunFolders{runs: runs, byID: map[string]string{}}
	entries, _ := os.ReadDir(runs) // there may be no runs yet
	for _, entry := range entries {
		if id := idOf(entry.Name()); f.byID[id] == "" {
			f.byID[id] = entry.Name()
		}
	}
	return f
}

// Of returns the folder of the run with this id, which need not exist.
// A name is no part of a run, so a renamed spec finds the folder that it had.
func (f RunFolders) Of(name, id string) string {
	dir := filepath.Join(f.runs, name+"-"+id)
	if other := f.byID[id]; other != "" && !disk.Exists(dir) {
		return filepath.Join(f.runs, other)
	}
	return dir
}

// Named is [RunFolders.Of] for a run's whole name.
func (f RunFolders) Named(run string) string {
	id := idOf(run)
	return f.Of(strings.TrimSuffix(run, "-"+id), id)
}

// RunFolder is [RunFolders.Of] for a single run.
func RunFolder(runs, name, id string) string { return ListRuns(runs).Of(name, id) }
