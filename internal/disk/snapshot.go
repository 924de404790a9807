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
			s.add(Rel(root, path), path)
		}
		return nil
	})
	return s
}

// SnapshotOf covers only these files, given by their paths from root.
func SnapshotOf(root string, names []string) Snapshot {
	s := Snapshot{}
	for _, name := range names {
		s.add(name, filepath.Join(root, name))
	}
	return s
}

func (s Snapshot) add(name, path string) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		s[name] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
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
