package plan

import (
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// A lender supplies a revision's copy with what git does not hold.
type lender struct{ revision }

func hasCommand(a specs.Arm) bool { return len(a.Command) > 0 || len(a.Produce) > 0 }

// launchedBy returns the models that an arm launches, its piece's among them.
func launchedBy(a specs.Arm) []*specs.Model {
	models := arm.Models(a)
	if a.Piece != nil {
		models = append(models, a.Piece.Model)
	}
	return slices.DeleteFunc(models, func(m *specs.Model) bool { return m == nil || m.Launch == nil })
}

// lend gives an arm today's files where git can give it none, and returns the loans.
// Without its index or its packages the arm would play worse than it ever did, and any change would pass.
func (r lender) lend(a specs.Arm) (git.Loans, error) {
	startsServer := slices.ContainsFunc(a.MCP, func(s specs.MCPServer) bool { return s.Command != nil })
	runsPrograms := hasCommand(a) || len(launchedBy(a)) > 0 || startsServer || len(checkersOf(a)) > 0
	lacking := r.lacking(a)
	if !runsPrograms && len(lacking) == 0 && len(a.Skills) == 0 {
		return nil, nil
	}
	names, err := r.Unheld()
	if err != nil {
		return nil, err
	}
	unheld := git.Loans{}
	for _, name := range names {
		unheld[name] = name
	}
	wanted := r.ownLoans(a, unheld)
	maps.Copy(wanted, unheld)
	if !runsPrograms {
		wanted = only(wanted, append(lacking, r.inSkills(a, names)...))
	}
	loans := r.Fit(wanted, r.useless)
	lent, err := r.Lend(loans, git.Terms{Withheld: r.withheld, Linked: isLinked, Kept: isPiece})
	if err != nil {
		return nil, err
	}
	r.warnOfLoans(a, loans, lent)
	if runsPrograms {
		r.lendSiblings(a)
	}
	// Only the incumbent's lack can get a change accepted.
	if runsPrograms && a.Name == specs.Incumbent {
		err = r.warnOfUntracked(a, loans)
	}
	// Lending clears away what git does not hold, and the spec's folder may be new.
	return loans, errors.Join(err, r.makeLedger(), os.MkdirAll(a.Dir, 0o777))
}

// only narrows loans to these names.
func only(loans git.Loans, names []string) git.Loans {
	kept := git.Loans{}
	for _, name := range names {
		for lent, source := range loans {
			if rest, found := strings.CutPrefix(name+"/", lent+"/"); found {
				kept[name] = path.Join(source, rest)
			}
		}
	}
	return kept
}

func (r lender) warnOfLoans(a specs.Arm, loans git.Loans, lent git.Lent) {
	used := slices.Compact(slices.Sorted(maps.Values(loans)))
	used = slices.DeleteFunc(used, func(name string) bool {
		hasFiles, _ := contents(filepath.Join(r.Root, name))
		return !hasFiles
	})
	if len(used) == 0 {
		return
	}
	r.warnPartial(a, "git does not track %s, so the arm uses the current version. "+
		"A change there is not compared", text.List(used, 5))
	if len(lent.Linked) > 0 {
		r.warn(a, "files that are very large or may contain a key are not copied, so both arms read and write %s",
			text.List(lent.Linked, 5))
	}
	if lent.Shared {
		r.warn(a, "another run is using the arm's copy of those files, so the copy was not updated")
	}
}

// lacking lists the snapshot, piece and corpus that an arm names and the revision does not hold.
func (r lender) lacking(a specs.Arm) (names []string) {
	var files []specs.File
	if a.Harness.Memory != nil {
		files = append(files, a.Harness.Memory.Snapshot)
	}
	if a.Piece != nil {
		files = append(files, a.Piece.File, a.Piece.Corpus)
	}
	for _, file := range files {
		if isInside(r.Dir, file.Path) && !r.Holds(file.Path) {
			names = append(names, disk.Rel(r.Dir, file.Path))
		}
	}
	return names
}

// inSkills lists those of some names that lie in one of an arm's skills.
func (r lender) inSkills(a specs.Arm, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		holdsIt := func(folder specs.File) bool { return isInside(folder.Path, filepath.Join(r.Dir, name)) }
		return !slices.ContainsFunc(a.Skills, holdsIt)
	})
}

// ownLoans are those that depend on the spec: the ignored files that moved along
// with it, and what a launch names, such as weights that git does not even ignore.
func (r lender) ownLoans(a specs.Arm, unheld git.Loans) git.Loans {
	loans := git.Loans{}
	for name := range unheld {
		if old := r.besideOldSpec(filepath.Join(r.Dir, filepath.FromSlash(name))); old != "" {
			loans[disk.Rel(r.Dir, old)] = name
		}
	}
	for _, m := range launchedBy(a) {
		for _, then := range namedBy(m) {
			if !isInside(r.Dir, then) || r.Holds(then) {
				continue
			}
			name := disk.Rel(r.Dir, then)
			besideSpec := filepath.Join(filepath.Dir(r.plan.Spec.Path), disk.Rel(m.Dir, then))
			for _, now := range []string{besideSpec, filepath.Join(r.Root, name)} {
				if isInside(r.Root, now) && disk.Exists(now) {
					loans[name] = disk.Rel(r.Root, now)
				}
			}
		}
	}
	return loans
}

// namedBy lists the paths that a launch may name. The program is not among them, since it is built from today's source.
func namedBy(m *specs.Model) []string {
	paths := slices.Clone(m.Files)
	for _, word := range m.Launch[1:] {
		if _, path := proc.CutFlag(word); !filepath.IsAbs(path) {
			paths = append(paths, filepath.Join(m.Dir, path))
		}
	}
	return paths
}
