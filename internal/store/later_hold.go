package store

import (
	"os"
	"path/filepath"

	"github.com/masterwork/masterwork/results"
)

// heldFolder, inside a run's own, takes the record of a later try that was held before the grid.
const heldFolder = "held"

// laterHold is the record of such a try, or nil if the run in dir has none since this ending.
func laterHold(dir string, ending *results.Record) *results.Record {
	later, err := results.ReadRecord(filepath.Join(dir, heldFolder))
	if err != nil || !later.Verdict.Held() || !later.Date.After(ending.Date) {
		return nil
	}
	return later
}

// liftLaterHold is for a verdict that was repeated. That keeps its date, so the hold would still seem the later.
func liftLaterHold(dir string) {
	_ = os.RemoveAll(filepath.Join(dir, heldFolder)) // a verdict can be repeated in a folder that is read-only
}

func isLaterHold(dir string) bool {
	return filepath.Base(dir) == heldFolder && HoldsRun(filepath.Dir(dir))
}

// runOfHold leads from the folder of a later hold to its run's. It gives any other folder back.
func runOfHold(dir string) string {
	if isLaterHold(dir) {
		return filepath.Dir(dir)
	}
	return dir
}

// LastTry is the folder of the run's later hold if it has one, and else its own.
func (s *Summary) LastTry() string {
	if s.LaterHold != nil {
		return filepath.Join(s.Dir, heldFolder)
	}
	return s.Dir
}
