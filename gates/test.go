package gates

import (
	"fmt"
	"math"
	"slices"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/sequential"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A test is the fixed or the running one, with the level at which it accepts a whole grid.
type test struct {
	running bool
	alpha   float64
}

func (l *Lock) test() test {
	accept, _ := bands.Levels(l.Looks, l.Looks, l.Attempts, 1)
	return test{running: l.Running, alpha: accept}
}

// best is the value of every unit in the best run that must be able to pass:
// an unchanged arm under a margin, else a perfect one.
func best(m verdict.Rule) float64 {
	if m.Test == verdict.HoldsWithin {
		return 0
	}
	return m.Scale().Hi
}

// unitsToFire is the fewest on which the best run passes a rule.
func (t test) unitsToFire(m verdict.Rule) int {
	if t.running {
		return sequential.PlanOf(m, 0, t.alpha, t.alpha).UnitsToFire(best(m))
	}
	boundary, _ := m.Lines()
	return m.Scale().UnitsToFire(best(m), boundary, t.alpha)
}

// tightest is the line, on the rule's scale, that the best run on so many units just clears. It may be infinite.
func (t test) tightest(m verdict.Rule, units int) float64 {
	if t.running {
		return sequential.PlanOf(m, units, t.alpha, t.alpha).LowerIfAll(best(m))
	}
	bestRun, err := bands.NewSample(slices.Repeat([]float64{best(m)}, units), m.Scale())
	if err != nil {
		return math.Inf(-1)
	}
	return bestRun.Lower(t.alpha)
}

// wayToLoosen offers the tightest threshold that so many units support. It is empty if no looser one would help.
func (t test) wayToLoosen(m verdict.Rule, units int) string {
	if m.Test == verdict.Beats || m.Test == verdict.BeatsBy {
		return ""
	}
	line := t.tightest(m, units)
	threshold := m.Plain(line)
	if math.IsInf(line, 0) || math.IsInf(threshold, 0) {
		return ""
	}
	if m.Test.Paired() {
		threshold = math.Abs(threshold)
	}
	return fmt.Sprintf("; or loosen %s past %s, the tightest value that this grid supports",
		m.Test, conclude.Amount(threshold, m.Axis.Unbounded()))
}

// suits holds a rule that cannot be tested in the way that the lock plays.
func (l *Lock) suits(gate *specs.Gate, written specs.Rule, r Rule) error {
	m := *r.Measure
	if field := l.cutsGrid(); field != "" && r.Size.Mixed {
		return hold.Because(verdict.HeldAtGate, "%s: %s is measured in scenes with cases and in scenes without. "+
			"A look would not take a fair share of each kind", written.Place, written.Axis).
			Next("remove " + field + "; or give the axis another name in the scenes without cases, " +
				"and a rule of its own")
	}
	if l.Running && outOfReach(m) == "" && !sequential.PlanOf(m, 0, 0, 0).Covered() {
		return hold.Because(verdict.HeldAtGate,
			"%s: the running test cannot decide the rule %s, whose threshold is the end of its axis's range",
			written.Place, r.Name).
			Next("choose a threshold inside the range; or remove method, for the fixed test")
	}
	compares := m.Test.Paired() || gate.Slices.Name != ""
	if l.Reuse > 0 && compares && cell.NeedsSideBySide(m.Axis.Name, m.Axis.FromServer) {
		return hold.Because(verdict.HeldAtGate,
			"%s: the rule %s compares %s, which is never compared between a stored play and a new one",
			written.Place, r.Name, written.Axis).
			Next("remove reuse from the gate, so that both arms play side by side; or compare tokens instead")
	}
	return nil
}

// cutsGrid names a field of the gate by which a part of the grid can decide, or is empty.
func (l *Lock) cutsGrid() string {
	switch {
	case l.Looks > 1:
		return "looks"
	case l.Running:
		return "method"
	case l.Predict:
		return "futility"
	case l.Units > 0:
		return "units"
	}
	return ""
}
