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

// resolveRefs replaces each arm that has a ref with the arm as it was then.
func (p loader) resolveRefs() error {
	for i, now := range p.Spec.Arms {
		// At its own revision an arm may be no more than an earlier ref.
		for depth, a := 0, now; a.Ref != ""; depth++ {
			then, err := p.atRef(a)
			if err == nil && depth > 8 {
				err = fault.New("its refs lead to no definition").Hint("write the arm out in full beside ref")
			}
			if err != nil && p.lenient && arm.Defined(now) {
				p.Notes = append(p.Notes, fmt.Sprintf("arm %s: its ref %s cannot be read yet, and a run will need it", now.Name, now.Ref))
				break
			} else if err != nil {
				return fault.Within(now.Place+".ref", err)
			}
			if a, p.Spec.Arms[i] = then, then; arm.Defined(then) {
				break
			}
		}
	}
	return nil
}

func (p *Plan) atRef(a specs.Arm) (specs.Arm, error) {
	rev, err := git.Resolve(p.Workshop, a.Ref)
	if err != nil {
		return a, err
	}
	p.Commits[a.Name] = rev.Commit
	// The dot keeps other tools from taking this copy for the user's own files.
	tree := filepath.Join(p.Runs, ".refs", rev.Commit)
	for _, step := range []func() error{p.MakeRuns, func() error { return rev.Export(tree) }} {
		if err := step(); err != nil {
			return a, err
		}
	}
	if err := os.MkdirAll(filepath.Join(tree, workshop.Ledger), 0o777); err != nil { // so that it is a workshop outside git too
		return a, err
	}
	if head, err := git.Resolve(p.Workshop, "HEAD"); err == nil && head == rev {
		p.warn(a, "its ref %s is the commit that is checked out, so only what is not yet committed differs from it", a.Ref)
	}
	if a, err = p.definedAt(tree, a); err != nil {
		return a, err
	}
	a = withFiles(a, func(path string) string { return p.moved(tree, path) })
	for _, file := range []specs.File{a.System, a.Examples, a.Recorded} {
		if file.Path != "" && !disk.Exists(file.Path) {
			return a, fault.New("git did not hold %s at that revision", disk.Rel(tree, file.Path)).Hint("commit it, and name a revision that has it")
		}
	}
	if a.Piece != nil {
		a.Piece.Deployed = specs.File{} // what ran then is no longer there to check
	}
	for _, m := range arm.Models(a) {
		if err := p.lendWeights(a, m); err != nil {
			return a, err
		}
	}
	return a, nil
}

func (p *Plan) warn(a specs.Arm, format string, args ...any) {
	w := a.Name + ": " + fmt.Sprintf(format, args...)
	p.Notes, p.Warnings = append(p.Notes, "arm "+w), append(p.Warnings, w)
}

// moved turns a path that leads into today's work tree, even by a link, into
// the same path in the revision's copy.
func (p *Plan) moved(tree, path string) string {
	inside := func(dir, path string) bool { return filepath.IsAbs(path) && filepath.IsLocal(disk.Rel(dir, path)) }
	move := func(path string) string {
		if !inside(p.Workshop, path) || inside(tree, path) {
			return path
		}
		return filepath.Join(tree, filepath.FromSlash(disk.Rel(p.Workshop, path)))
	}
	path = move(path)
	if target, err := filepath.EvalSymlinks(path); err == nil && move(target) != target {
		return move(target)
	}
	return path
}

// definedAt returns the arm of the same name in the spec as it was.
func (p *Plan) definedAt(tree string, a specs.Arm) (specs.Arm, error) {
	path := p.formerSpec(tree)
	if path == "" && !arm.Defined(a) {
		return a, fault.New("the spec did not exist at %s, and the arm is nothing but a ref", a.Ref).Hint("write the arm out in full beside ref")
	} else if path == "" {
		p.PartialRef = true
		p.warn(a, "the spec did not exist at %s, so only its files are from there; a change to its model or command is not compared", a.Ref)
		return a, nil
	}
	old, err := specs.Load(path)
	if err != nil {
		return a, fault.Within("the spec as it was at "+a.Ref, err)
	}
	i := slices.IndexFunc(old.Arms, func(b specs.Arm) bool { return b.Name == a.Name })
	if i < 0 {
		return a, fault.New("the spec had no arm named %s at %s", a.Name, a.Ref).Hint("use the name that it had then, or a later revision")
	}
	return old.Arms[i], nil
}

// formerSpec finds the spec in a revision's copy, or returns "". One that was
// renamed in its folder is known by its gate.
func (p *Plan) formerSpec(tree string) string {
	path := p.moved(tree, p.Spec.Path)
	if disk.Exists(path) {
		return path
	}
	entries, _ := os.ReadDir(filepath.Dir(path)) // the folder may be new too
	for _, e := range entries {
		if p.Spec.Gate.Path == "" || disk.Exists(filepath.Join(filepath.Dir(p.Spec.Path), e.Name())) {
			continue
		}
		if old, err := specs.Load(filepath.Join(filepath.Dir(path), e.Name())); err == nil && old.Gate.Path == p.moved(tree, p.Spec.Gate.Path) {
			return old.Path
		}
	}
	return ""
}

func withFiles(a specs.Arm, moved func(string) string) specs.Arm {
	model := func(m *specs.Model) *specs.Model {
		if m != nil {
			m = new(*m)
			m.Dir = moved(m.Dir)
		}
		return m
	}
	a.Model, a.Files = model(a.Model), slices.Clone(a.Files)
	paths := []*string{&a.Dir, &a.System.Path, &a.Examples.Path, &a.Recorded.Path}
	for i := range a.Files {
		paths = append(paths, &a.Files[i])
	}
	a.Command = slices.Clone(a.Command)
	for i, word := range a.Command {
		// What git does not hold, such as an interpreter in the work tree, stays today's.
		if filepath.IsAbs(word) && disk.Exists(moved(word)) {
			paths = append(paths, &a.Command[i])
		}
	}
	if a.Piece != nil {
		a.Piece = new(*a.Piece)
		a.Piece.Model, paths = model(a.Piece.Model), append(paths, &a.Piece.File.Path, &a.Piece.Corpus.Path)
	}
	if m := a.Harness.Memory; m != nil {
		m = new(*m)
		a.Harness.Memory, m.Embeddings, paths = m, model(m.Embeddings), append(paths, &m.Snapshot.Path)
	}
	if c := a.Harness.Compress; c != nil {
		c = new(*c)
		a.Harness.Compress, c.Embeddings = c, model(c.Embeddings)
	}
	for _, path := range paths {
		*path = moved(*path)
	}
	return a
}

// lendWeights links in the files of a launch that git does not hold. Nothing
// else is lent: a program built from today's source would be compared with itself.
func (p *Plan) lendWeights(a specs.Arm, m *specs.Model) error {
	if m == nil || m.Launch == nil {
		return nil
	}
	for _, word := range m.Launch[1:] {
		then, now := filepath.Join(m.Dir, word), filepath.Join(filepath.Dir(p.Spec.Path), word)
		info, err := os.Stat(now)
		if link, _ := os.Readlink(then); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(disk.Rel(p.Workshop, now)) || link != now && disk.Exists(then) {
			continue
		}
		p.PartialRef = true
		p.warn(a, "git does not hold %s, so today's file is used, and a change to it is not compared", word)
		if err := os.MkdirAll(filepath.Dir(then), 0o777); err != nil {
			return err
		}
		if err := os.Symlink(now, then); err != nil && !disk.Exists(then) {
			return err
		}
	}
	return nil
}
