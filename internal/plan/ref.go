package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/specs"
)

// maxRefs is the longest chain of refs that is followed.
const maxRefs = 9

// resolveRefs replaces each arm that has a ref with the arm as it was then.
func (l loader) resolveRefs() error {
	for i, now := range l.Spec.Arms {
		if now.Ref == "" {
			continue
		}
		then, err := l.followRefs(now)
		switch {
		case err == nil:
			l.Spec.Arms[i] = then
		case l.lenient && arm.Defined(now):
			l.note("arm %s: its ref %s cannot be read yet, and a run will need it", now.Name, now.Ref)
		default:
			return fault.Within(now.Place+".ref", err)
		}
	}
	return nil
}

// followRefs goes on until the arm is defined, since at its own revision it may be no more than an earlier ref.
func (l loader) followRefs(a specs.Arm) (specs.Arm, error) {
	for range maxRefs {
		r, err := l.export(a)
		if err != nil {
			return a, err
		}
		a, err = r.arm(a)
		if err != nil || arm.Defined(a) || a.Ref == "" {
			return a, err
		}
	}
	return a, fault.New("its refs lead to no definition").Hint("write the arm out in full beside ref")
}

// A revision is a copy of the workshop as it was at one arm's ref.
type revision struct {
	plan *Plan
	tree string // the copy's folder
}

func (l loader) export(a specs.Arm) (revision, error) {
	commit, err := git.Resolve(l.Workshop, a.Ref)
	if err != nil {
		return revision{}, err
	}
	l.Commits[a.Name] = commit.Commit
	// The dot keeps other tools from taking this copy for the user's own files.
	r := revision{plan: l.Plan, tree: filepath.Join(l.Runs, ".refs", commit.Commit)}
	if err := l.MakeRuns(); err != nil {
		return r, err
	}
	if err := commit.Export(r.tree); err != nil {
		return r, err
	}
	// With a ledger folder, the copy is a workshop outside git too.
	if err := os.MkdirAll(filepath.Join(r.tree, workshop.Ledger), 0o777); err != nil {
		return r, err
	}
	if head, err := git.Resolve(l.Workshop, "HEAD"); err == nil && head == commit {
		r.warn(a, "its ref %s is the commit that is checked out, "+
			"so only what is not yet committed differs from it", a.Ref)
	}
	return r, nil
}

// arm returns an arm as it was, with its paths leading into the copy.
func (r revision) arm(now specs.Arm) (specs.Arm, error) {
	a, err := r.definition(now)
	if err != nil {
		return a, err
	}
	a = withPaths(a, r.moved)
	for _, file := range []specs.File{a.System, a.Examples, a.Recorded} {
		if file.Path != "" && !disk.Exists(file.Path) {
			return a, fault.New("git did not hold %s at that revision", disk.Rel(r.tree, file.Path)).
				Hint("commit it, and name a revision that has it")
		}
	}
	if a.Piece != nil {
		// What was deployed then is no longer there to check.
		a.Piece.Deployed = specs.File{}
	}
	for _, m := range arm.Models(a) {
		if err := r.lendWeights(a, m); err != nil {
			return a, err
		}
	}
	return a, nil
}

func (r revision) warn(a specs.Arm, format string, args ...any) {
	warning := a.Name + ": " + fmt.Sprintf(format, args...)
	r.plan.Notes = append(r.plan.Notes, "arm "+warning)
	r.plan.Warnings = append(r.plan.Warnings, warning)
}

// moved turns a path that leads into today's work tree, even by a link, into the same path in the copy.
func (r revision) moved(path string) string {
	path = r.rebased(path)
	target, err := filepath.EvalSymlinks(path)
	if err == nil && r.rebased(target) != target {
		return r.rebased(target)
	}
	return path
}

// rebased is [revision.moved] without following links.
func (r revision) rebased(path string) string {
	if !isInside(r.plan.Workshop, path) || isInside(r.tree, path) {
		return path
	}
	return filepath.Join(r.tree, filepath.FromSlash(disk.Rel(r.plan.Workshop, path)))
}

func isInside(dir, path string) bool {
	return filepath.IsAbs(path) && filepath.IsLocal(disk.Rel(dir, path))
}

// definition returns the arm of the same name in the spec as it was.
func (r revision) definition(a specs.Arm) (specs.Arm, error) {
	path := r.findSpec()
	if path == "" && !arm.Defined(a) {
		return a, fault.New("the spec did not exist at %s, and the arm is nothing but a ref", a.Ref).
			Hint("write the arm out in full beside ref")
	}
	if path == "" {
		r.plan.PartialRef = true
		r.warn(a, "the spec did not exist at %s, so only its files are from there; "+
			"a change to its model or command is not compared", a.Ref)
		return a, nil
	}
	old, err := specs.Load(path)
	if err != nil {
		return a, fault.Within("the spec as it was at "+a.Ref, err)
	}
	i := slices.IndexFunc(old.Arms, func(b specs.Arm) bool { return b.Name == a.Name })
	if i < 0 {
		return a, fault.New("the spec had no arm named %s at %s", a.Name, a.Ref).
			Hint("use the name that it had then, or a later revision")
	}
	return old.Arms[i], nil
}

// findSpec returns the spec's path in the copy, or "". One that was renamed in its folder is known by its gate.
func (r revision) findSpec() string {
	today := r.plan.Spec
	path := r.moved(today.Path)
	if disk.Exists(path) {
		return path
	}
	if today.Gate.Path == "" {
		return ""
	}
	folder := filepath.Dir(path)
	entries, _ := os.ReadDir(folder) // The folder may be new too.
	for _, entry := range entries {
		stillThere := disk.Exists(filepath.Join(filepath.Dir(today.Path), entry.Name()))
		if stillThere {
			continue
		}
		old, err := specs.Load(filepath.Join(folder, entry.Name()))
		if err == nil && old.Gate.Path == r.moved(today.Gate.Path) {
			return old.Path
		}
	}
	return ""
}

// lendWeights links in the files of a launch that git does not hold. Nothing
// else is lent: a program built from today's source would be compared with itself.
func (r revision) lendWeights(a specs.Arm, m *specs.Model) error {
	if m == nil || m.Launch == nil {
		return nil
	}
	for _, word := range m.Launch[1:] {
		then := filepath.Join(m.Dir, word)
		now := filepath.Join(filepath.Dir(r.plan.Spec.Path), word)
		if !r.mustLend(now, then) {
			continue
		}
		r.plan.PartialRef = true
		r.warn(a, "git does not hold %s, so today's file is used, and a change to it is not compared", word)
		if err := os.MkdirAll(filepath.Dir(then), 0o777); err != nil {
			return err
		}
		if err := os.Symlink(now, then); err != nil && !disk.Exists(then) {
			return err
		}
	}
	return nil
}

// mustLend reports whether now is a file of the workshop that the copy lacks, or has only as a link to it.
func (r revision) mustLend(now, then string) bool {
	info, err := os.Stat(now)
	if err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(disk.Rel(r.plan.Workshop, now)) {
		return false
	}
	link, _ := os.Readlink(then)
	return link == now || !disk.Exists(then)
}
