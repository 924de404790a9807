package disk

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A Snapshot has the size and time of each file under a folder, by its path from there.
type Snapshot map[string]string

// TakeSnapshot reads no file. It passes over the files and folders that are skipped, and those that it cannot list.
func TakeSnapshot(root string, skip func(path string) bool) Snapshot {
	s := Snapshot{}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil || path == root:
		case skip(path) && entry.IsDir():
			return filepath.SkipDir
		case !skip(path):
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				s[Rel(root, path)] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
			}
		}
		return nil
	})
	return s
}

// Differences lists, in order, the files that a later snapshot has changed, lost or gained.
func (s Snapshot) Differences(later Snapshot) (names []string) {
	for name, state := range s {
		if later[name] != state {
			names = append(names, name)
		}
	}
	for name := range later {
		if s[name] == "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
