package reuse

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
)

// triesFolder, among the runs, has a journal for each --try that paid for something.
const triesFolder = ".tries"

// NewTryFolder names the folder for one.
func NewTryFolder(runs string) string {
	return filepath.Join(runs, triesFolder, "try-"+strings.ToLower(rand.Text()[:12]))
}

// A source is a run whose plays may be reused.
type source struct {
	dir string
	index
}

// findSources reads the index of each journal that has been written to since a time.
// With save, it keeps any that it had to make.
func findSources(runs string, since time.Time, save bool) (sources []*source) {
	for _, parent := range []string{runs, filepath.Join(runs, triesFolder)} {
		folders, _ := os.ReadDir(parent) // there may be none
		for _, folder := range folders {
			dir := filepath.Join(parent, folder.Name())
			info, err := os.Stat(filepath.Join(dir, store.JournalFile))
			if err != nil || info.ModTime().Before(since) {
				continue
			}
			if x, ok := indexOf(dir, info, save); ok {
				sources = append(sources, &source{dir, x})
			}
		}
	}
	return sources
}

// indexOf is not ok for a journal that has no receipts, or that cannot be read. Its plays are then paid for again.
func indexOf(dir string, info os.FileInfo, save bool) (x index, ok bool) {
	x, ok = readIndex(dir, info)
	if ok || !store.ReadHeader(dir).Receipts {
		return x, ok
	}
	journal, err := results.ReadJournal(dir)
	if err != nil {
		return x, false
	}
	defer journal.Close()
	if journal.Header == nil {
		// It has no done cell, so none of its arms answered.
		return x, false
	}
	x, err = build(dir, journal, info)
	if err == nil && save {
		x.write(dir)
	}
	return x, err == nil
}
