package catalog

import (
	"os"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// CheckJournal says what is wrong with the journal of a run that has its verdict. [Progress] does so for any other.
// Of a large one it checks only the length, since to read it would hold the page up.
func (r *Run) CheckJournal() error {
	const large = 16 << 20
	if r.Dir == "" || r.Open() || r.OwnFiles() != nil {
		return nil
	}
	path := filepath.Join(r.Dir, store.JournalFile)
	info, err := os.Stat(path)
	if err != nil {
		return fault.At(text.Path(path), "is gone, so the arms' settings and system texts cannot be shown").
			Hint("restore it from a copy; the verdict stands without it")
	}
	altered := fault.At(text.Path(path), "is not the journal that the ledger recorded").
		Hint("restore it from a copy; %s says what was altered", text.Command("verify", text.Path(r.Dir)))
	if info.Size() > large && info.Size() >= r.mark.Bytes {
		return nil
	}
	if info.Size() > large {
		return altered
	}
	journal, err := results.ReadJournal(r.Dir)
	if err != nil {
		return err
	}
	defer journal.Close()
	if r.Ledger != nil && !journal.Extends(r.mark) {
		return altered
	}
	return nil
}

// OwnFiles refuses a folder that holds a link, since that may lead out of the runs.
func (r *Run) OwnFiles() error {
	entries, _ := os.ReadDir(r.Dir) // whoever needs a file that is gone says what to do
	for _, entry := range entries {
		if !entry.IsDir() && !entry.Type().IsRegular() {
			return fault.At(text.Path(filepath.Join(r.Dir, entry.Name())),
				"is a link, and the viewer reads only a run's own files").Hint("put a copy of the file in its place")
		}
	}
	return nil
}
