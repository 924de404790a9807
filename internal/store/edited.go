package store

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/results"
)

// EditedFields names the fields in which record.json differs from the ledger.
func (r *Run) EditedFields() (fields []string) {
	if r.OnDisk == nil {
		return nil
	}
	record := r.inLedger(r.Journal.ID())
	if record == nil {
		return nil
	}
	for _, d := range differences(r.OnDisk, record) {
		fields = append(fields, d.Field)
	}
	return fields
}

// differences puts a record's own fields first, since every row repeats the run's verdict and stamps.
func differences(onDisk, inLedger *results.Record) []differ.Difference {
	all := differ.Values(onDisk, inLedger)
	depth := func(d differ.Difference) int { return strings.Count(d.Field, ".") }
	slices.SortStableFunc(all, func(a, b differ.Difference) int { return depth(a) - depth(b) })
	return all
}

// inLedger returns what record.json should hold, or nil if it never reached the ledger.
func (r *Run) inLedger(journal string) *results.Record {
	end := r.End
	if journal == "" {
		end = r.endWithoutJournal()
	}
	if end == nil {
		return nil
	}
	record := *end.Record
	copyLocation(&record, r.OnDisk)
	return &record
}

// endWithoutJournal returns the ending that record.json should match, or nil if it never reached the ledger.
func (r *Run) endWithoutJournal() *ledger.End {
	id := r.idIn(r.Ledger, "")
	var latest *ledger.End
	for _, e := range r.Ledger.Ends {
		if idOf(e.Record.Run) != id {
			continue
		}
		latest = r.Ledger.LastEnd(e.Journal)
		// Two branches may have played the same run, and the date says which one this is.
		if e.Record.Date.Equal(r.OnDisk.Date) {
			return latest
		}
	}
	// A hold does not reach the ledger if it came before the first cell, or after the verdict.
	neverEntered := r.OnDisk.Cells.Done == 0 || filepath.Base(r.Dir) == heldFolder
	if r.OnDisk.Verdict.Held() && neverEntered {
		return nil
	}
	if decided := r.Ledger.Verdict(id, ""); decided != nil {
		return decided
	}
	return latest
}
