package plan

import (
	"cmp"
	"fmt"
	"maps"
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

const (
	// maxRefs is the longest chain of refs that is followed.
	maxRefs = 9
	// refsFolder, among the runs, holds the copies. The dot keeps other tools from taking them for the user's files.
	refsFolder = ".refs"
)

// A SpecNotAtRef is an arm whose ref names a revision in which the spec was not found.
type SpecNotAtRef struct {
	Arm, Ref string
	// Lacks says why the arm cannot be taken from there even in part, or is nil.
	Lacks error
}

// resolveRefs replaces each arm that has a ref with the arm as it was then.
// With toRun, an arm for which the run will be held may stay as it is today.
func (l loader) resolveRefs(toRun bool) error {
	today := slices.Clone(l.Spec.Arms)
	for i, now := range today {
		if now.Ref == "" {
			continue
		}
		before := len(l.NotAtRef)
		then, err := l.followRefs(now)
		willBeHeld := toRun && len(l.NotAtRef) > before && !l.Spec.Exceptions.AllowPartialRef
		switch {
		case err == nil:
			then.Version = versionAtRef(then.Version, now.Version)
			l.Spec.Arms[i] = l.atTodaysPrice(then, today)
		case l.lenient && arm.Defined(now):
			delete(l.Commits, now.Name)
			l.note("arm %s: its ref %s cannot be read yet, and a run will need it", now.Name, now.Ref)
		case willBeHeld:
			delete(l.Commits, now.Name)
			l.NotAtRef[before].Lacks = err
		default:
			return fault.Within(now.Place+".ref", err)
		}
	}
	return nil
}

// versionAtRef counts today's version too, since a commit pins neither what is lent nor what is installed.
func versionAtRef(then, now string) string {
	if then == "" || now == "" || then == now {
		return cmp.Or(then, now)
	}
	return then + " as of " + now
}

// followRefs goes on until the arm is defined, since at its own revision it may be no more than an earlier ref.
func (l loader) followRefs(now specs.Arm) (specs.Arm, error) {
	a := now
	for range maxRefs {
		r, err := l.export(a)
		if err != nil {
			return a, err
		}
		a, err = r.definition(a)
		if err != nil {
			return a, err
		}
		if arm.Defined(a) || a.Ref == "" {
			warnOfNewSettings(r, a, now)
			return r.furnish(a)
		}
	}
	return a, fault.New("its refs lead to no definition").Hint("write the arm out in full beside ref")
}

// A revision is a copy of the workshop as it was at one arm's ref.
type revision struct {
	*git.Copy
	plan *Plan
	// spec is the spec's path in the copy, or empty if it was not found there.
	spec string
}

func (l loader) export(a specs.Arm) (r revision, err error) {
	commit, err := git.Resolve(l.Workshop, a.Ref)
	if err != nil {
		return r, err
	}
	l.Commits[a.Name] = commit.Commit
	if err := l.MakeRuns(); err != nil {
		return r, err
	}
	r.plan = l.Plan
	r.Copy = l.copies[commit.Commit]
	if r.Copy == nil {
		r.Copy, err = commit.Export(filepath.Join(l.Runs, refsFolder, commit.Commit))
		if err != nil {
			return r, err
		}
		l.copies[commit.Commit] = r.Copy
	}
	if err := r.makeLedger(); err != nil {
		return r, err
	}
	if head, err := git.Resolve(l.Workshop, "HEAD"); err == nil && head == commit {
		r.warn(a, "its ref %s is the commit that is checked out, "+
			"so only what is not yet committed differs from it", a.Ref)
	}
	r.spec, err = r.findSpec()
	if err == nil && r.spec != "" && r.spec != r.moved(l.Spec.Path) {
		l.note("arm %s: at %s the spec was %s", a.Name, a.Ref, disk.Rel(r.Dir, r.spec))
	}
	return r, err
}

// makeLedger makes the copy a workshop outside git too.
func (r revision) makeLedger() error {
	return os.MkdirAll(filepath.Join(r.Dir, workshop.Ledger), 0o777)
}

// Release lets other runs renew the copies in which the plan's arms play.
func (p *Plan) Release() {
	for _, c := range p.copies {
		c.Release()
	}
}

// definition returns the arm of the same name in the spec as it was.
func (r revision) definition(a specs.Arm) (specs.Arm, error) {
	if r.spec == "" && !arm.Defined(a) {
		return a, fault.New("the spec did not exist at %s, and the arm is nothing but a ref", a.Ref).
			Hint("name a revision that has the spec; " +
				"or write the arm out in full beside ref, with allow_partial_ref: true in the spec")
	}
	if r.spec == "" {
		r.plan.NotAtRef = append(r.plan.NotAtRef, SpecNotAtRef{Arm: a.Name, Ref: a.Ref})
		r.warnPartial(a, "the spec did not exist at %s, so only its files are from there; "+
			"a change to its model or command is not compared", a.Ref)
		return a, nil
	}
	old, err := specs.Load(r.spec)
	if err != nil {
		// The mistake's own hint cannot be followed in a commit.
		return a, fmt.Errorf("the spec as it was at %s: %w\nhint: %s", a.Ref, err,
			"commit the spec without that mistake, and move the ref to that commit")
	}
	r.plan.earlier = append(r.plan.earlier, old)
	i := slices.IndexFunc(old.Arms, func(b specs.Arm) bool { return b.Name == a.Name })
	if i < 0 {
		return a, fault.New("the spec had no arm named %s at %s", a.Name, a.Ref).
			Hint("use the name that it had then, or a later revision")
	}
	return r.withOutsideReads(old.Arms[i]), nil
}

// furnish leads an arm's paths into the copy, and lends it what git does not hold.
func (r revision) furnish(a specs.Arm) (specs.Arm, error) {
	a = r.withPaths(a)
	// These are what a change is most often made to, so today's never stand in for them.
	own := slices.AppendSeq([]specs.File{a.System, a.Examples, a.Recorded}, maps.Values(a.Overlay))
	for _, file := range append(own, a.Skills...) {
		if file.Path != "" && !r.had(file.Path) {
			return a, r.notHeld(file.Path)
		}
	}
	if a.Piece != nil {
		// What was deployed then is no longer there to check.
		a.Piece.Deployed = specs.File{}
	}
	loans, err := lender{r}.lend(a)
	if err != nil {
		return a, err
	}
	listed := a.Files
	for _, c := range checkersOf(a) {
		listed = slices.Concat(listed, c.Files)
	}
	for _, path := range listed {
		if !disk.Exists(path) {
			return a, r.notHeld(path)
		}
	}
	return r.withRefEnv(a, loans), nil
}

// had reports whether a file is the revision's own, or lies outside the workshop.
func (r revision) had(path string) bool {
	return r.Holds(path) || !isInside(r.Dir, path) && disk.Exists(path)
}

func (r revision) notHeld(path string) error {
	return fault.New("git did not have %s at that revision", disk.Rel(r.Dir, path)).
		Hint("commit it, and name a revision that has it")
}

func (r revision) warn(a specs.Arm, format string, args ...any) {
	warning := a.Name + ": " + fmt.Sprintf(format, args...)
	r.plan.Notes = append(r.plan.Notes, "arm "+warning)
	r.plan.Warnings = append(r.plan.Warnings, warning)
}

// warnPartial also stamps the run, for something of the arm that is today's.
func (r revision) warnPartial(a specs.Arm, format string, args ...any) {
	r.plan.PartialRef = true
	r.warn(a, format, args...)
}
