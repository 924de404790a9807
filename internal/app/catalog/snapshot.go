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

	waiting []*Run // for labels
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
	if r.Record == nil {
		return nil
	}
	if r.Dir == "" || r.OwnFiles() != nil {
		return s.contradictions(r)
	}
	if !disk.Exists(filepath.Join(r.Dir, store.RecordFile)) {
		return append(s.contradictions(r), "The run's record.json is gone, so this is the ledger's record of it.")
	}
	summary, err := store.SummarizeWith(s.LedgerCache(), r.Dir)
	if err != nil {
		return []string{err.Error()}
	}
	return report.Of(summary).Notes
}

func (s *Snapshot) contradictions(r *Run) []string {
	if r.Ledger == nil {
		return nil
	}
	return report.Contradictions(r.Ledger, r.journal)
}

// LedgerCache has the snapshot's ledgers, for code that would otherwise read them again.
func (s *Snapshot) LedgerCache() ledger.Cache {
	ledgers := ledger.Cache{}
	for _, l := range s.Ledgers {
		ledgers[l.Dir] = l
	}
	return ledgers
}
