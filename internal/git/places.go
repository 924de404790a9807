package git

import (
	"os"
	"path/filepath"
	"strings"
)

// Dir returns the folder in which git keeps a work tree's HEAD. It need not exist.
func Dir(tree string) string {
	dir := filepath.Join(tree, ".git")
	// It is a file in a submodule, and in a work tree that was added.
	if named := pathsIn(dir, tree); len(named) > 0 {
		return named[0]
	}
	return dir
}

// Elsewhere returns where else a work tree's files can be read: the folders that hold its history,
// and the repository's other work trees. It runs no git, which may be absent.
func Elsewhere(tree string) (stores, trees []string) {
	common := Dir(tree)
	if named := pathsIn(filepath.Join(common, "commondir"), common); len(named) > 0 {
		common = named[0]
	}
	objects := filepath.Join(common, "objects")
	stores = append(pathsIn(filepath.Join(objects, "info", "alternates"), objects), common)

	marks := []string{common}
	added, _ := os.ReadDir(filepath.Join(common, "worktrees")) // most repositories have none
	for _, entry := range added {
		dir := filepath.Join(common, "worktrees", entry.Name())
		marks = append(marks, pathsIn(filepath.Join(dir, "gitdir"), dir)...)
	}
	for _, mark := range marks {
		if other := filepath.Dir(mark); filepath.Base(mark) == ".git" && !isSame(other, tree) {
			trees = append(trees, other)
		}
	}
	return stores, trees
}

// pathsIn reads one of git's files that has a path on each line. A relative one starts from base.
func pathsIn(file, base string) (paths []string) {
	content, _ := os.ReadFile(file) // without the file there are none
	for line := range strings.Lines(string(content)) {
		path := strings.TrimPrefix(strings.TrimSpace(line), "gitdir: ")
		switch {
		case path == "" || path[0] == '#':
		case filepath.IsAbs(path):
			paths = append(paths, filepath.Clean(path))
		default:
			paths = append(paths, filepath.Join(base, path))
		}
	}
	return paths
}

func isSame(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
