package git

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/disk"
)

// patience is how long a run waits for git to say what it is made from.
const patience = 3 * time.Second

// Head is the commit that the work tree at root is on.
// It is empty outside git, before the first commit, and where git is absent or fails.
func Head(ctx context.Context, root string) string {
	if !disk.Exists(filepath.Join(root, ".git")) {
		return ""
	}
	out, err := ask(ctx, root, "rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// Dirty reports whether the work tree has a file that is not as in the revision, or is new and not ignored.
// Files for which counts is false are passed over. A tree is not called clean unless git shows that in time.
func (r Revision) Dirty(ctx context.Context, counts func(path string, tracked bool) bool) bool {
	committed, err := ask(ctx, r.Root, "diff-tree", "-r", "-z", "--name-only", "--end-of-options", r.Commit, "HEAD")
	if err != nil {
		return true
	}
	countsCommitted := func(name string) bool { return counts(join(r.Root, name), true) }
	if slices.ContainsFunc(splitNames(committed), countsCommitted) {
		return true
	}
	status, err := ask(ctx, r.Root, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
	if err != nil {
		return true
	}
	return slices.ContainsFunc(splitNames(status), func(entry string) bool {
		// An entry is two letters of status, a space and a path.
		name := entry[min(len("?? "), len(entry)):]
		return counts(join(r.Root, name), !strings.HasPrefix(entry, "??"))
	})
}

// ask runs git for a short while, and keeps it from locking the index, which would fail a person's own git.
func ask(ctx context.Context, root string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks"}, args...)...)
	cmd.Dir = root
	cmd.WaitDelay = time.Second // one of git's hooks or filters may outlive it
	return cmd.Output()
}
