package ablate

import (
	"context"
	"fmt"
	"math"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/sequential"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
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
			"and even a shorter file that changed nothing would need %d. Bring the spec to %d units or more",
			rule.Axis.Name, units, needed, 2*needed)
		tightest := -test.LowerIfAll(0) / (rule.Axis.Max - rule.Axis.Min)
		if margin := math.Floor(100*tightest+1) / 100; margin <= widestMargin {
			warning += fmt.Sprintf(", or accept a larger loss with --margin %g or more", margin)
		}
		warnings = append(warnings, warning)
	}
	return warnings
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
	if cases := h.grid.Count(played.grid.Inputs()); cases > 0 {
		warnings = append(warnings, fmt.Sprintf(held+"%s set aside have the values of a case that is played. "+
			"Keep each case in one scene, or give all scenes the same rows", text.Count(cases, "case")))
	}
	return warnings, nil
}
