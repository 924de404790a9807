package recorded

import (
	"path/filepath"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
)

// ownRedraws gives the cells of one arm the redraws that they had, which only the run's journal keeps.
// Otherwise reading a run again would be a way round the charge for them.
func ownRedraws(r *reading, scores *ownScores, arm string, cells []*Cell) {
	run, err := store.View(filepath.Dir(scores.path), "")
	if err == nil {
		defer run.Close()
	}
	if err == nil && hasOwnJournal(run, scores.run) {
		for _, c := range cells {
			c.Redraws = run.Journal.Redraws.Of(cell.Key{Arm: arm, Scene: c.Scene, CaseID: c.CaseID, Seed: c.Seed})
		}
		return
	}
	r.note("it may have redrawn cells, and only its journal could say which, so a gate counts all as redrawn")
	for _, c := range cells {
		c.Redraws = []results.Redraw{{Cause: "the journal of its run is gone", Doubtful: true}}
	}
}

func hasOwnJournal(run *store.Run, name string) bool {
	record, err := run.Record()
	return err == nil && run.Journal.Header != nil && record.Run == name
}

// mayHaveRedraws spares most runs the reading of their journal. rec may be nil.
func mayHaveRedraws(rec *results.Record, scores *ownScores, arm string) bool {
	if rec != nil && rec.Counting > 0 {
		return rec.Redraws[arm].Doubtful > 0
	}
	stamps := scores.arms[arm].stamps
	return stamp.Has(stamps, stamp.Redrawn) || stamp.Has(stamps, stamp.Retried)
}
