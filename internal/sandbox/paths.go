package sandbox

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// A way is where a path leads.
type way struct {
	// end has no link in it. If the path does not exist, it is where the path would be made.
	end    string
	exists bool
	// stop is the first name on the way that does not exist.
	stop  string
	links []link
}

// A link is a symbolic one. No folder in its path is a link.
type link struct{ path, target string }

// follow is [filepath.EvalSymlinks] for an absolute path, but also gives the links that it passed.
func follow(path string) way {
	const maxLinks = 40 // as in Linux
	w := way{end: "/"}
	for rest := strings.Split(path, "/"); len(rest) > 0; {
		next := filepath.Join(w.end, rest[0])
		rest = rest[1:]
		info, err := os.Lstat(next)
		if err != nil || len(w.links) > maxLinks {
			w.stop = next
			w.end = filepath.Join(append([]string{next}, rest...)...)
			return w
		}
		if info.Mode()&os.ModeSymlink == 0 {
			w.end = next
			continue
		}
		target, _ := os.Readlink(next) // one that is gone by now leads nowhere
		w.links = append(w.links, link{next, target})
		rest = append(strings.Split(target, "/"), rest...)
		if filepath.IsAbs(target) {
			w.end = "/"
		}
	}
	w.exists = true
	return w
}

// upward gives a path, and then each folder above it.
func upward(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(path) && path != filepath.Dir(path) {
			path = filepath.Dir(path)
		}
	}
}

// holds reports whether path is folder, or lies in it.
func holds(folder, path string) bool {
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// has reports whether a folder has an entry that matches a pattern.
func has(folder, pattern string) bool {
	entries, _ := os.ReadDir(folder) // what cannot be listed has nothing to show
	for _, entry := range entries {
		if matched, _ := filepath.Match(pattern, entry.Name()); matched {
			return true
		}
	}
	return false
}
