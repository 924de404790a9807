package casepage

import (
	"os"
	"path/filepath"
)

// holdsFile reports whether a run's folder itself holds a regular file, with no link on the way that leads out.
// It is for the files in its subfolders, since the catalog looks for links only at the top.
func holdsFile(dir, name string) bool {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer root.Close()
	info, err := root.Lstat(filepath.FromSlash(name))
	return err == nil && info.Mode().IsRegular()
}
