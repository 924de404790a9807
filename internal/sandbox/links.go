package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// CutLinks removes each link in a workdir that could lead to one of the program's own files.
// Otherwise an arm could pass a check by linking its output to the file that the check compares it with.
func (b *Box) CutLinks(workdir string) error {
	v, err := b.view()
	if err != nil {
		return err
	}
	var own []string
	for _, path := range b.policy.Program.Named() {
		if !Installed(path, b.policy.Program.Dir) {
			own = append(own, follow(path).end)
		}
	}
	root := follow(workdir).end
	var cut []string
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type() == fs.ModeSymlink && !v.harmless(follow(path), root, own) {
			cut = append(cut, path)
		}
		return err
	})
	for _, path := range cut {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return err
}

// harmless reports whether a link is sure to lead to the same place inside, and that is none of own.
func (v *view) harmless(w way, workdir string, own []string) bool {
	if slices.ContainsFunc(w.links, func(l link) bool { return holds("/proc", l.path) || holds("/dev", l.path) }) {
		return false
	}
	if !w.exists {
		return holds(workdir, w.stop)
	}
	meets := func(path string) bool { return holds(path, w.end) || holds(w.end, path) }
	return holds(workdir, w.end) || w.end == os.DevNull || v.shows(w.end) && !slices.ContainsFunc(own, meets)
}
