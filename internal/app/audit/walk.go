package audit

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/workshop"
)

// filesUnder gives the path of each file in the folders that may hold gates, and an error for a folder that
// cannot be read. root itself may be a link.
func filesUnder(root string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		// Every error goes to yield.
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
			isFolder := err == nil && d.IsDir()
			switch {
			case isFolder && name != "." && holdsNoGates(d.Name()):
				return fs.SkipDir
			case !isFolder && !yield(filepath.Join(root, name), err):
				return fs.SkipAll
			}
			return nil
		})
	}
}

func holdsNoGates(folder string) bool {
	return folder[0] == '.' || slices.Contains([]string{workshop.Runs, workshop.Ledger, "node_modules"}, folder)
}
