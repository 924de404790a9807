package plan

import (
	"cmp"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// ByCase is the unit when no gate names another.
var ByCase = specs.Unit{Kind: "case"}

// Gate reads the spec's gate. It is nil if the spec names none.
func (p *Plan) Gate() (*specs.Gate, error) {
	named := p.Spec.Gate
	if named.Path == "" {
		return nil, nil
	}
	if !disk.Exists(named.Path) {
		band := text.Command("band", text.Path(p.Spec.Path))
		return nil, fault.At(named.Place, "%s does not exist", text.Path(named.Path)).
			Hint("check the path, which is relative to the spec; %s prints a gate to paste", band)
	}
	return specs.LoadGate(named.Path)
}

// ForGate describes the plan, on a grid, to a gate. If that has a reserve, the grid must be in its order.
func (p *Plan) ForGate(gate *specs.Gate, whole Grid) gates.Grid {
	grid := whole
	if gate.Units > 0 {
		grid = whole.First(gate.Units)
	}
	g := gates.Grid{
		Units:      grid.CountUnits(),
		Reserve:    whole[len(grid):].CountUnits(),
		Spec:       p.Spec.Path,
		Standard:   p.Standard(),
		Incumbent:  p.Arms[0].Hash,
		Candidates: len(p.Candidates()),
		Steps:      grid.Steps(),
		Axes:       p.axesByName(),
		Sizes:      map[string]gates.Size{},
		SliceSizes: map[string]gates.Size{},
	}
	g.Standard.DoneCheck = gatedDoneCheck(p, gate)
	for _, r := range gate.Rules {
		if r.Where != "" {
			g.SliceSizes[r.Name] = grid.SizeWithin(Where(p, r.Where), r.Axis)
		}
	}
	for _, axis := range p.Axes {
		g.Sizes[axis.Name] = grid.Size(axis.Name)
	}
	if gate.Running && !gate.Standing {
		g.Rows = ledger.Units(RowPrints(p, anyCase)).String()
	}
	if gate.Standing {
		g.Cases = map[string][]string{}
		for _, s := range p.Scenes {
			for _, c := range s.Cases {
				g.Cases[s.Name] = append(g.Cases[s.Name], c.RowHash.String()[:16])
			}
			slices.Sort(g.Cases[s.Name])
		}
	}
	return g
}

func (p *Plan) axesByName() map[string]verdict.Axis {
	axes := map[string]verdict.Axis{}
	for _, axis := range p.Axes {
		axes[axis.Name] = axis
	}
	return axes
}

// Measurable holds a gate with an axis that no scene measures, or that one of
// the arms could never be measured on.
func (p *Plan) Measurable(gate *specs.Gate) error {
	reads := Reads(gate)
	if err := gates.Measurable(&specs.Gate{Rules: reads}, p.axesByName()); err != nil {
		return err
	}
	for _, r := range reads {
		for _, a := range p.Arms {
			if !a.Candidate() && !verdict.Test(r.Test).Paired() {
				continue
			}
			for _, s := range p.Scenes {
				if way := cmp.Or(Cannot(a, s, r.Axis), countsLess(a, p.Arms[0], s, r)); way != "" {
					freeze := text.Command("freeze", text.Path(p.Spec.Path))
					dropped := "the rule"
					if !slices.Contains(gate.Rules, r) {
						dropped = readBy(gate, r)
					}
					return hold.Because(verdict.HeldWithoutMeasurement, "%s: the arm %s gives no measure of %s",
						r.Place, a.Name, r.Axis).
						Next(way + "; or drop " + dropped + "\nafter a change to a scene or a rule: " + freeze)
				}
			}
		}
	}
	return cmp.Or(countsAlike(p, gate), canTakeTurns(p, gate))
}

// countsLess is [Cannot] for a candidate whose calls to tools of its own would go uncounted, unlike the incumbent's.
func countsLess(a, incumbent *arm.Arm, s *scene.Scene, r specs.Rule) string {
	counted := slices.Contains(s.Process, r.Axis) && r.Axis != cell.UserTurns && verdict.Test(r.Test).Paired()
	if counted && incumbent.Traits().GivesEvents && !a.Traits().GivesEvents {
		return a.WayToReport("events")
	}
	return ""
}

// Cannot says what an arm would need to be measured on an axis of a scene, or returns "".
func Cannot(a *arm.Arm, s *scene.Scene, axis string) string {
	if way := cannotOnLoads(a, s, axis); way != "" {
		return way
	}
	traits := a.Traits()
	model := a.Needs().Model
	// masterwork sees the calls that it serves, and the user's turns, whatever the arm.
	showsOwnCalls := traits.GivesEvents || traits.HasServers
	countsOwnCalls := slices.Contains(s.Process, axis) && axis != cell.UserTurns && len(s.Needs().Tools) == 0
	switch {
	case axis == cell.FalseDone && slices.Contains(s.Process, axis) && a.DoneCheck == "":
		return wayToFalseDone(a)
	case slices.Contains(s.ServerAxes, axis):
		return cannotOnServerAxis(a, axis)
	case !traits.GivesKept && slices.Contains(s.Kept, axis):
		return "give the arm a model, since only a model's requests can be measured"
	case !traits.GivesScores && s.Reported(axis):
		return `make the arm a command with output: "json" that prints this score; or give the axis a check`
	case !showsOwnCalls && (countsOwnCalls || scene.ReadsOwnCalls(s, axis)):
		return a.WayToReport("events")
	case !traits.GivesUsage && (axis == cell.Tokens || axis == cell.Cost):
		return a.WayToReport("usage")
	case axis == cell.Cost && model != nil && !a.Rates().Set():
		return provider.WayToPrice(model)
	}
	return ""
}
