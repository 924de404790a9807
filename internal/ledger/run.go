package ledger

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
)

// Folder finds the folder of a run that a user named: by its path, by a file in
// it, or by its bare name.
func Folder(path string) string {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		if dir := filepath.Dir(path); disk.Exists(filepath.Join(dir, "record.json")) || disk.Exists(filepath.Join(dir, "journal.jsonl")) {
			path = dir
		}
	} else if err != nil && filepath.Base(path) == path {
		path = filepath.Join(workshop.Find(disk.Abs(".")), workshop.Runs, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return disk.Abs(path)
}

// A Stored is a run's folder together with what the ledger knows of it. Close it.
type Stored struct {
	Dir    string
	Ledger *Ledger
	End    *End // nil if the run has no verdict

	Journal *results.Journal // empty if the folder was deleted
	onDisk  *results.Record  // nil likewise
}

// OpenRun opens the run that a user named. Its folder may be gone.
func OpenRun(path string) (s *Stored, err error) {
	s = &Stored{Dir: Folder(path)}
	name, dir := filepath.Base(s.Dir), filepath.Join(workshop.Find(filepath.Dir(s.Dir)), workshop.Ledger)
	onDisk, absent := results.ReadRecord(s.Dir)
	if absent == nil {
		s.onDisk, name, dir = onDisk, onDisk.Run, filepath.Join(s.Dir, filepath.FromSlash(onDisk.Ledger))
	}
	if s.Journal, err = results.OpenJournal(s.Dir); err != nil {
		return nil, err
	}
	if s.Ledger, err = Read(dir); err == nil {
		s.End = s.Ledger.Verdict(name[strings.LastIndex(name, "-")+1:], s.Journal.ID())
	}
	switch {
	case err != nil:
	case s.End == nil:
		err = absent
	case s.Journal.Header != nil && !s.Journal.Matches(s.End.Mark):
		err = fault.At(text.Path(s.Dir), "its journal is not the one that the ledger recorded").Hint("restore the journal, or move the folder away")
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Amend adds an ending with a new record of the same cells, and rewrites the
// run's files if it still has them.
func (s *Stored) Amend(record *results.Record) error {
	if err := s.Ledger.end(s.End.Journal, s.End.Mark, record); err != nil || s.Journal.Header == nil {
		return err
	}
	if s.onDisk != nil {
		record.Dir, record.Workshop, record.Ledger = s.onDisk.Dir, s.onDisk.Workshop, s.onDisk.Ledger
	}
	return results.Write(s.Dir, s.Journal, record)
}

// Close releases the run's folder.
func (s *Stored) Close() error { return s.Journal.Close() }
