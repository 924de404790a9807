package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/proc"
)

// A Copy is a folder that holds a revision's files. Several runs may use one at the same time.
type Copy struct {
	Revision
	Dir string

	// files and folders are the revision's, by their paths from Dir. A link is a file, and a submodule a folder.
	files, folders map[string]bool
	submodules     []string
	// Links are the revision's symbolic links, by their paths from Dir.
	Links []string

	inUse  *flock.Flock
	began  time.Time // when this run began to use it
	shared bool      // another run was using the copy when this one began to
}

// Export makes dir hold the revision's files, and puts back any that were edited
// there. It keeps an index of its own beside dir, and leaves the user's alone.
func (r Revision) Export(dir string) (*Copy, error) {
	c := &Copy{Revision: r, Dir: dir, files: map[string]bool{}, folders: map[string]bool{".": true}}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, disk.Unwritable(dir, err)
	}
	if err := c.list(); err != nil {
		return nil, err
	}
	return c, c.locked(c.checkOut)
}

// locked waits until no other process is changing the copy. The lock ends with its process, however that ends.
func (c *Copy) locked(change func() error) error {
	lock := flock.New(c.Dir+".lock", flock.SetPermissions(0o666))
	if err := lock.Lock(); err != nil {
		return disk.Unwritable(lock.Path(), err)
	}
	defer lock.Close()
	return change()
}

func (c *Copy) checkOut() error {
	index := c.Dir + ".index"
	// No one else is exporting, so git's own lock can only be left from a kill.
	_ = os.Remove(index + ".lock")
	if c.readTree(index) == nil {
		return nil
	}
	// A crash can damage the index, which only saves time.
	_ = os.Remove(index)
	return c.readTree(index)
}

// readTree has git end with this process. Left running, it would write to the copy without the lock.
func (c *Copy) readTree(index string) error {
	args := []string{"read-tree", "--reset", "-u", "--no-recurse-submodules", c.Commit}
	env := proc.Env{"GIT_INDEX_FILE": index, "GIT_WORK_TREE": c.Dir}
	cmd, err := env.Command(context.Background(), c.Root, argv(args))
	if err != nil {
		return c.failed(args, err, "")
	}
	var stderr proc.Log
	cmd.Stderr = &stderr
	err = cmd.Start()
	if err == nil {
		err = proc.Wait(cmd)
	}
	if err != nil {
		return c.failed(args, err, stderr.String())
	}
	return nil
}

func (c *Copy) list() error {
	entries, err := c.names("ls-tree", "-z", "-r", "-t", c.Commit)
	for _, entry := range entries {
		about, name, _ := strings.Cut(entry, "\t")
		switch {
		case strings.HasPrefix(about, "120000 "):
			c.Links = append(c.Links, name)
			c.files[name] = true
		case strings.Contains(about, " blob "):
			c.files[name] = true
		case strings.Contains(about, " commit "):
			c.submodules = append(c.submodules, name)
			c.folders[name] = true
		default:
			c.folders[name] = true
		}
	}
	return err
}

// Holds reports whether git put a file or folder at this path in the copy, or a link that leads to one.
func (c *Copy) Holds(inCopy string) bool {
	name := disk.Rel(c.Dir, inCopy)
	return (c.folders[name] || within(c.files, name)) && disk.Exists(inCopy)
}

// Removed lists the revision's files that the work tree lacks, by their paths in the copy.
func (c *Copy) Removed() (paths []string, err error) {
	names, err := c.names("diff", "-z", "--name-only", "--no-renames", "--diff-filter=D", c.Commit, "--")
	for _, name := range names {
		paths = append(paths, join(c.Dir, name))
	}
	return paths, err
}

// Renames has the files that git takes to have been renamed since the revision, in a commit or in the index.
// It leads from a path in the copy to one in the work tree.
func (c *Copy) Renames() (map[string]string, error) {
	fields, err := c.names("diff", "-z", "--name-status", "--find-renames", "--diff-filter=R", c.Commit, "--")
	renames := map[string]string{}
	// Each has three fields: how alike the two files are, the old name and the new.
	for ; len(fields) >= 3; fields = fields[3:] {
		renames[join(c.Dir, fields[1])] = join(c.Root, fields[2])
	}
	return renames, err
}

// within reports whether a name, or a folder above it, is in a set.
func within[V any](set map[string]V, name string) bool {
	for ; filepath.IsLocal(name) && name != "."; name = path.Dir(name) {
		if _, found := set[name]; found {
			return true
		}
	}
	return false
}
