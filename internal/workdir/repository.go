package workdir

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
)

// A repository is one of git's folders, while it is cut down to what its HEAD reaches.
type repository struct {
	dir string
	// withheld are the paths that leave it, and staged is a folder of what takes their place.
	withheld []string
	staged   string
	// shownRefs and hiddenRefs are lines of a packed-refs file.
	shownRefs, hiddenRefs string
	// standIns are the new files, as seen from dir, that must go before the old ones return.
	standIns []string
	// standInIndex is the index that the arm gets in place of one that is withheld, or nil.
	standInIndex []byte
}

const packedRefs = "packed-refs"

// holdsNoHistory matches the entries that may stay. Each repository under modules is cut down by itself.
var holdsNoHistory = regexp.MustCompile(`^(HEAD|config.*|description|hooks|info|modules|shallow|sharedindex\..*)$`)

func (r *repository) git(ctx context.Context, stdin string, args ...string) (string, error) {
	stdout, stderr, err := proc.Call{
		Dir:      r.dir,
		Argv:     append([]string{"git", "--git-dir=.", "--no-replace-objects"}, args...),
		Stdin:    []byte(stdin),
		Withheld: func(name, _ string) bool { return strings.HasPrefix(name, "GIT_") },
	}.Run(ctx)
	if err != nil {
		return "", fmt.Errorf("git %s: %w %s", args[0], err, text.Tail(stderr, 200))
	}
	return stdout, nil
}

// stage prepares the smaller repository, and changes nothing in this one.
func (r *repository) stage(ctx context.Context) error {
	if disk.Exists(filepath.Join(r.dir, "reftable")) {
		return errors.New("its refs are in a reftable, which git refs migrate --ref-format=files would change")
	}
	for _, folder := range []string{"objects/pack", "refs/heads", "refs/tags"} {
		if err := os.MkdirAll(filepath.Join(r.staged, folder), 0o777); err != nil {
			return err
		}
	}
	// This prints nothing before the first commit.
	head, err := r.git(ctx, "", "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--")
	if err != nil {
		return err
	}
	if err := r.stageRefs(ctx, head != ""); err != nil {
		return err
	}
	keepsIndex := false
	if head != "" {
		keepsIndex, err = r.stageCommits(ctx, head)
	}
	if !keepsIndex {
		r.standInIndex, _ = os.ReadFile(filepath.Join(r.staged, "index")) // there is none before the first commit
	}
	entries, listErr := os.ReadDir(r.dir)
	for _, entry := range entries {
		stays := holdsNoHistory.MatchString(entry.Name()) || keepsIndex && entry.Name() == "index"
		if !stays {
			r.withheld = append(r.withheld, filepath.Join(r.dir, entry.Name()))
		}
	}
	return errors.Join(err, listErr)
}

// stageRefs keeps those that name a commit which HEAD reaches.
func (r *repository) stageRefs(ctx context.Context, hasHead bool) error {
	const format = "--format=%(objectname) %(refname)"
	all, err := r.git(ctx, "", "for-each-ref", format)
	reached := ""
	if err == nil && hasHead {
		reached, err = r.git(ctx, "", "for-each-ref", "--merged=HEAD", format)
	}
	isReached := map[string]bool{}
	for ref := range strings.Lines(reached) {
		isReached[ref] = true
	}
	var shown, hidden strings.Builder
	for ref := range strings.Lines(all) {
		if isReached[ref] {
			shown.WriteString(ref)
		} else {
			hidden.WriteString(ref)
		}
	}
	r.shownRefs, r.hiddenRefs = shown.String(), hidden.String()
	return errors.Join(err, os.WriteFile(filepath.Join(r.staged, packedRefs), []byte(r.shownRefs), 0o666))
}

// stageCommits packs what HEAD reaches. An index that names anything else is made anew.
func (r *repository) stageCommits(ctx context.Context, head string) (keepsIndex bool, err error) {
	packs := filepath.Join(r.staged, "objects", "pack")
	wanted := head
	for ref := range strings.Lines(r.shownRefs) { // an annotated tag is an object of its own
		object, _, _ := strings.Cut(ref, " ")
		wanted += object + "\n"
	}
	// A partial clone lacks some objects, and must not fetch them.
	_, err = r.git(ctx, wanted, "pack-objects", "-q", "--revs", "--window=0", "--missing=allow-any", packs+"/reached")
	if err != nil {
		return false, err
	}
	entries, err := os.ReadDir(packs)
	if err != nil {
		return false, err
	}
	for _, entry := range entries {
		r.standIns = append(r.standIns, filepath.Join("objects", "pack", entry.Name()))
	}
	// If the arm makes this index of packs, it names one that is about to go.
	r.standIns = append(r.standIns, filepath.Join("objects", "pack", "multi-pack-index"))
	changed, err := r.git(ctx, "", "diff-index", "--cached", "--name-only", "HEAD", "--")
	if err != nil || changed == "" {
		return true, err
	}
	_, err = r.git(ctx, "", "read-tree", "--index-output="+filepath.Join(r.staged, "index"), "HEAD")
	return false, err
}

// install comes once the withheld paths have left.
func (r *repository) install() error {
	entries, err := os.ReadDir(r.staged)
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(r.staged, entry.Name()), filepath.Join(r.dir, entry.Name())))
	}
	return err
}

// uninstall makes room for the withheld paths, and returns those that would undo the arm's work. dir is r.dir in root.
// An error here is the arm's doing, and its checks find the repository as it left it.
func (r *repository) uninstall(root *os.Root, dir string) (outdated []string) {
	for _, name := range r.standIns {
		_ = root.Remove(filepath.Join(dir, name))
	}
	// The setup's index returns only if the arm has not used its own, as it does to commit.
	index := filepath.Join(dir, "index")
	if content, ok := readPlain(root, index); ok && bytes.Equal(content, r.standInIndex) {
		_ = root.Remove(index)
	}
	r.renameClashingRefs(root, dir)
	name := filepath.Join(dir, packedRefs)
	content, ok := readPlain(root, name)
	if !ok {
		return nil
	}
	if string(content) == r.shownRefs {
		_ = root.Remove(name)
		return nil
	}
	// The arm has packed or deleted refs, so the hidden ones are added to its own.
	// The header goes, since it says that they are sorted.
	lines := slices.Collect(strings.Lines(string(content)))
	lines = slices.DeleteFunc(lines, func(line string) bool { return line[0] == '#' })
	for i, line := range lines {
		if object, refName, isRef := strings.Cut(strings.TrimSpace(line), " "); isRef {
			lines[i] = object + " " + r.freeName(refName) + "\n"
		}
	}
	lines = append(lines, r.hiddenRefs)
	_ = root.WriteFile(name, []byte(strings.Join(lines, "")), 0o666)
	return []string{filepath.Join(dir, "refs")}
}
