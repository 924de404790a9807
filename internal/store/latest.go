package store

import (
	"path/filepath"
	"time"

	"github.com/masterwork/masterwork/internal/disk"
)

const (
	// latestFile lies in the folder of runs.
	latestFile   = ".latest.json"
	latestFormat = 1
)

// A latestMark names the run that a command last worked on. The ledger cannot: it does not hear
// of a resumed run, a repeated verdict, a hold before the first cell, a rescore or a comparison.
type latestMark struct {
	Format int       `json:"format"`
	Folder string    `json:"folder"` // its name
	Date   time.Time `json:"date"`
}

// MarkLatest makes the run in dir the one that [Latest] stands for.
func MarkLatest(dir string) {
	mark := latestMark{Format: latestFormat, Folder: filepath.Base(dir), Date: time.Now().UTC()}
	// A verdict can be repeated in a folder that is read-only.
	_ = disk.WriteJSON(filepath.Join(filepath.Dir(dir), latestFile), mark)
}

// readLatestMark returns nil if a folder of runs has none that can be read.
func readLatestMark(runs string) *latestMark {
	var mark latestMark
	if disk.ReadJSON(filepath.Join(runs, latestFile), latestFormat, &mark) != nil {
		return nil
	}
	return &mark
}
