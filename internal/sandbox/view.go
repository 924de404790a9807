package sandbox

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
)

// A view is what a sandbox shows of this machine. All its paths have their links followed.
type view struct {
	// layers decide what is seen: for each path, the nearest one at or above it.
	layers map[string]layer
	// links are made again where no shown folder has them, so that paths lead where they do outside.
	links map[string]string
	// env has the variables without which the program would not find its environment.
	env proc.Env

	secret, private map[string]bool
	// personal are the home folder and the temporary one. They are private, and cannot even be named.
	personal []string
	// copies are those of [Hidden].
	copies map[string]string
}

type layer int

const (
	shown   layer = iota + 1 // read-only
	covered                  // by an empty folder, or by a file that cannot be opened
)

func newView(p Policy) (*view, error) {
	v := emptyView(p.Hidden)
	v.showSystem(p.Network)
	v.keepLinks(follow(p.Program.Dir))
	v.keepLinks(follow(os.TempDir()))

	named := slices.Concat(p.Program.Named(), p.Read)
	laid := slices.DeleteFunc(slices.Sorted(maps.Values(p.Laid)), p.Hidden.isRevision)
	for _, path := range slices.Concat(named, laid) {
		if err := v.vet(path); err != nil {
			return nil, err
		}
	}
	for _, path := range named {
		v.show(path)
	}
	find := finder{view: v, program: p.Program, seen: map[string]bool{}}
	find.environments()
	for _, path := range named {
		v.search(follow(path).end, find)
	}
	v.coverSockets()
	v.cover()
	v.showLoans()
	return v, nil
}

func emptyView(hidden Hidden) *view {
	v := &view{
		layers:  map[string]layer{},
		links:   map[string]string{},
		env:     proc.Env{},
		secret:  map[string]bool{},
		private: map[string]bool{},
		copies:  map[string]string{},
	}
	for _, folder := range []string{os.Getenv("HOME"), os.TempDir(), "/tmp"} {
		if filepath.IsAbs(folder) {
			v.personal = append(v.personal, follow(folder).end)
		}
	}
	for _, folder := range slices.Concat(hidden.Private, v.personal) {
		// A service's account may have one of these for its home.
		if end := follow(folder).end; !slices.Contains([]string{"/", "/usr", "/usr/bin", "/usr/sbin", "/bin"}, end) {
			v.private[end] = true
		}
	}
	for _, path := range hidden.SecretPaths() {
		v.secret[path] = true
	}
	for copied, tree := range hidden.Copies {
		v.copies[follow(copied).end] = follow(tree).end
	}
	return v
}

// vet refuses a path that the spec names, and that a sandbox must not show.
func (v *view) vet(path string) error {
	way := follow(path)
	switch {
	case !way.exists:
		return text.Absent(path)
	case way.end == "/" || holds("/proc", way.end) || slices.Contains(v.personal, way.end):
		return fault.New("a sandbox cannot show all of %s", way.end).
			Hint("list only the files and folders that the program needs")
	case v.isSecret(way.end):
		return fault.New("a sandbox cannot show %s, which is part of the test or of its records", text.Path(path)).
			Hint("take it off the program's list; if the test and the program share a file, give each its own")
	}
	return nil
}

func (v *view) isSecret(path string) bool {
	if v.secret[path] {
		return true
	}
	for folder := range upward(path) {
		if v.private[folder] {
			return false
		}
		if v.secret[folder] {
			return true
		}
	}
	return false
}

// isPrivate reports whether a path is the user's own, and neither the system's nor a temporary one.
func (v *view) isPrivate(path string) bool {
	for folder := range upward(path) {
		if v.secret[folder] || v.private[folder] {
			return folder != "/tmp" && folder != follow(os.TempDir()).end
		}
	}
	return false
}

func (v *view) shows(path string) bool {
	for folder := range upward(path) {
		if layer := v.layers[folder]; layer != 0 {
			return layer == shown
		}
	}
	return false
}

// show passes over a path that is absent or secret.
func (v *view) show(path string) {
	way := follow(path)
	if !way.exists || way.end == "/" || v.isSecret(way.end) {
		return
	}
	v.keepLinks(way)
	v.layers[way.end] = shown
}

// showUnasked is show for a path that the spec does not name, and that so cannot open a private folder.
func (v *view) showUnasked(path string) {
	if !v.private[follow(path).end] {
		v.show(path)
	}
}

func (v *view) keepLinks(w way) {
	for _, l := range w.links {
		v.links[l.path] = l.target
	}
}

// search looks through a folder that the spec names, for what must be covered or shown along with it.
func (v *view) search(root string, find finder) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return nil //nolint:nilerr // what cannot be read here cannot be read inside
		}
		name := entry.Name()
		holdsKeys := !entry.IsDir() && (name == ".env" || name == ".envrc" || strings.HasPrefix(name, ".env."))
		reachesOut := entry.Type()&(fs.ModeSocket|fs.ModeNamedPipe) != 0
		switch {
		case name == ".git" || holdsKeys || reachesOut:
			v.hideUnlessNamed(follow(path).end)
		case entry.Type() == fs.ModeSymlink:
			// Where a link leads elsewhere, the spec must say so.
			if end := follow(path).end; v.inWorkshop(end) && !isFolder(end) {
				v.show(path)
			}
		case entry.IsDir() && isEnvironment(path):
			find.environment(path)
		case !v.secret[path] && !v.private[path]:
			return nil
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
}

// inWorkshop reports whether the nearest private folder above a path is one of the policy's own.
func (v *view) inWorkshop(path string) bool {
	for folder := range upward(path) {
		if v.private[folder] {
			return !slices.Contains(v.personal, folder)
		}
	}
	return false
}

// hideUnlessNamed covers a path, unless the spec names that very one.
func (v *view) hideUnlessNamed(path string) { v.private[path] = true }

// cover puts a layer over each hidden path that a shown folder holds, and drops the layers that change nothing.
func (v *view) cover() {
	paths := slices.Concat(slices.Collect(maps.Keys(v.secret)), slices.Collect(maps.Keys(v.private)))
	slices.Sort(paths) // a folder comes before what it holds
	for _, path := range paths {
		if v.layers[path] == 0 && v.shows(path) {
			v.layers[path] = covered
		}
	}
	for path, layer := range maps.Clone(v.layers) {
		if layer == shown && v.shows(filepath.Dir(path)) {
			delete(v.layers, path)
		}
	}
}
