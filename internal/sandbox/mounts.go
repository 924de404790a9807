package sandbox

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
)

// A layout is bubblewrap's options for one call.
type layout struct {
	view *view // its own copy
	// last are the options that come after the view's.
	last []string
	// files are open for bubblewrap to copy. The caller closes them.
	files []*os.File
}

// firstLaid is the descriptor of a layout's first file. The entry's come before it.
const firstLaid = 5

func (b *Box) layout(v *view, call Call) (*layout, error) {
	own := *v
	own.layers = maps.Clone(v.layers)
	own.links = maps.Clone(v.links)
	l := &layout{view: &own}

	// What is yet to be made, as a first run's ledger is, cannot be covered. So its folder must not show new entries.
	for path, layer := range v.layers {
		if layer == covered && v.secret[path] && !disk.Exists(path) {
			l.makeWritable(filepath.Dir(path))
		}
	}

	dir := follow(call.Dir).end
	inWorkdir := call.Dir != b.policy.Program.Dir
	if inWorkdir {
		l.last = append(l.last, "--bind", cmp.Or(call.Copy, dir), dir)
	} else {
		l.makeWritable(dir)
		l.last = append(l.last, "--dir", dir)
	}
	for _, path := range call.Own {
		end := follow(path).end
		l.last = append(l.last, "--bind", end, end)
	}
	for name, source := range b.policy.Laid {
		var err error
		if inHome, found := strings.CutPrefix(name, "~/"); found {
			err = l.lay(source, filepath.Join(Home, inHome))
		} else if !inWorkdir {
			err = l.lay(source, filepath.Join(dir, name))
		}
		if err != nil {
			return l, err
		}
	}
	for name, source := range call.Folders {
		if inHome, found := strings.CutPrefix(name, "~/"); found {
			l.layFolder(source, filepath.Join(Home, inHome))
		} else {
			l.layFolder(source, v.throughLinks(filepath.Join(dir, name)))
		}
	}
	l.last = append(l.last, "--chdir", dir)
	return l, nil
}

// makeWritable turns a shown folder into a fresh one that shows each of its entries.
func (l *layout) makeWritable(folder string) {
	v := l.view
	if !v.shows(folder) {
		return
	}
	if !isFolder(folder) || follow(folder).end != folder {
		l.makeWritable(filepath.Dir(folder)) // the folder is yet to be made there
		return
	}
	v.layers[folder] = covered
	entries, _ := os.ReadDir(folder) // what cannot be listed stays empty
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if v.layers[path] == covered {
			delete(v.layers, path)
		} else if target, err := os.Readlink(path); err == nil {
			v.links[path] = target
		} else {
			v.layers[path] = shown
		}
	}
}

// lay puts a copy of a file in place of whatever the view has at target.
func (l *layout) lay(source, target string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	l.files = append(l.files, file)
	l.makeRoom(target)
	if info, err := file.Stat(); err == nil && info.Mode()&0o100 != 0 {
		l.last = append(l.last, "--perms", "0755")
	}
	l.last = append(l.last, "--file", strconv.Itoa(firstLaid+len(l.files)-1), target)
	return nil
}

// layFolder puts a folder in place of whatever the view has at target.
func (l *layout) layFolder(source, target string) {
	l.makeRoom(target)
	l.last = append(l.last, "--bind", follow(source).end, target)
}

// throughLinks follows the links above a path, if the program can follow them too and they lead to a shown folder.
// To replace such a link would take the rest of that folder from the program.
func (v *view) throughLinks(path string) string {
	way := follow(filepath.Dir(path))
	isHidden := func(l link) bool { return !v.shows(l.path) && v.links[l.path] == "" }
	if !v.shows(way.end) || slices.ContainsFunc(way.links, isHidden) {
		return path
	}
	return filepath.Join(way.end, filepath.Base(path))
}

func (l *layout) makeRoom(target string) {
	l.makeWritable(filepath.Dir(target))
	for path := range upward(target) {
		delete(l.view.links, path)
	}
	maps.DeleteFunc(l.view.layers, func(path string, _ layer) bool { return holds(target, path) })
}

// options make the root a fresh folder in memory, so /tmp and the home folder need no mount of their own.
func (l *layout) options() []string {
	v := l.view
	options := []string{"--proc", "/proc", "--dev", "/dev", "--dir", "/tmp", "--dir", Home}
	for _, path := range slices.Sorted(maps.Keys(v.layers)) {
		info, err := os.Lstat(path)
		switch {
		case err != nil:
		case v.layers[path] == shown:
			options = append(options, "--ro-bind", path, path)
		case info.IsDir():
			options = append(options, "--tmpfs", path)
		default:
			options = append(options, "--ro-bind", os.DevNull, path)
		}
	}
	for path, target := range v.links {
		if !v.shows(filepath.Dir(path)) && !holds("/proc", path) && !holds("/dev", path) && path != "/tmp" {
			options = append(options, "--symlink", target, path)
		}
	}
	return append(options, l.last...)
}

func (l *layout) close() {
	for _, file := range l.files {
		_ = file.Close() // it was only read
	}
}
