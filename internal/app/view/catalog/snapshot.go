package catalog

import (
	"path/filepath"

	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/store"
)

// A Snapshot is a workshop's runs at one moment.
type Snapshot struct {
	Workshop *Workshop
	// Runs has the newest first.
	Runs []*Run
	// Ledgers has the workshop's own, and then that of its rehearsals.
	Ledgers []*ledger.Ledger
}

// Find returns the run of this name, or whose folder has it, or nil.
func (s *Snapshot) Find(name string) *Run {
	for _, r := range s.Runs {
		if r.Name == name || r.Dir != "" && filepath.Base(r.Dir) == name {
			return r
		}
	}
	return nil
}

// Notes say where a run's folder does not tell the whole story.
func (s *Snapshot) Notes(r *Run) []string {
	if r.Dir == "" || r.Record == nil {
		return nil
	}
	ledgers := ledger.Cache{}
	for _, l := range s.Ledgers {
		ledgers[l.Dir] = l
	}
	if !disk.Exists(filepath.Join(r.Dir, store.RecordFile)) {
		return []string{"The run's record.json is gone, so this is the ledger's record of it."}
	}
	summary, err := store.SummarizeWith(ledgers, r.Dir)
	if err != nil {
		return []string{err.Error()}
	}
	return report.Of(summary).Notes
}
