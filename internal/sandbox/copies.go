package sandbox

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
)

// showLoans lets the links work by which a ref's copy reaches today's files.
// Without them the older arm would play worse than it did, and any change would pass.
func (v *view) showLoans() {
	layers := maps.Clone(v.layers)
	for copied, tree := range v.copies {
		for path, layer := range layers {
			if layer == shown && holds(copied, path) {
				v.showLinkedFiles(path, tree)
			}
		}
		v.keepSiblings(copied)
	}
}

// showLinkedFiles shows each file of the work tree to which a shown link under root leads.
func (v *view) showLinkedFiles(root, tree string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() != fs.ModeSymlink || !v.shows(path) {
			return nil //nolint:nilerr // what cannot be read here cannot be read inside
		}
		end := follow(path).end
		if holds(tree, end) && v.copyOf(end) == "" && !isFolder(end) && !v.shows(end) {
			v.showUnasked(path)
		}
		return nil
	})
}

// keepSiblings keeps the links by which a path such as ../shared leaves a copy. They show nothing themselves.
func (v *view) keepSiblings(copied string) {
	entries, _ := os.ReadDir(filepath.Dir(copied)) // what cannot be listed has no link to keep
	for _, entry := range entries {
		way := follow(filepath.Join(filepath.Dir(copied), entry.Name()))
		if entry.Type() == fs.ModeSymlink && way.exists {
			v.keepLinks(way)
		}
	}
}

// copyOf returns the copy that holds a path, or "".
func (v *view) copyOf(path string) string {
	for copied := range v.copies {
		if holds(copied, path) {
			return copied
		}
	}
	return ""
}

// isTodays reports whether a folder above start belongs to today's work tree, while start lies in a copy of that.
func (v *view) isTodays(folder, start string) bool {
	copied, end := v.copyOf(follow(start).end), follow(folder).end
	return copied != "" && !holds(copied, end) && holds(v.copies[copied], end)
}
