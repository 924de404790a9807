package admit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// vetAdded holds added cases that are no new sample of what the gate measures. The terms' grid must be whole.
func vetAdded(c *Check, added map[*scene.Case]bool) error {
	if len(added) == 0 {
		return nil
	}
	t := &c.terms
	if recorded := t.Plan.Recorded(); recorded != nil {
		return fault.At(recorded.Spec.Place, "is recorded, so it cannot play cases that are added now").
			Hint("take them out again; a run with recorded results can be extended only from its reserve")
	}
	return cmp.Or(unitsAreNew(t, added), keepsMix(t))
}

// unitsAreNew keeps one unit from counting twice.
func unitsAreNew(t *Terms, added map[*scene.Case]bool) error {
	old := map[uint64]bool{}
	for _, task := range t.Grid {
		if !added[task.Case] {
			old[task.Unit] = true
		}
	}
	var places []string
	for _, task := range t.Grid {
		if added[task.Case] && old[task.Unit] {
			places = append(places, task.Case.Row.Place)
		}
	}
	if len(places) == 0 {
		return nil
	}
	slices.Sort(places)
	return hold.Because(verdict.HeldAtGate, "these added cases belong to units that the lock already has: %s",
		text.List(slices.Compact(places), 5)).
		Next("take them out. Each shares its question, its row or its group with an earlier case")
}

// keepsMix keeps the test from drifting towards the scene or the slice in which a candidate looks best.
// It goes by all that was ever added, so that small batches cannot each round the same way.
func keepsMix(t *Terms) error {
	kind, parts := "scene", sceneParts(t)
	off := offTheirShares(t, parts)
	if len(off) == 0 {
		var err error
		parts, err = sliceParts(t)
		if err != nil {
			return err
		}
		kind, off = "slice", offTheirShares(t, parts)
	}
	if len(off) == 0 {
		return nil
	}
	return hold.Because(verdict.HeldAtGate, "the added cases do not keep the grid's mix of %ss: %s",
		kind, strings.Join(off, "; ")).
		Next("add cases to each " + kind + " in the same proportions as the frozen cases, then " + runAgain)
}

// A part is some of the cases, under the name that a person knows them by.
type part struct {
	name  string
	cases plan.Slice
}

func sceneParts(t *Terms) (parts []part) {
	for _, s := range t.Plan.Scenes {
		cases := plan.Slice{}
		for _, c := range s.Cases {
			cases[c] = true
		}
		parts = append(parts, part{s.Name, cases})
	}
	return parts
}

// sliceParts are the slices that the gate names, in its rules and in its slices.
func sliceParts(t *Terms) (parts []part, err error) {
	for _, r := range t.Gate.Rules {
		name := scene.SpellWhere(r.Where)
		if r.Where != "" && !slices.ContainsFunc(parts, func(p part) bool { return p.name == name }) {
			parts = append(parts, part{name, plan.Where(t.Plan, r.Where)})
		}
	}
	if t.Gate.Slices.Name == "" {
		return parts, nil
	}
	divided, err := plan.SlicesOf(t.Plan, t.Gate.Slices)
	for _, s := range divided {
		parts = append(parts, part{conclude.SliceName(s.Column, s.Value), s.Slice})
	}
	return parts, err
}

// offTheirShares words each part that has a whole case more or less than its share of those that were added.
func offTheirShares(t *Terms, parts []part) (off []string) {
	allFrozen, allAdded := countFrozenAndAdded(t.Plan, nil)
	for _, p := range parts {
		frozen, added := countFrozenAndAdded(t.Plan, p.cases)
		if due := allAdded * frozen / allFrozen; math.Abs(added-due) >= 1 {
			off = append(off, fmt.Sprintf("%s has %.0f, and should have %.0f", p.name, added, due))
		}
	}
	return off
}

// countFrozenAndAdded leaves out the scenes without cases, to which none can be added.
func countFrozenAndAdded(p *plan.Plan, within plan.Slice) (frozen, added float64) {
	for _, s := range p.Scenes {
		for _, c := range s.Cases {
			switch {
			case !s.HasCases() || !within.Has(plan.Task{Case: c}):
			case p.Added[c]:
				added++
			default:
				frozen++
			}
		}
	}
	return frozen, added
}
