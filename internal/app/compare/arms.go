package compare

import (
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// An Arm is one file's results under the name that the comparison gives them.
type Arm struct {
	*recorded.Source
	Name string
	File string // as the user named it

	// byCase has the arm's cells for each of the comparison's cases, in the order of their seeds.
	byCase   [][]recorded.Cell
	seeds    map[int]bool
	measures map[sceneAxis]bool
}

type sceneAxis struct{ scene, axis string }

// paired gives the arm's cells in order, with those that stand for its gaps.
func (a *Arm) paired() iter.Seq[*recorded.Cell] {
	return func(yield func(*recorded.Cell) bool) {
		for _, cells := range a.byCase {
			for i := range cells {
				if !yield(&cells[i]) {
					return
				}
			}
		}
	}
}

// The names of the settings by which a comparison's journal says where each arm's results came from.
const (
	FileSetting   = "file"
	FormatSetting = "format"
)

// stored is the arm as the comparison's journal has it.
func (a *Arm) stored(rec *results.Record) results.Arm {
	settings := map[string]string{FileSetting: filepath.ToSlash(a.place()), FormatSetting: a.Format}
	for name, value := range map[string]string{"model": a.Model, "arm": a.Select.Arm, "scorer": a.Select.Scorer} {
		if value != "" {
			settings[name] = value
		}
	}
	return results.Arm{Name: a.Name, Hash: rec.Hashes["arms."+a.Name], Settings: settings}
}

// place names the arm's file in an error.
func (a *Arm) place() string { return text.Path(a.File) }

const incumbent = "incumbent"

var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,29}$`)

func readArms(paths []string, opt Options) (arms []*Arm, err error) {
	if len(paths) == 1 {
		paths = slices.Repeat(paths, max(1, len(opt.Arms), len(opt.Scorers)))
	}
	if len(paths) == 1 {
		return nil, fault.New("there is nothing to compare %s with", text.Path(paths[0])).
			Hint("name a second file; for two arms of this one, give --arm or --scorer twice")
	}
	picked, err := spread("--arm", opt.Arms, len(paths))
	if err != nil {
		return nil, err
	}
	scorers, err := spread("--scorer", opt.Scorers, len(paths))
	if err != nil {
		return nil, err
	}
	unused := maps.Clone(opt.Columns)
	for i, path := range paths {
		sel := recorded.Select{
			Arm: picked[i], Scorer: scorers[i], Columns: opt.Columns, Shared: true, Lower: withPlain(opt.Lower),
			CaseColumns: true, Slices: opt.Slices,
		}
		source, err := recorded.Read(path, sel)
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(unused, func(ours, _ string) bool { return source.Select.Columns[ours] != "" })
		arms = append(arms, &Arm{Source: source, Name: armName(picked, i), File: path})
		arms[i].dropUnasked()
		arms[i].countProcess()
	}
	if len(unused) > 0 {
		ours := slices.Min(slices.Collect(maps.Keys(unused)))
		return nil, fault.At("--column "+ours, "no file is a table with a column %q", unused[ours]).
			Hint("fix the name, or leave the flag out")
	}
	return arms, nil
}

// spread gives each file its value of a flag.
func spread(flag string, values []string, files int) ([]string, error) {
	switch len(values) {
	case 0:
		return make([]string, files), nil
	case 1:
		return slices.Repeat(values, files), nil
	case files:
		return values, nil
	}
	return nil, fault.New("%s is given %d times for %s", flag, len(values), text.Count(files, "file")).
		Hint(`give it once, or once for each file in order, with "" for a file that needs none`)
}

var reserved = regexp.MustCompile(`^(incumbent|candidate\d*)$`)

// armName keeps a candidate's own name if it is plain and tells it from the others.
func armName(picked []string, i int) string {
	name := picked[i]
	unique := !slices.Contains(picked[:i], name) && !slices.Contains(picked[i+1:], name)
	switch {
	case i == 0:
		return incumbent
	case plainName.MatchString(name) && !reserved.MatchString(name) && unique:
		return name
	case len(picked) == 2:
		return "candidate"
	}
	return fmt.Sprint("candidate", i)
}
