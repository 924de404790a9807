// Package report puts a run before people: as a page, as Markdown and as JUnit XML.
//
// Start with [Open]. A report decides nothing and takes no lock. Every number in
// it has its stamps beside it, and whatever a user or a model wrote stays text.
package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A Run is what a report is made from.
type Run struct {
	Record *results.Record
	Dir    string
	// Notes say where the folder does not tell the whole story.
	Notes []string

	header results.Header // empty without a journal
}

// Open reads the run that a user named. If its folder is gone, the ledger's
// record stands in, and the report has no cells.
func Open(path string) (*Run, error) {
	r := &Run{Dir: ledger.Folder(path)}
	var err error
	if !disk.Exists(filepath.Join(r.Dir, "record.json")) {
		stored, err := ledger.OpenRun(path)
		if err != nil {
			return nil, err
		}
		r.Record, r.header = stored.End.Record, readHeader(r.Dir)
		r.Notes = append(r.Notes, "The run's record.json is gone, so this is the ledger's record of it.")
		return r, stored.Close()
	}
	if r.Record, err = results.ReadRecord(r.Dir); err != nil {
		return nil, err
	}
	r.header = readHeader(r.Dir)
	if err := r.consultLedger(); err != nil {
		return nil, err
	}
	if later, err := results.ReadRecord(filepath.Join(r.Dir, "held")); err == nil && later.Date.After(r.Record.Date) {
		r.Notes = append(r.Notes, fmt.Sprintf("A later try at this run was %s. Its record is in held/, inside the run's folder.", later.Verdict))
	}
	return r, nil
}

// consultLedger lets the ledger have the last word: a signature given while the
// journal is absent reaches no file of the run.
func (r *Run) consultLedger() error {
	rec := r.Record
	if rec.Verdict.Held() || rec.Ledger == "" {
		return nil
	}
	book, err := ledger.Read(filepath.Join(r.Dir, filepath.FromSlash(rec.Ledger)))
	if err != nil {
		return err
	}
	end := book.Verdict(rec.Run[strings.LastIndex(rec.Run, "-")+1:], r.header.ID)
	// Another branch may have played the same run, so only a journal proves whose ending it is.
	ours := end != nil && (end.Journal == r.header.ID || r.header.ID == "" && rec.Verdict == verdict.NeedsSignature)
	if ours && (end.Record.Verdict != rec.Verdict || len(end.Record.Signatures) != len(rec.Signatures)) {
		r.Record = end.Record
		r.Notes = append(r.Notes, "The run's record.json differs from the ledger, so this is the ledger's record of it.")
	}
	return nil
}

// readHeader reads only the first line, which no running masterwork rewrites. A
// report loses little without it, so a journal that cannot be read is no error.
func readHeader(dir string) results.Header {
	var line struct{ Header results.Header }
	f, err := os.Open(filepath.Join(dir, "journal.jsonl"))
	if err != nil {
		return results.Header{}
	}
	defer f.Close()
	if raw, err := bufio.NewReader(f).ReadBytes('\n'); err != nil || json.Unmarshal(raw, &line) != nil {
		return results.Header{}
	}
	return line.Header
}
