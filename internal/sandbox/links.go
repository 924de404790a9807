package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CutLinks removes each link in a workdir that could lead to one of the program's own files.
// Otherwise an arm could pass a check by linking its output to the file that the check compares it with.
func (b *Box) CutLinks(workdir string) error {
	v, err := b.view()
	if err != nil {
		return err
	}
	root := follow(workdir).end
	links, err := linksIn(root)
	if err != nil {
		return err
	}
	// Each is judged before any is removed, since one may lead through another.
	links = slices.DeleteFunc(links, func(path string) bool { return b.harmless(v, follow(path), root) })
	for _, path := range links {
		if err := errors.Join(permit(filepath.Dir(path), 0o700), os.Remove(path)); err != nil {
			return err
		}
	}
	return nil
}

// linksIn opens any folder that the arm has closed. That could hide a link, or leave the arm without a score.
func linksIn(root string) (links []string, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return permit(path, 0o500)
		case entry.Type() == fs.ModeSymlink:
			links = append(links, path)
		}
		return nil
	})
	return links, err
}

// permit adds the permissions that a folder lacks.
func permit(folder string, needed fs.FileMode) error {
	info, err := os.Lstat(folder)
	if err != nil || info.Mode()&needed == needed {
		return err
	}
	return os.Chmod(folder, info.Mode()|needed)
}

// harmless reports whether a link is sure to lead to the same place inside, and that is none of the program's own.
func (b *Box) harmless(v *view, w way, workdir string) bool {
	isUnsure := func(l link) bool {
		return holds("/proc", l.path) || holds("/dev", l.path) || holds(workdir, l.path) && turnsBack(l.target)
	}
	switch {
	case slices.ContainsFunc(w.links, isUnsure):
		return false
	case !w.exists:
		return holds(workdir, w.stop)
	case holds(workdir, w.end) || w.end == os.DevNull:
		return true
	}
	program := b.policy.Program
	meets := func(path string) bool {
		own := follow(path).end
		return (holds(own, w.end) || holds(w.end, own)) && !Installed(path, program.Dir)
	}
	isRead := slices.ContainsFunc(b.policy.Read, meets) && !Installed(w.end, program.Dir)
	return v.shows(w.end) && !isRead && !slices.ContainsFunc(program.Named(), meets)
}

// turnsBack reports whether a link's target has .. after a name.
// Where it leads then changes if the check makes or replaces what has that name.
func turnsBack(target string) bool {
	steps := strings.Split(target, "/")
	first := slices.IndexFunc(steps, func(step string) bool { return step != "" && step != "." && step != ".." })
	return first >= 0 && slices.Contains(steps[first:], "..")
}
