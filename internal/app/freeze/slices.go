package freeze

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// foreseeSlices holds a gate none of whose slices could be shown worse, and otherwise notes those that could not.
func foreseeSlices(f *Frozen, p *plan.Plan, grid plan.Grid) error {
	gate := f.Gate
	tests, err := admit.SliceTestsOf(&admit.Terms{Plan: p, Gate: gate})
	if err != nil || len(tests) == 0 {
		return err
	}
	if gate.Units > 0 {
		grid = grid.First(gate.Units)
	}
	measured := slices.DeleteFunc(slices.Clone(gate.Rules), func(r specs.Rule) bool { return r.Axis == "" })
	_, level := bands.Levels(gate.Looks, gate.Looks, 1, len(measured)+len(tests))

	var small []string
	needed, anyCouldShow := 0, false
	for _, s := range tests {
		fewest := admit.UnitsToShowHarm(s.Axis, gate.Running, level)
		if grid.SizeWithin(s.Slice, s.Axis.Name).Units >= fewest {
			anyCouldShow = true
			continue
		}
		needed = max(needed, fewest)
		small = text.AppendNew(small, conclude.SliceName(s.Column, s.Value))
	}
	if !anyCouldShow {
		return hold.Because(verdict.HeldAtGate,
			"%s: no slice could be shown worse, since even a slice that fails every case needs %d units, "+
				"and each has fewer",
			gate.Slices.Place, needed).
			Next("name a column with fewer values, add cases, or remove slices. Then " +
				hold.Freeze(p.Spec.Path, false))
	}
	if len(small) > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("these slices will be too small to tell, with fewer than %d units: %s",
			needed, text.List(small, 10)))
	}
	return nil
}

// foreseeTurns notes each name in first_of that no candidate has, since it may be misspelt.
func foreseeTurns(f *Frozen, p *plan.Plan) {
	if !plan.InTurn(f.Gate) {
		return
	}
	for _, name := range f.Gate.Choose.Arms {
		if !slices.ContainsFunc(p.Candidates(), func(a *arm.Arm) bool { return a.Name == name }) {
			f.Notes = append(f.Notes, "first_of names "+name+", which the spec does not have")
		}
	}
}
