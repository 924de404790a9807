package ablate

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/sequential"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// The halves of a spec's units.
const (
	playedHalf = 1
	asideHalf  = 2
)

// A half is some of the units, with the incumbent alone.
type half struct {
	*plan.Plan
	grid    plan.Grid
	quality quality
}

func loadHalf(ctx context.Context, spec specs.Spec, number int, opt Options) (half, error) {
	spec.Half = number
	spec.Arms = spec.Arms[:1]
	p, err := plan.ToPlay(ctx, &spec, opt.Out)
	if err != nil {
		return half{}, err
	}
	defer p.Release()
	grid, err := p.Grid(plan.ByCase, "")
	return half{Plan: p, grid: grid, quality: qualityOf(p, opt.Margin)}, err
}

// tooFew says so if the gate could not accept even a file that does exactly as well on every unit.
func (h half) tooFew() (warnings []string) {
	for _, rule := range h.quality {
		units := h.grid.Size(rule.Axis.Name).Units
		test := sequential.PlanOf(rule, units, bands.Alpha, bands.Alpha)
		needed := test.UnitsToFire(0)
		if units >= needed {
			continue
		}
		warning := fmt.Sprintf("the units set aside are too few to decide: %s has %d, "+
			"and even a shorter file that changed nothing would need %d. Give that axis %d units or more in all",
			rule.Axis.Name, units, needed, 2*needed)
		tightest := -test.LowerIfAll(0) / (rule.Axis.Max - rule.Axis.Min)
		if margin := math.Floor(100*tightest+1) / 100; margin <= widestMargin {
			warning += fmt.Sprintf(", or accept a larger loss with --margin %g or more", margin)
		}
		warnings = append(warnings, warning)
	}
	return warnings
}

// unevenScenes says which scenes could be lost whole without a finding or the gate showing it.
func unevenScenes(played, aside half) (warnings []string) {
	if names := played.scenesNotIn(aside); names != nil {
		warnings = append(warnings, "the gate will say nothing about scenes with no "+
			"case set aside: "+text.List(names, 5))
	}
	if names := aside.scenesNotIn(played); names != nil {
		warnings = append(warnings, "the findings say nothing about scenes with no case played: "+text.List(names, 5))
	}
	for _, rule := range played.quality {
		if names := played.scenesWithinMargin(rule); names != nil {
			warnings = append(warnings, fmt.Sprintf("%s is a mean over several scenes, so a shorter file could fail "+
				"every case of %s and still pass. To protect such a scene, give its axis a name of its own",
				rule.Axis.Name, text.List(names, 5)))
		}
	}
	return warnings
}

func (h half) scenesNotIn(other half) (names []string) {
	for _, s := range h.Scenes {
		if !slices.ContainsFunc(other.Scenes, func(o *scene.Scene) bool { return o.Name == s.Name }) {
			names = append(names, s.Name)
		}
	}
	return names
}

// scenesWithinMargin names the scenes whose share of an axis is less than the rule's margin.
func (h half) scenesWithinMargin(rule verdict.Rule) (names []string) {
	axis := rule.Axis
	units, total := map[string]int{}, 0
	for _, s := range h.Scenes {
		if s.Checks(axis.Name) {
			units[s.Name] = h.grid.Where(func(task plan.Task) bool { return task.Scene == s }).CountUnits()
			total += units[s.Name]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(units)) {
		if float64(units[name])/float64(total)*(axis.Max-axis.Min) < rule.Threshold {
			names = append(names, name)
		}
	}
	return names
}

// seen says so if the gate will be held for cases whose results are known, or will be once the other half has played.
func (h half) seen(played half) (warnings []string, err error) {
	l, err := ledger.Read(h.Ledger)
	if err != nil {
		return nil, err
	}
	const held = "the test of a shorter file will be held: "
	// No lock has this id, so the runs under every gate count.
	if cases, runs := h.grid.Seen(l.Revealing("none", h.Arms[0].Hash, nil)); cases > 0 {
		warnings = append(warnings, fmt.Sprintf(held+"%s set aside already played in %s. Point its spec at fresh cases",
			text.Count(cases, "case"), text.List(runs, 3)))
	}
	if shown, _, _ := plan.Distilled(h.grid, plan.ByCase, ledger.Distillations(l)); len(shown) > 0 {
		warnings = append(warnings, fmt.Sprintf(held+"a skill was distilled from %s set aside. "+
			"Point its spec at fresh cases", text.Count(plan.CountCases(shown), "case")))
	}
	if cases := h.grid.Count(played.grid.Inputs()); cases > 0 {
		warnings = append(warnings, fmt.Sprintf(held+"%s set aside have the values of a case that is played. "+
			"Keep each case in one scene, or give all scenes the same rows", text.Count(cases, "case")))
	}
	return warnings, nil
}
