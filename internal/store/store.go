// Package store opens the runs of a workshop, each with what the ledger knows of it.
//
// Start with [View], or with [Edit] to change a run. Anyone can edit or delete
// a run's folder, so where the two differ the ledger is believed.
package store

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

const (
	// RecordFile is the name of a run's record, in its folder.
	RecordFile = "record.json"
	// JournalFile is the name of a run's journal, in its folder.
	JournalFile = "journal.jsonl"

	// CellsFile is the name of the Arrow file that has a row for each of a run's cells.
	CellsFile = "cells.arrow"
	// ScoresFile is that of the one with a row for each score.
	ScoresFile = "scores.arrow"
	// EventsFile is that of the one with a row for each event.
	EventsFile = "events.arrow"
)

const otherJournal = "its journal is not the one that the ledger recorded"

// A Run is a run's folder, which may be gone, together with its ledger. Close it.
type Run struct {
	Dir      string
	Workshop string
	Journal  *results.Journal // empty if the folder has none
	Ledger   *ledger.Ledger
	End      *ledger.End     // the journal's last ending, or nil
	OnDisk   *results.Record // nil if record.json cannot be read, and Unread says why
	Unread   error

	ledgers ledger.Cache
}

// Folder finds the folder of a run that a user named: by its path, by a file in
// it, or by its bare name.
func Folder(path string) string {
	info, err := os.Stat(path)
	switch {
	case err != nil && filepath.Base(path) == path:
		path = filepath.Join(workshop.Find(disk.Abs(".")), workshop.Runs, path)
	case err == nil && !info.IsDir() && HoldsRun(filepath.Dir(path)):
		path = filepath.Dir(path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return disk.Abs(path)
}

// HoldsRun reports whether a folder has a record or a journal.
func HoldsRun(dir string) bool {
	return disk.Exists(filepath.Join(dir, RecordFile)) || disk.Exists(filepath.Join(dir, JournalFile))
}

// View opens the run that a user named. It takes no lock and writes nothing.
// spec may be empty; if not, its workshop is searched for the ledger too.
func View(path, spec string) (*Run, error) { return openWith(readJournal, path, spec) }

// readJournal gives an empty journal for a folder that is gone, since the ledger may still know the run.
func readJournal(dir string) (*results.Journal, error) {
	if !disk.Exists(dir) {
		return &results.Journal{}, nil
	}
	return results.ReadJournal(dir)
}

// Edit is [View] for a command that changes the run. It holds the journal's lock.
func Edit(path, spec string) (*Run, error) { return openWith(results.OpenJournal, path, spec) }

func openWith(openJournal func(dir string) (*results.Journal, error), path, spec string) (*Run, error) {
	dir := Folder(path)
	journal, err := openJournal(dir)
	if err != nil {
		return nil, err
	}
	r := readFolder(dir)
	r.Journal = journal
	if err := r.findLedger(journal.ID(), spec); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// readFolder returns a run that has neither its journal nor its ledger yet.
func readFolder(dir string) *Run {
	r := &Run{Dir: dir, ledgers: ledger.Cache{}}
	r.OnDisk, r.Unread = results.ReadRecord(dir)
	if r.Unread != nil {
		r.OnDisk = nil
	}
	return r
}

// Close releases the run's folder.
func (r *Run) Close() error { return r.Journal.Close() }

// Played refuses a folder that has no journal, or no finished cell.
func (r *Run) Played() error {
	if r.Journal.Header != nil {
		return nil
	}
	return cmp.Or[error](r.Unread, fault.At(text.Path(r.Dir), "has no journal with a finished cell").
		Hint("give a run that played; if its journal was deleted, masterwork log still shows how it ended"))
}

// Record is the ledger's, if the journal still begins as that saw it. A run
// that no ledger has, as rescore makes, is taken at its word.
func (r *Run) Record() (*results.Record, error) {
	if r.End == nil {
		return r.OnDisk, r.Unread
	}
	if !r.Journal.Extends(r.End.Mark) {
		return nil, fault.At(text.Path(r.Dir), otherJournal).
			Hint("%s says what was altered", text.Command("verify", text.Path(r.Dir)))
	}
	return r.End.Record, nil
}

// Verdict returns the ending that decided the run, even if its folder is gone.
// It is nil for a run that has a record and no verdict in the ledger.
func (r *Run) Verdict() (*ledger.End, error) {
	end := r.Ledger.Verdict(r.idIn(r.Ledger, r.Journal.ID()), r.Journal.ID())
	if end == nil {
		return nil, r.Unread
	}
	// While one candidate is carried on, the journal grows, and the verdicts of the others stand.
	isCarriedOn := len(ledger.UnderWay(r.Ledger, end.Journal)) > 0 && r.Journal.Extends(end.Mark)
	if r.Journal.Header != nil && !isCarriedOn && !r.Journal.Matches(end.Mark) {
		return nil, fault.At(text.Path(r.Dir), otherJournal).Hint("restore the journal, or move the folder away")
	}
	return end, nil
}

// Amend follows an ending with a new record of the same cells, and rewrites the
// run's files if it still has them. The run must come from [Edit].
func (r *Run) Amend(end *ledger.End, record *results.Record) error {
	if _, err := r.Ledger.AddEnd(end.Journal, end.Mark, record); err != nil {
		return err
	}
	if r.Journal.Header == nil {
		return nil
	}
	if r.OnDisk != nil {
		copyLocation(record, r.OnDisk)
	}
	return results.Write(r.Dir, r.Journal, record)
}

// copyLocation copies the fields that say where a folder lies, which may change without harm.
func copyLocation(to, from *results.Record) {
	to.Dir = from.Dir
	to.Workshop = from.Workshop
	to.Ledger = from.Ledger
}

// Spec is the path of a record's spec, unless a user named another.
func (r *Run) Spec(record *results.Record, named string) (string, error) {
	path := join(r.Workshop, record.Spec)
	switch {
	case named != "":
		return named, nil
	case record.Spec == "":
		return "", fault.At(text.Path(r.Dir), "was made without a spec").Hint("name one with --spec")
	case !disk.Exists(path):
		return "", fault.At(text.Path(path), "the run's spec is gone").
			Hint("restore it, or say where it is now with --spec")
	}
	return path, nil
}

// Ledgers are the run's, and the workshop's too if the run was a rehearsal.
func (r *Run) Ledgers() []*ledger.Ledger {
	own, err := r.ledgers.Read(filepath.Join(r.Workshop, workshop.Ledger))
	if err != nil || own.Dir == r.Ledger.Dir {
		return []*ledger.Ledger{r.Ledger}
	}
	return []*ledger.Ledger{r.Ledger, own}
}

// Labelling reports whether labels were added since the run was last held.
func (r *Run) Labelling() bool {
	if r.End == nil {
		return false
	}
	// A label that was taken back leaves the counts as they were, and a tentative one's effect must not be shown.
	if _, given := results.Tentative(r.Journal, r.End.Mark); given {
		return r.Journal.Extends(r.End.Mark)
	}
	if !r.End.Record.Verdict.Held() || r.End.Record.Judge == nil {
		return false
	}
	then, now := r.End.Record.Judge, r.Journal.Judging("")
	added := now.Labels+now.Replaced > then.Labels+then.Replaced
	// A record does not count an audit's labels. While the run waits for those, nothing else is added to it.
	waits := r.End.Record.Verdict == verdict.HeldForLabelling && r.Journal.Audit.Given > 0
	added = added || waits && !r.Journal.Matches(r.End.Mark)
	return added && r.Journal.Extends(r.End.Mark)
}

// Unsettled refuses such a run.
func (r *Run) Unsettled() error {
	return fault.At(text.Path(r.Dir), "has labels that its scores do not show yet").
		Hint("first repeat the command that was held")
}
