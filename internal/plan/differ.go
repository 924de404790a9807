package plan

import (
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/git"
)

// compareFiles finds the candidates whose programs have other files than the incumbent's.
func (l loader) compareFiles() (err error) {
	incumbent := l.Arms[0]
	l.FilesDiffer = make([]bool, len(l.Arms))
	for n, a := range l.Arms {
		if n == 0 || !a.HasUnlisted() || !incumbent.HasUnlisted() {
			continue
		}
		l.FilesDiffer[n] = !slices.Equal(contentsOf(a), contentsOf(incumbent))
		if !l.FilesDiffer[n] && a.Commit != incumbent.Commit {
			l.FilesDiffer[n], err = l.revisionsDiffer(incumbent.Commit, a.Commit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// contentsOf returns the hashes of the files that an arm's command, launch or MCP servers name.
func contentsOf(a *arm.Arm) (hashes []string) {
	needs := a.Needs()
	if needs.Program != nil {
		hashes = needs.Program.Contents()
	}
	if needs.Model != nil && needs.Model.Server() != nil {
		hashes = append(hashes, needs.Model.Server().Contents()...)
	}
	for _, server := range a.Servers {
		if server.Program != nil {
			hashes = append(hashes, server.Program.Contents()...)
		}
	}
	return hashes
}

// revisionsDiffer leaves out the files of the test itself. An empty commit stands for the work tree.
func (l loader) revisionsDiffer(a, b string) (bool, error) {
	commit, other := max(a, b), min(a, b)
	paths, err := git.Revision{Root: l.Workshop, Commit: commit}.ChangedAt(other)
	ofTest := []string{l.Spec.Path, l.Spec.Gate.Path, gates.LockPath(l.Spec.Gate.Path)}
	shapesArm := func(path string) bool { return !slices.Contains(ofTest, path) && !isInside(l.Ledger, path) }
	return slices.ContainsFunc(paths, shapesArm), err
}
