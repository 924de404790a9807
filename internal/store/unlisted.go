package store

import (
	"path/filepath"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/results"
)

const (
	unlistedFile   = ".unlisted.json"
	unlistedFormat = 1
)

// Unlisted is what a run's opaque arms played on, beyond their hashes. It decides only
// whether the run is used again, and a run that has lost it under a standing gate is not.
type Unlisted struct {
	Format int `json:"format"`
	// Folders say where the arms ran.
	Folders []string `json:"folders"`
	// Files is the state of the workshop. It is kept only until the run has a verdict.
	Files disk.Snapshot `json:"files,omitempty"`
	// Outputs are the files that the run wrote and git does not track. No later change to them counts.
	Outputs []string `json:"outputs,omitempty"`
	// Tracked is the state of the files that git tracks, where versions stand in for Files.
	Tracked disk.Snapshot `json:"tracked,omitempty"`
}

// ReadUnlisted returns nil if the run in dir has none that can be read.
func ReadUnlisted(dir string) *Unlisted {
	var u Unlisted
	if disk.ReadJSON(filepath.Join(dir, unlistedFile), unlistedFormat, &u) != nil {
		return nil
	}
	return &u
}

// Write keeps it with the run in dir.
func (u Unlisted) Write(dir string) error {
	u.Format = unlistedFormat
	return disk.WriteJSON(filepath.Join(dir, unlistedFile), u)
}

// HasResults reports whether the folder of a run holds anything that its arms made, or a verdict.
func HasResults(dir string) bool {
	if disk.Exists(filepath.Join(dir, JournalFile)) || disk.Exists(filepath.Join(dir, "produced")) {
		return true
	}
	record, err := results.ReadRecord(dir)
	return err == nil && !record.Verdict.Held()
}
