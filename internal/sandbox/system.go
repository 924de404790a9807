package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// systemFolders are shown to every program, if they exist.
var systemFolders = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt",
	"/nix/store", "/run/current-system", "/gnu/store", "/home/linuxbrew/.linuxbrew",
}

func (v *view) showSystem(network bool) {
	for _, folder := range systemFolders {
		v.showUnasked(folder)
	}
	if network {
		v.show("/etc/resolv.conf") // it is often a link into /run
	}
	if info, err := os.Stat("/etc/environment"); err == nil && info.Size() > 0 {
		v.hideUnlessNamed("/etc/environment")
	}

	// Root, and a member of a file's group, could read the keys in /etc.
	_ = filepath.WalkDir("/etc", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // what cannot be read here cannot be read inside
		}
		info, err := entry.Info()
		if err != nil || info.Mode().Perm()&0o004 != 0 {
			return nil //nolint:nilerr // it is gone, or open to all
		}
		if entry.IsDir() && has(path, "*") {
			v.hideUnlessNamed(path)
			return fs.SkipDir
		}
		if info.Mode().IsRegular() && info.Size() > 0 && canOpen(path) {
			v.hideUnlessNamed(path)
		}
		return nil
	})
}

func canOpen(path string) bool {
	f, err := os.Open(path)
	return err == nil && f.Close() == nil
}

// coverSockets hides those on which something listens, since a read-only folder does not stop a connection.
func (v *view) coverSockets() {
	table, _ := os.ReadFile("/proc/net/unix") // without it, only the named folders are searched
	for line := range strings.Lines(string(table)) {
		if _, path, found := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); found {
			v.hideUnlessNamed(follow("/" + path).end)
		}
	}
}
