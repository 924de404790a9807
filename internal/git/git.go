// Package git reads earlier revisions of a workshop, through the git command.
// It changes nothing in the repository, and fetches nothing.
package git

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// A Revision is one commit of the work tree at Root.
type Revision struct{ Root, Commit string }

func (r Revision) git(env []string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("git", append([]string{"--literal-pathspecs", "-c", "core.sparseCheckout=false"}, args...)...)
	cmd.Dir = r.Root
	cmd.Env = append(os.Environ(), env...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fault.New("git %s: %v: %s", args[0], err, text.Head(stderr.String(), 300)).
			Hint("check that git works in %s", text.Path(r.Root))
	}
	return out, nil
}

// Resolve finds the commit that a branch, tag or hash names.
func Resolve(root, ref string) (Revision, error) {
	r := Revision{Root: root}
	if !disk.Exists(filepath.Join(root, ".git")) {
		return r, fault.New("%q is a git revision, and %s is not in a git work tree", ref, text.Path(root)).
			Hint("run this in a clone")
	}
	if _, err := r.git(nil, "rev-parse", "--git-dir"); err != nil {
		return r, err
	}
	out, err := r.git(nil, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return r, fault.New("git knows no revision %q here", ref).
			Hint("check its name, or fetch it; " +
				"in CI, clone with full history and tags (fetch-depth: 0, or GIT_DEPTH: 0)")
	}
	r.Commit = strings.TrimSpace(string(out))
	return r, nil
}

// Export makes dir hold the revision's files, and puts back any that were edited
// there. It keeps an index of its own beside dir, and leaves the user's alone.
func (r Revision) Export(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return disk.Unwritable(dir, err)
	}
	env := []string{"GIT_INDEX_FILE=" + dir + ".index", "GIT_WORK_TREE=" + dir}
	_, err := r.git(env, "read-tree", "--reset", "-u", "--no-recurse-submodules", r.Commit)
	return err
}

// Changed lists the revision's files that the work tree no longer has as they
// were, by absolute path.
func (r Revision) Changed() (paths []string, err error) {
	out, err := r.git(nil,
		"diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--diff-filter=a", r.Commit, "--")
	for name := range strings.SplitSeq(string(out), "\x00") {
		if name != "" {
			paths = append(paths, filepath.Join(r.Root, filepath.FromSlash(name)))
		}
	}
	return paths, err
}

// Read returns what a file held at the revision.
func (r Revision) Read(path string) ([]byte, error) {
	return r.git(nil, "cat-file", "blob", r.Commit+":"+disk.Rel(r.Root, path))
}
