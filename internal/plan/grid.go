package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A Task is a cell without its arm.
type Task struct {
	Scene *scene.Scene
	Case  *scene.Case
	Seed  int
	Unit  uint64 // alike for the tasks of one unit
	// Step is their place in the order of play, and no look falls inside one. Scenes
	// without cases are no sample of each other, so all of theirs on one seed are one step.
	Step uint64
}

// Prints are the fingerprints by which the ledger knows the task's input: its question, and
// the values of its case. A scene without cases is fresh with each seed.
func (t Task) Prints() []uint64 {
	if !t.Scene.HasCases() {
		return []uint64{seal.Sum(t.Case.InputHash.String(), strconv.Itoa(t.Seed)).Short()}
	}
	return append([]uint64{t.Case.InputHash.Short()}, t.Case.ValuePrints...)
}

// isAmong reports whether the inputs have the task's, as it is now or before it was given images.
func (t Task) isAmong(inputs ledger.Inputs) bool {
	return inputs.HasAny(t.Prints()) || inputs.HasAny(t.Case.TextPrints)
}

// A Grid is tasks in the order of play, each unit's together.
type Grid []Task

// Grid lays out the plan. order shuffles the units.
func (p *Plan) Grid(unit specs.Unit, order string) (grid Grid, err error) {
	if err := vetPasses(p, unit); err != nil {
		return nil, err
	}
	related, err := p.relate(unit)
	if err != nil {
		return nil, err
	}
	for _, s := range p.Scenes {
		grid = slices.Grow(grid, len(s.Cases)*len(p.Spec.Seeds))
		for _, c := range s.Cases {
			key := related.root(c.InputHash.String())
			if !s.HasCases() {
				key = "scene " + s.Name
			}
			t := Task{Scene: s, Case: c, Unit: seal.Sum(order, key).Short()}
			for _, seed := range p.Spec.Seeds {
				t.Seed = seed
				if CellIsUnit(unit, s) {
					t.Unit = seal.Sum(order, key, strconv.Itoa(t.Seed)).Short()
				}
				t.Step = t.Unit
				if !s.HasCases() {
					t.Step = seal.Sum(order, "seed", strconv.Itoa(t.Seed)).Short()
				}
				grid = append(grid, t)
			}
		}
	}
	slices.SortFunc(grid, func(a, b Task) int {
		if a.Step != b.Step || a.Unit != b.Unit {
			return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(a.Unit, b.Unit))
		}
		return cmp.Or(cmp.Compare(a.Scene.Name, b.Scene.Name), cmp.Compare(a.Case.ID, b.Case.ID), a.Seed-b.Seed)
	})
	return grid, nil
}

// TryGrid is what --try plays: each scene's first three cases on its first
// seed, or the first three seeds of a scene without cases.
func (p *Plan) TryGrid() (grid Grid) {
	for _, s := range p.Scenes {
		cases := s.Cases[:min(triedCases, len(s.Cases))]
		seeds := p.Spec.Seeds[:1]
		if !s.HasCases() {
			seeds = p.Spec.Seeds[:min(triedCases, len(p.Spec.Seeds))]
		}
		for _, c := range cases {
			for _, seed := range seeds {
				grid = append(grid, Task{Scene: s, Case: c, Seed: seed})
			}
		}
	}
	return grid
}

// triedCases is how many cases of a scene --try plays.
const triedCases = 3

// Inputs are the fingerprints of all that the grid plays.
func (g Grid) Inputs() ledger.Inputs {
	var prints []uint64
	for i, t := range g {
		if i == 0 || t.Case != g[i-1].Case || !t.Scene.HasCases() {
			prints = append(prints, t.Prints()...)
		}
	}
	return ledger.Inputs{}.Union(prints)
}

// Count is how many of the grid's cases are among the inputs. In a scene
// without cases, each seed is one.
func (g Grid) Count(inputs ledger.Inputs) (n int) {
	if len(inputs) == 0 {
		return 0
	}
	counted := map[*scene.Case]bool{}
	for _, t := range g {
		if !counted[t.Case] && t.isAmong(inputs) {
			counted[t.Case] = t.Scene.HasCases()
			n++
		}
	}
	return n
}

// Without is the grid less the tasks that are among the inputs.
func (g Grid) Without(inputs ledger.Inputs) Grid {
	if len(inputs) == 0 {
		return g
	}
	return g.Where(func(t Task) bool { return !t.isAmong(inputs) })
}

// Seen counts the grid's cases that the starts played, and names those runs.
func (g Grid) Seen(starts []*ledger.Start) (cases int, runs []string) {
	if len(starts) == 0 {
		return 0, nil
	}
	var all []uint64
	own := g.Inputs().Union(g.textPrints())
	for _, s := range starts {
		if !own.HasAny(s.Inputs) {
			continue
		}
		all = append(all, s.Inputs...)
		run := fmt.Sprintf("%s (%s)", s.Run, s.Date.Format(time.DateOnly))
		if !slices.Contains(runs, run) {
			runs = append(runs, run)
		}
	}
	return g.Count(ledger.Inputs{}.Union(all)), runs
}

func (g Grid) textPrints() (prints []uint64) {
	for _, t := range g {
		prints = append(prints, t.Case.TextPrints...)
	}
	return prints
}

// Size is how much of the grid measures an axis.
func (g Grid) Size(axis string) gates.Size { return g.SizeWithin(nil, axis) }

// SizeWithin is [Grid.Size] for the cases of a slice.
func (g Grid) SizeWithin(slice Slice, axis string) (size gates.Size) {
	var lastUnit uint64
	var withCases, withoutCases bool
	for _, t := range g {
		if !slice.Measures(t, axis) {
			continue
		}
		if t.Scene.HasCases() {
			withCases = true
		} else {
			withoutCases = true
		}
		size.Cells++
		if size.Units == 0 || t.Unit != lastUnit {
			size.Units++
			lastUnit = t.Unit
		}
	}
	size.Mixed = withCases && withoutCases
	return size
}

// Steps counts the grid's steps.
func (g Grid) Steps() (n int) {
	for i, t := range g {
		if i == 0 || t.Step != g[i-1].Step {
			n++
		}
	}
	return n
}

// Looks returns how many tasks each look takes in. The last takes all.
func (g Grid) Looks(looks int) (ends []int) {
	steps, step := g.Steps(), 0
	for i, t := range g {
		if i+1 < len(g) && g[i+1].Step == t.Step {
			continue
		}
		step++
		for len(ends) < looks && step*looks >= (len(ends)+1)*steps {
			ends = append(ends, i+1)
		}
	}
	return ends
}
