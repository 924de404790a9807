package ledger

import (
	"os"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/workshop"
)

// Folder finds the folder of a run that a user named: by its path, by a file in
// it, or by its bare name.
func Folder(path string) string {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		dir := filepath.Dir(path)
		if disk.Exists(filepath.Join(dir, "record.json")) || disk.Exists(filepath.Join(dir, "journal.jsonl")) {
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
