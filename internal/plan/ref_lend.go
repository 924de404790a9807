package plan

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/specs"
)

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
func (r revision) lend(a specs.Arm) (git.Loans, error) {
	runsPrograms := hasCommand(a) || len(launchedBy(a)) > 0
	lacking := r.lacking(a)
	if !runsPrograms && len(lacking) == 0 {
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
	common := r.Fit(unheld, r.withheld)
	own := r.Fit(r.ownLoans(a, unheld), r.withheld)
	maps.DeleteFunc(own, func(name, _ string) bool { return common.Cover(name) })
	if err := r.Lend(common, disk.Rel(r.Root, r.plan.Spec.Path)+" "+a.Name, own); err != nil {
		return nil, err
	}

	loans := maps.Clone(common)
	maps.Copy(loans, own)
	used := slices.Compact(slices.Sorted(maps.Values(loans)))
	if !runsPrograms {
		used = slices.DeleteFunc(lacking, func(name string) bool { return !loans.Cover(name) })
	}
	if len(used) > 0 {
		r.warnPartial(a, "git does not hold %s, so it gets today's, and a change there is not compared",
			text.List(used, 5))
	}
	return loans, nil
}

// lacking lists the snapshot, piece and corpus that an arm names and the revision does not hold.
func (r revision) lacking(a specs.Arm) (names []string) {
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

// ownLoans are those that depend on the spec: the ignored files that moved along
// with it, and what a launch names, such as weights that git does not even ignore.
func (r revision) ownLoans(a specs.Arm, unheld git.Loans) git.Loans {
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

// withheld reports whether a path of the work tree is never lent: it is masterwork's own, or has nothing of use.
func (r revision) withheld(today string) bool {
	own := []string{r.plan.Runs}
	for _, name := range []string{workshop.Runs, workshop.Ledger, workshop.Served} {
		own = append(own, filepath.Join(r.Root, name))
	}
	if slices.ContainsFunc(own, func(folder string) bool { return isInside(folder, today) }) {
		return true
	}
	// A folder that once took runs by --out has copies of its own.
	if disk.Exists(filepath.Join(today, refsFolder)) {
		return true
	}
	return slices.ContainsFunc(strings.Split(disk.Rel(r.Root, today), "/"), isLitter) || !holdsAnything(today)
}

// isLitter reports whether a file or folder of this name is a tool's cache, or an editor's own.
// Bytecode would bring today's code to the baseline, and the rest would stamp every run for nothing.
func isLitter(name string) bool {
	return proc.ShapesNothing(name) ||
		slices.Contains([]string{".DS_Store", "Thumbs.db", ".idea", ".vscode", ".coverage", ".gitignore"}, name) ||
		slices.Contains([]string{".pyc", ".pyo", ".swp", ".swo"}, filepath.Ext(name)) ||
		strings.HasSuffix(name, "~")
}

// holdsAnything is false for a path that is gone, and for a folder with nothing but litter in it.
func holdsAnything(root string) bool {
	errFound := errors.New("found")
	err := filepath.WalkDir(root, func(_ string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
			return nil
		case entry.IsDir() && isLitter(entry.Name()):
			return filepath.SkipDir
		case entry.IsDir() || isLitter(entry.Name()):
			return nil
		}
		return errFound
	})
	return errors.Is(err, errFound)
}
