// Package casecache opens a run's table of cases for the viewer, and keeps those that were last used.
//
// Start with [Open].
package casecache

import (
	"path/filepath"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// Cases is a run's table, with what is worked out from it only when it is first needed.
type Cases struct {
	*caselist.Table
	Fingerprints func() (*caselist.Fingerprints, error)
	// SliceColumns are those that are worth slicing by.
	SliceColumns func() ([]caselist.Column, error)

	// journal is open for as long as a table that was read from it is in use.
	journal *results.Journal
}

func newCases(t *caselist.Table, rec *results.Record) *Cases {
	var sliced []string
	if rec != nil {
		for _, slice := range rec.Slices {
			sliced = text.AppendNew(sliced, slice.Column)
		}
	}
	return &Cases{
		Table:        t,
		Fingerprints: remembered(t.Fingerprints),
		SliceColumns: remembered(func() ([]caselist.Column, error) { return t.Columns(sliced...) }),
	}
}

// remembered keeps the first success of a function. It keeps no error, as that of a read may pass.
func remembered[T any](read func() (T, error)) func() (T, error) {
	var mu sync.Mutex
	var kept *T
	return func() (T, error) {
		mu.Lock()
		defer mu.Unlock()
		if kept != nil {
			return *kept, nil
		}
		value, err := read()
		if err == nil {
			kept = &value
		}
		return value, err
	}
}

// Open reads the cases of a run. Ask first whether they may be shown, and close them after the request.
func Open(run *catalog.Run) (*Cases, error) {
	if isAheadOfFiles(run) {
		return openJournal(run)
	}
	cases, err := recent.read(run, versionOf(run))
	justEnded := time.Since(run.Date) < time.Minute && !disk.Exists(filepath.Join(run.Dir, store.RecordFile))
	if err != nil && justEnded {
		return nil, fault.New("the run has just ended, and has not yet written its files").
			Hint("load this page again; if they do not come, run the command that made the run again")
	}
	return cases, err
}

// SoFar reports whether the run may yet play more.
func (c *Cases) SoFar() bool { return c.journal != nil }

// Close has no error to give, as nothing was written.
func (c *Cases) Close() {
	if c.journal != nil {
		_ = c.journal.Close()
	}
}

// isAheadOfFiles reports whether a run has played cells that its Arrow files lack.
func isAheadOfFiles(run *catalog.Run) bool {
	if run.Record == nil {
		return true
	}
	return run.Open() && run.LastWrite.After(run.Date.Add(time.Second)) && store.ReadHeader(run.Dir).Outline != nil
}

func openJournal(run *catalog.Run) (*Cases, error) {
	journal, err := results.ReadJournal(run.Dir)
	if err != nil {
		return nil, err
	}
	table, err := caselist.FromJournal(journal)
	if err != nil {
		_ = journal.Close()
		return nil, err
	}
	cases := newCases(table, nil)
	cases.journal = journal
	return cases, nil
}
