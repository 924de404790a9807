package runner

import (
	"math"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

// comparableCells holds cells that did not all take the same test.
func (l *line) comparableCells() error {
	for arm, served := range l.board.served {
		if len(served) > 1 && !l.Spec.Exceptions.AllowNonstandard {
			return l.swapped(arm, served[0], served[1])
		}
	}
	if j := l.judging(); len(j.Served) > 1 && !l.Spec.Exceptions.AllowNonstandard {
		return held(verdict.HeldAtMeasurement, "have one model give every label: "+l.relabelCommand()+"; or accept the stamp nonstandard with allow_nonstandard: true in the spec",
			"the judge's server answered as more than one model: %s", text.List(j.Served, 3))
	}
	if l.reopened {
		return nil
	}
	for axis, a := range l.Axes {
		if err := l.underCap(axis, a); err != nil {
			return err
		}
	}
	return nil
}

// meaningful holds a complete grid whose numbers would not mean what they seem to.
func (l *line) meaningful() error {
	for _, r := range l.rules {
		// With the incumbent idle, no candidate differs from it.
		if r.Measure != nil && !l.reopened && (!l.board.idle[0] || !r.Measure.Test.Paired()) {
			if err := l.testable(r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *line) testable(r gates.Rule) error {
	axis, paired := r.Measure.Axis, r.Measure.Test.Paired()
	for arm := 1; arm < len(l.Arms); arm++ {
		if !l.passesUnplayed(arm, r) && l.seedless(arm, axis.Name) && (!paired || l.seedless(0, axis.Name)) {
			return held(verdict.HeldAtMeasurement,
				`give the scene cases, with unit: "case" in the gate; or let the arms sample, with a temperature above 0`,
				"cells are the units of the rule %s, but the seeds changed nothing: each arm gave the same events every time, so one result would count as many", r.Name)
		}
	}
	switch {
	case paired && l.board.usage[0].Cells == 0:
		return held(verdict.HeldAtMeasurement, "mend the incumbent"+l.priceOfMending(),
			"the incumbent answered in no cell, so there is nothing to compare with: %s", l.board.why[0])
	case r.Measure.Test == verdict.HoldsWithin && l.allScores(axis, func(x float64) bool { return x == axis.Worst() }):
		return held(verdict.HeldAtMeasurement, "look at the replies in cells.arrow, and mend the check",
			"every arm takes the worst score on %s in every cell, so the rule %s could not have failed", axis.Name, r.Name)
	case r.Measure.Clip > 0 && r.Measure.Clip < axis.Max-axis.Min && l.allScores(axis, func(x float64) bool { return x == axis.Min || x == axis.Max }):
		return held(verdict.HeldAtMeasurement, "use a gate without clip, on fresh cases",
			"the rule %s is clipped, but every score of %s lies at an end of its range, and a clip would distort such an axis", r.Name, axis.Name)
	}
	return nil
}

func (l *line) allScores(a verdict.Axis, holds func(float64) bool) bool {
	axis := l.board.axis(a.Name)
	for i := range l.board.cells {
		if x := l.board.value(i, axis); !math.IsNaN(x) && !holds(x) {
			return false
		}
	}
	return true
}

// underCap holds a cell that passed a declared cap. Cutting it to the cap would hide the overrun.
func (l *line) underCap(axis int, a verdict.Axis) error {
	for i := range l.board.cells {
		if x := l.board.value(i, axis); !a.Unbounded() && (x < a.Min || x > a.Max) {
			return held(verdict.HeldAtMeasurement, "declare a range that no cell can leave, or none",
				"%s has %s of %v, outside the declared range [%v, %v]", l.board.key(i), a.Name, x, a.Min, a.Max)
		}
	}
	return nil
}

// seedless reports whether an arm repeated itself on every input whose cells
// count as separate units.
func (l *line) seedless(arm int, axis string) bool {
	type first struct{ unit, events uint64 }
	seen, repeated := map[seal.Digest]first{}, false
	for i := arm; i < len(l.board.cells); i += l.board.arms {
		t, c := l.board.task(i), l.board.cells[i]
		if c.status != cell.Done && c.status != cell.Failed || !t.Scene.Measures(axis) || !plan.CellIsUnit(l.unit, t.Scene) {
			continue
		}
		if f, ok := seen[t.Case.InputHash]; !ok {
			seen[t.Case.InputHash] = first{t.Unit, c.events}
		} else if f.unit != t.Unit {
			if f.events != c.events {
				return false
			}
			repeated = true
		}
	}
	return repeated
}
