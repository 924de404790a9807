package store

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A Summary is how a run ended, without its cells.
type Summary struct {
	Dir    string
	Header results.Header // empty without a journal
	// Record is the ledger's. A run or a hold that no ledger has is taken at its word.
	Record *results.Record
	Ledger *ledger.Ledger
	// Gone is set when the folder has no record.json.
	Gone bool
	// Differences are where record.json parts from the ledger.
	Differences []differ.Difference
	// Unended is set when record.json has a verdict, and the ledger has only the run's start.
	Unended bool
	// Unchecked is set when record.json has a verdict that a ledger should have, and none that was found has the run.
	Unchecked bool
	// LaterHold is the record of a later try at the run, if that was held.
	LaterHold *results.Record
}

// Summarize is [View] for a reader that needs no cell. While the folder has its
// record.json, only the first line of the journal is read.
func Summarize(path string) (*Summary, error) { return SummarizeWith(ledger.Cache{}, path) }

// SummarizeWith is [Summarize] for a reader that has some ledgers already. It adds those that it reads.
func SummarizeWith(ledgers ledger.Cache, path string) (*Summary, error) {
	dir := Folder(path)
	if !disk.Exists(filepath.Join(dir, RecordFile)) {
		return summarizeGone(dir)
	}
	r := readFolder(dir)
	if r.Unread != nil {
		return nil, r.Unread
	}
	s := &Summary{Dir: dir, Header: ReadHeader(dir), Record: r.OnDisk}
	r.ledgers = ledgers
	if err := r.findLedger(s.Header.ID, ""); err != nil {
		return nil, err
	}
	s.Ledger = r.Ledger
	if record := r.inLedger(s.Header.ID); record != nil {
		s.Record = record
		s.Differences = differences(r.OnDisk, record)
	} else if !r.OnDisk.Verdict.Held() {
		s.Unended = r.isIn(r.Ledger, s.Header.ID)
		// Rescore and compare keep no entry, and their runs are all diagnostic.
		s.Unchecked = !s.Unended && r.OnDisk.Verdict != verdict.Diagnostic
	}
	s.LaterHold = laterHold(dir, s.Record)
	return s, nil
}

func summarizeGone(dir string) (*Summary, error) {
	r, err := View(dir, "")
	if err != nil {
		return nil, err
	}
	end, err := r.Verdict()
	if err := errors.Join(err, r.Close()); err != nil {
		return nil, err
	}
	if end == nil {
		return Summarize(dir) // the run has written its record.json in the meantime
	}
	return &Summary{Dir: dir, Header: ReadHeader(dir), Record: end.Record, Ledger: r.Ledger, Gone: true}, nil
}

// ReadHeader reads only the first line, which no running masterwork rewrites. A
// summary loses little without it, so a journal that cannot be read is no error.
func ReadHeader(dir string) results.Header {
	f, err := os.Open(filepath.Join(dir, JournalFile))
	if err != nil {
		return results.Header{}
	}
	defer f.Close()
	var line struct{ Header results.Header }
	raw, err := bufio.NewReader(f).ReadBytes('\n')
	if err != nil || json.Unmarshal(raw, &line) != nil {
		return results.Header{}
	}
	return line.Header
}
