package casepage

import (
	"io/fs"
	"os"
	"path/filepath"
)

// lookIn describes a path in a folder. It fails if the path, or a link on the way to it, leads out of that.
func lookIn(dir, name string) (fs.FileInfo, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.Lstat(filepath.FromSlash(name))
}

// holdsFile reports whether a folder itself holds a regular file, and not a link to one.
func holdsFile(dir, name string) bool {
	info, err := lookIn(dir, name)
	return err == nil && info.Mode().IsRegular()
}
