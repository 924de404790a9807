package admit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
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
			Hint("take them out again; a run with recorded results is extended only from its reserve")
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

// keepsMix keeps the test from drifting towards the scene in which a candidate looks best.
// It goes by all that was ever added, so that small batches cannot each round the same way.
func keepsMix(t *Terms) error {
	type counts struct {
		scene         string
		frozen, added float64
	}
	var scenes []counts
	var all counts
	for _, s := range t.Plan.Scenes {
		if !s.HasCases() {
			continue
		}
		own := counts{scene: s.Name}
		for _, c := range s.Cases {
			if t.Plan.Added[c] {
				own.added++
			} else {
				own.frozen++
			}
		}
		scenes = append(scenes, own)
		all.frozen += own.frozen
		all.added += own.added
	}
	var off []string
	for _, own := range scenes {
		if due := all.added * own.frozen / all.frozen; math.Abs(own.added-due) >= 1 {
			off = append(off, fmt.Sprintf("%s has %.0f, and its share is %.0f", own.scene, own.added, due))
		}
	}
	if len(off) == 0 {
		return nil
	}
	return hold.Because(verdict.HeldAtGate, "the added cases do not keep the grid's mix of scenes: %s",
		strings.Join(off, "; ")).
		Next("add cases to each scene in proportion to those that were frozen, then " + runAgain)
}
