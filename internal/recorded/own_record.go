package recorded

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// ownRecord takes what only a record says. It returns the record that is believed, or nil if that is another run's.
func ownRecord(r *reading, onDisk *results.Record, scores *ownScores, arm string) *results.Record {
	dir := filepath.Dir(r.path)
	rec, journal := checkRecord(r, dir, onDisk, scores.run)
	if rec.Run != scores.run {
		return nil
	}
	r.Test = rec.Hashes["scenes"]
	r.Model = strings.Join(rec.Served[arm], ", ")
	for _, axis := range rec.Axes {
		if rec.Spec == "" && axis.Better == "higher" { // compare only assumed it
			axis.Better = ""
		}
		if axis.Pass.Tries() > 0 {
			r.note("%s is read cell by cell, without the pass that its run gave it", axis.Name)
			axis.Pass = verdict.Pass{}
		}
		r.axes[axis.Name] = axis
	}
	// The stamps are in a recorded arm's hash. The record has every arm's, however its scores.arrow was written.
	ownStamps(r, stamp.OnAxis(scores.kind, rec.Stamps))
	played := rec.Cells.Done + rec.Cells.Failed
	if rec.Verdict.Held() && played < rec.Cells.Planned {
		r.cutShort(played, rec.Cells.Planned)
	}
	started, inputs := ownStart(filepath.Join(dir, filepath.FromSlash(onDisk.Ledger)), journal)
	r.Inputs = inputs
	if rec.Reused != nil && rec.Reused.Oldest.Before(started) {
		// Its stored plays were known before it began.
		started = rec.Reused.Oldest
	}
	// A run of recorded arms began later than its results did.
	if !stamp.Has(rec.Stamps, stamp.Recorded) {
		r.Started = started
	}
	return rec
}

// checkRecord returns the ledger's record of the named run, since anyone can edit
// the one on disk, and the id of its journal. A run that no ledger has is taken at its word.
func checkRecord(r *reading, dir string, onDisk *results.Record, run string) (rec *results.Record, journal string) {
	summary, err := store.Summarize(dir)
	if err != nil {
		r.note("its record could not be checked against the ledger: %s", text.Head(err.Error(), 200))
		return onDisk, ""
	}
	if summary.Record.Run != run {
		return onDisk, summary.Header.ID
	}
	var fields []string
	for _, d := range summary.Differences {
		fields = append(fields, d.Field)
	}
	if len(fields) > 0 {
		r.note("%s differs from the ledger in %s, and the ledger is believed", recordFile, text.List(fields, 5))
	}
	return summary.Record, summary.Header.ID
}

// ownStart is when a ledger first heard of a journal, and what that played.
// Both are zero for a run that was moved away from its ledger.
// No other ledger is tried: the start is in a recorded arm's hash, which must not depend on the working folder.
func ownStart(ledgerDir, journal string) (time.Time, ledger.Inputs) {
	book, err := ledger.Read(ledgerDir)
	if err != nil {
		return time.Time{}, nil
	}
	own := book.StartOf(journal)
	if own == nil {
		return time.Time{}, nil
	}
	own = ledger.Extended(book, own)
	// Its results date from the first time that a candidate played these cases, or a rerun would make them new.
	for _, s := range book.Starts {
		if s.Kind == ledger.Run && len(s.Candidates) > 0 && s.Date.Before(own.Date) && own.Inputs.HasAny(s.Inputs) {
			return s.Date, own.Inputs
		}
	}
	return own.Date, own.Inputs
}
