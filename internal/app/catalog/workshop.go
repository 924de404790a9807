// Package catalog lists a workshop's runs, and says what the viewer or a comment may show of each.
//
// Start with [Open], and take a [Snapshot] for each request. Ask [Snapshot.Withheld] before
// reading any cell of any run. Nothing here takes a lock or writes a file.
package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/app/history"
	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
)

// A Workshop keeps what it has read for as long as the files stay as they are. It is safe for concurrent use.
type Workshop struct {
	// Dir is the workshop's folder, and Runs the one that holds its runs.
	Dir, Runs string

	mu      sync.Mutex
	ledgers []*ledger.Ledger
	records map[string]storedRecord // by folder, of the runs that no ledger has

	progress progressReader
	locks    lockReader
}

// A storedRecord is what came of reading a record.json that was last written at this time.
type storedRecord struct {
	written time.Time
	record  *results.Record
	err     error
	// These two are from its journal.
	journal  string
	compared []Compared
}

func readStoredRecord(dir string, written time.Time) storedRecord {
	header := store.ReadHeader(dir)
	stored := storedRecord{written: written, journal: header.ID, compared: comparedIn(header)}
	stored.record, stored.err = results.ReadRecord(dir)
	if stored.err == nil {
		stored.record = report.OutsideLedger(stored.record)
	}
	return stored
}

// Open finds the workshop that holds a path. out replaces its runs, if it is not empty.
func Open(path, out string) (*Workshop, error) {
	top, runs, err := history.Locate(ledger.Cache{}, path, out)
	if err != nil {
		return nil, err
	}
	w := &Workshop{Dir: top, Runs: runs}
	own := filepath.Join(top, workshop.Ledger)
	for _, dir := range slices.Compact([]string{own, filepath.Join(runs, workshop.Ledger)}) {
		w.ledgers = append(w.ledgers, &ledger.Ledger{Dir: dir})
	}
	return w, nil
}

// Now lists the runs. It reads a ledger or a record again only if that has changed.
func (w *Workshop) Now() (*Snapshot, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// A run enters the ledger after its folder appears. Read in this order, it is never taken for one that is gone.
	for i, l := range w.ledgers {
		current, err := ledger.Current(l)
		if err != nil {
			return nil, err
		}
		w.ledgers[i] = current
	}
	s := &Snapshot{Workshop: w, Ledgers: slices.Clone(w.ledgers)}
	folders := listFolders(w.Runs)
	for _, l := range s.Ledgers {
		s.Runs = append(s.Runs, runsIn(l, folders)...)
	}
	nameTwins(s.Runs)
	s.Runs = append(s.Runs, w.runsOutsideLedgers(folders.unclaimed())...)
	for _, r := range s.Runs {
		r.complete(w.Dir)
	}
	s.findSources()
	s.waiting = slices.DeleteFunc(slices.Clone(s.Runs), func(r *Run) bool { return !r.AwaitsLabels() })
	slices.SortStableFunc(s.Runs, func(a, b *Run) int { return b.Date.Compare(a.Date) })
	return s, nil
}

// runsOutsideLedgers are those that rescore and compare made, and those that have no done cell.
func (w *Workshop) runsOutsideLedgers(dirs []string) (runs []*Run) {
	kept := map[string]storedRecord{}
	for _, dir := range dirs {
		r := &Run{Name: filepath.Base(dir), Dir: dir, Kind: ledger.Run}
		r.Unread = r.OwnFiles()
		info, err := os.Stat(filepath.Join(dir, store.RecordFile))
		if err != nil || r.Unread != nil {
			if store.HoldsRun(dir) {
				runs = append(runs, r)
			}
			continue
		}
		stored := w.records[dir]
		if !stored.written.Equal(info.ModTime()) {
			stored = readStoredRecord(dir, info.ModTime())
		}
		kept[dir] = stored
		r.Date = stored.written
		r.Unread = stored.err
		r.journal = stored.journal
		r.Compared = slices.Clone(stored.compared)
		if stored.err == nil {
			r.setEnding(stored.record)
		}
		runs = append(runs, r)
	}
	w.records = kept
	return runs
}
