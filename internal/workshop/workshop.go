// Package workshop finds the folder that owns a spec's ledger and runs.
package workshop

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
)

// The folders of a workshop.
const (
	Ledger = "ledger"
	Runs   = "runs"
	Served = "served" // what lasts under serve
)

// Revisions is the folder, among the runs, that has the files of a search's revisions.
const Revisions = "revisions"

// Find returns the git work tree that holds dir; outside git, the nearest
// folder at or above it with a ledger; else dir itself.
func Find(dir string) string {
	isLedger := func(path string) bool {
		info, err := os.Stat(path)
		// The ledger under runs/ is a rehearsal's, and marks no workshop.
		return err == nil && info.IsDir() && filepath.Base(filepath.Dir(path)) != Runs
	}
	if top := climb(dir, ".git", disk.Exists); top != "" {
		return top
	}
	if top := climb(dir, Ledger, isLedger); top != "" {
		return top
	}
	return dir
}

// PilotEnding ends the name of a pilot's file.
const PilotEnding = ".pilot.arrow"

// PilotBeside is where masterwork band writes the pilot of a gate or a spec: terse.pilot.arrow for terse.cue.
func PilotBeside(path string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + PilotEnding
}

func climb(dir, name string, found func(string) bool) string {
	for !found(filepath.Join(dir, name)) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}
