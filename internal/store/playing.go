package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/results"
)

// A Playing is a run that a command is taking to an ending. It holds the journal's lock. Close it.
type Playing struct {
	Dir      string
	Workshop string
	Journal  *results.Journal
	// Ledger is nil for a run that keeps no entry, as rescore makes.
	Ledger *ledger.Ledger
	// Tag is at first the one that the run has. It goes into the run's start, and into each new ending.
	Tag Tag

	// newID is the id of a journal that this command began, which has no done cell yet.
	newID string
}

// Open opens the run in dir, which may be new. It creates nothing until [Playing.Begin] or [End].
// ledgerDir is empty for a run that keeps no entry.
func Open(dir, workshop, ledgerDir string) (*Playing, error) {
	// The journal is locked first, so that the ledger which is read is at least as new.
	journal, err := results.OpenJournal(dir)
	if err != nil {
		return nil, err
	}
	p := &Playing{Dir: dir, Workshop: workshop, Journal: journal}
	if ledgerDir == "" {
		return p, nil
	}
	p.Ledger, err = ledger.Read(ledgerDir)
	if err != nil {
		return nil, errors.Join(err, journal.Close())
	}
	journal.Adopt(func(id string) bool { return p.Ledger.StartOf(id) != nil })
	p.Tag = storedTag(dir, journal, p.Ledger)
	return p, nil
}

// Playing is the run, to be taken through the stages again with a spec from this workshop.
// It can be given another ending only if it came from [Edit].
func (r *Run) Playing(workshop string) *Playing {
	tag := storedTag(r.Dir, r.Journal, r.Ledger)
	return &Playing{Dir: r.Dir, Workshop: workshop, Journal: r.Journal, Ledger: r.Ledger, Tag: tag}
}

// Close releases the run's folder.
func (p *Playing) Close() {
	_ = p.Journal.Close() // every line that matters has been written and synced
}

// Started reports whether the run has a done cell.
func (p *Playing) Started() bool { return p.Journal.Header != nil }

// Begun reports whether the run has started, or this command has tried to start it.
func (p *Playing) Begun() bool { return p.Started() || p.newID != "" }

// Begin starts a new journal for a run that has not started, with room for so many cells.
func (p *Playing) Begin(header results.Header, cells int) error {
	p.newID = rand.Text()
	header.ID = p.newID
	return p.Journal.Begin(header, cells)
}

// Start tells the ledger that the run has begun to show results, unless it knows.
// That spends the attempts. entry is called only if it is needed.
func (p *Playing) Start(entry func() ledger.Start) error {
	if !p.Begun() {
		// A benchmark has shown results before there was a journal.
		p.newID = rand.Text()
	}
	id := cmp.Or(p.Journal.ID(), p.newID)
	if p.Ledger.StartOf(id) != nil {
		return nil
	}
	start := entry()
	start.Journal = id
	p.Tag.putInStart(&start)
	return p.Ledger.Start(start)
}

// End stores the record of a run's cells, and writes the run's files.
// The ledger is told first, so that no file shows a verdict which the ledger lacks.
// If cases is nil, cases.arrow is left as it is.
func End(p *Playing, record *results.Record, cases CaseRows) error {
	p.locate(record, p.Dir)
	p.Tag.putInRecord(record)
	if p.Ledger != nil && p.Started() {
		if err := p.Ledger.End(p.Journal, record); err != nil {
			return err
		}
		dropPendingTag(p.Dir)
	}
	return p.write(record, cases)
}

// Repeat writes the files of an ending that the ledger already has, if they are gone or altered.
func (p *Playing) Repeat(record *results.Record, cases CaseRows) error {
	p.locate(record, p.Dir)
	// The record is written last, so the cases beside it are those of its ending.
	onDisk, err := results.ReadRecord(p.Dir)
	if err == nil && onDisk.Date.Equal(record.Date) && HasCases(p.Dir) {
		cases = nil
	}
	liftLaterHold(p.Dir)
	return p.write(record, cases)
}

func (p *Playing) write(record *results.Record, cases CaseRows) error {
	if cases != nil {
		if err := WriteCases(p.Dir, record.Run, p.Journal, cases); err != nil {
			return err
		}
	}
	return results.Write(p.Dir, p.Journal, record)
}

// HoldEarly stores the record of a run that was held before its grid, and returns the folder that has it.
// The ledger is not told, and the files of an earlier ending are not written over.
func (p *Playing) HoldEarly(record *results.Record) (dir string, err error) {
	dir = p.Dir
	earlier, err := results.ReadRecord(dir)
	if p.Started() || err == nil && earlier.Cells.Done > 0 {
		dir = filepath.Join(dir, heldFolder)
	}
	p.locate(record, dir)
	p.Tag.putInRecord(record)
	if err := p.KeepTag(); err != nil {
		return dir, err
	}
	if err := WriteCases(dir, record.Run, nil, nil); err != nil {
		return dir, err
	}
	return dir, results.Write(dir, nil, record)
}

// locate says where a record lies, and how to get from there to its workshop and its ledger.
func (p *Playing) locate(record *results.Record, dir string) {
	record.Dir = disk.Rel(p.Workshop, dir)
	record.Workshop = disk.Rel(dir, p.Workshop)
	if p.Ledger != nil {
		record.Ledger = disk.Rel(dir, p.Ledger.Dir)
	}
}
