// Package git reads earlier revisions of a workshop, through the git command.
// It changes nothing in the repository, and fetches nothing.
package git

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// A Revision is one commit of the work tree at Root.
type Revision struct{ Root, Commit string }

func argv(args []string) []string {
	return append([]string{"git", "--literal-pathspecs", "-c", "core.sparseCheckout=false"}, args...)
}

func (r Revision) git(args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	words := argv(args)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = r.Root
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, r.failed(args, err, stderr.String())
	}
	return out, nil
}

func (r Revision) failed(args []string, err error, stderr string) error {
	return fault.New("git %s: %v: %s", args[0], err, text.Head(stderr, 300)).
		Hint("check that git works in %s", text.Path(r.Root))
}

// names runs a command that ends each thing it prints with a NUL.
func (r Revision) names(args ...string) ([]string, error) {
	out, err := r.git(args...)
	return splitNames(out), err
}

func splitNames(out []byte) []string {
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 })
}

// join follows a path as git spells it.
func join(dir, name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }

// Resolve finds the commit that a branch, tag or hash names.
func Resolve(root, ref string) (Revision, error) {
	r := Revision{Root: root}
	if !disk.Exists(filepath.Join(root, ".git")) {
		return r, fault.New("%q is a git revision, and %s is not in a git work tree", ref, text.Path(root)).
			Hint("run this in a clone")
	}
	if _, err := r.git("rev-parse", "--git-dir"); err != nil {
		return r, err
	}
	out, err := r.git("rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return r, fault.New("git knows no revision %q here", ref).
			Hint("check its name, or fetch it; " +
				"in CI, clone with full history and tags (fetch-depth: 0, or GIT_DEPTH: 0)")
	}
	r.Commit = strings.TrimSpace(string(out))
	return r, nil
}

// Changed lists the revision's files that the work tree no longer has as they
// were, by absolute path.
func (r Revision) Changed() (paths []string, err error) { return r.diff("--diff-filter=a", r.Commit) }

// ChangedAt lists the files that differ between the revision and another commit, by their
// paths in the work tree. For an empty commit it compares the work tree.
func (r Revision) ChangedAt(commit string) (paths []string, err error) {
	if commit == "" {
		return r.diff(r.Commit)
	}
	return r.diff(r.Commit, commit)
}

func (r Revision) diff(args ...string) (paths []string, err error) {
	diff := []string{"diff", "-z", "--name-only", "--no-renames", "--no-ext-diff"}
	names, err := r.names(slices.Concat(diff, args, []string{"--"})...)
	for _, name := range names {
		paths = append(paths, join(r.Root, name))
	}
	return paths, err
}

// Tracked lists the files that git tracks in the work tree at root, by their paths from there.
// It lists none outside git.
func Tracked(root string) map[string]bool {
	names, _ := Revision{Root: root}.names("ls-files", "-z")
	tracked := map[string]bool{}
	for _, name := range names {
		tracked[name] = true
	}
	return tracked
}

// TracksToday reports whether git now tracks a file, or any in a folder. name is its path from the top.
func (r Revision) TracksToday(name string) bool {
	names, _ := r.names("ls-files", "-z", "--", name) // git refuses a path behind a link, where it tracks none
	return len(names) > 0
}

// Read returns what a file held at the revision.
func (r Revision) Read(path string) ([]byte, error) {
	return r.git("cat-file", "blob", r.Commit+":"+disk.Rel(r.Root, path))
}
