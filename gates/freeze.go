package gates

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A Grid is what a gate needs to know of the experiment.
type Grid struct {
	Spec       string // its path, for the commands that a refusal suggests
	Standard   Standard
	Incumbent  string // its hash
	Candidates int
	Steps      int // the places at which a look could fall
	Axes       map[string]verdict.Axis
	Sizes      map[string]Size
	Cases      map[string][]string // for a standing gate: by scene, their sorted hashes
	// Units counts those that a run plans, to which Steps and Sizes belong. Reserve counts the rest.
	Units, Reserve int
	Rows           string // see [Lock.Rows]
	// SliceSizes take the place of Sizes for the rules that have a where. They are by the rule's name.
	SliceSizes map[string]Size
}

func (g Grid) sizeOf(r Rule) Size {
	if r.Where != "" {
		return g.SliceSizes[r.Name]
	}
	return g.Sizes[r.Measure.Axis.Name]
}

// Measurable holds a gate that names an axis which no scene measures.
func Measurable(gate *specs.Gate, axes map[string]verdict.Axis) error {
	for _, r := range gate.Rules {
		if _, measured := axes[r.Axis]; measured || r.Axis == "" {
			continue
		}
		next := "add that axis to a scene, or fix the rule: " + text.Suggest(r.Axis, slices.Sorted(maps.Keys(axes)))
		switch {
		case r.Axis == cell.UserTurns:
			next = "that axis is counted only in a scene that has a conversation; add a conversation, or drop the rule"
		case r.Axis == cell.FalseDone:
			next = "that axis is counted only for an arm whose harness has done_check. " +
				"Give each arm the same done_check (with tries: 0 to count and not retry), or drop the rule"
		case cell.Process(r.Axis):
			next = `it is counted in a world, and for a command with output: "json" that prints its events; ` +
				"give the spec one of those"
		case cell.KeptAxis(r.Axis):
			next = "that axis is counted only when an arm's harness has compress; add compress, or drop the rule"
		}
		return hold.Because(verdict.HeldWithoutMeasurement, "%s: no scene measures the axis %q", r.Place, r.Axis).
			Next(next)
	}
	return nil
}

// Freeze makes the lock of a gate on a grid. It writes nothing.
func Freeze(gate *specs.Gate, grid Grid) (*Lock, error) {
	if err := Measurable(gate, grid.Axes); err != nil {
		return nil, err
	}
	bandAndFreeze := hold.Freeze(grid.Spec, true)
	pilot, err := Pilot(gate, "make it: "+bandAndFreeze)
	if err != nil {
		return nil, err
	}
	l := &Lock{
		Format: lockFormat, Gate: gate.Hash, Standard: grid.Standard, Unit: gate.Unit, Cases: grid.Cases,
		Order:    grid.Standard.Order(gate),
		Attempts: cmp.Or(gate.Attempts, max(grid.Candidates, 1)),

		Running: gate.Running, Predict: gate.Predict, Reuse: gate.Reuse, Rows: grid.Rows,
		Units: gate.Units, FreshAttempts: gate.FreshAttempts, Reserve: grid.Reserve,
	}
	if grid.Units < gate.Units {
		return nil, hold.Because(verdict.HeldAtGate, "the gate plans %s, and the scenes have only %d",
			text.Count(gate.Units, "unit"), grid.Units).
			Next("lower units, or add cases. Cases beyond the planned units become the reserve")
	}
	if gate.Looks > 1 {
		l.Looks = gate.Looks
		l.Futility = gate.Futility
	}
	if l.Looks > grid.Steps {
		return nil, hold.Because(verdict.HeldAtGate, "the gate has %d looks, but the grid can be split into only %s. "+
			"A look takes whole units, and whole seeds of the scenes without cases",
			l.Looks, text.Count(grid.Steps, "part")).
			Next("use fewer looks, or grow the grid")
	}
	if l.Attempts < grid.Candidates {
		return nil, hold.Because(verdict.HeldAtGate, "the gate allows %s, and the spec has %d candidates",
			text.Count(l.Attempts, "attempt"), grid.Candidates).
			Next("raise attempts, or take candidates out of the spec")
	}
	if pilot != nil {
		if pilot.Arm != grid.Incumbent || pilot.Scenes != grid.Standard.ScenesHash() {
			next := "make it again: " + bandAndFreeze
			if other := otherLockOf(pilot, gate); other != "" {
				next = "give the pilot a new name in the gate, since " + text.Path(other) + " needs this one, then " +
					bandAndFreeze
			}
			return nil, hold.Because(verdict.HeldAtGate,
				"the pilot %s was played by another incumbent or on other scenes", text.Path(gate.Pilot.Path)).
				Next(next)
		}
		l.Pilot = pilot.Hash
	}
	l.Rules, err = l.fit(gate, pilot, grid)
	h, held := errors.AsType[*verdict.Hold](err)
	if held && gate.Units > 0 {
		planned := text.Count(gate.Units, "unit")
		h.Next += "\nonly the " + planned + " that the gate plans count, so for more, raise units"
	}
	if held && pilot != nil {
		h.Next += "\nafter a change to the cases, make the pilot again: " + text.Command("band", text.Path(grid.Spec))
	}
	if err != nil {
		return nil, err
	}
	return l, l.identify()
}

// otherLockOf returns another lock in the gate's folder that has frozen its pilot, as after a gate is copied.
func otherLockOf(pilot *results.Pilot, gate *specs.Gate) string {
	dir := filepath.Dir(gate.Path)
	files, _ := os.ReadDir(dir) // this only improves the advice
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		if filepath.Ext(path) != ".lock" || path == LockPath(gate.Path) {
			continue
		}
		if l, err := ReadLock(path); err == nil && l.Pilot == pilot.Hash {
			return path
		}
	}
	return ""
}

// Amend makes a standing gate's lock for a grid whose scenes, seeds or judge have changed.
// The gate and its pilot must be the ones that were frozen. It writes nothing.
func (l *Lock) Amend(gate *specs.Gate, grid Grid) (*Lock, error) {
	if !l.Standing() {
		return nil, fault.At(text.Path(gate.Path), "was not frozen as a standing gate, so its lock cannot be amended").
			Hint("freeze it without --by and --reason")
	}
	if err := cmp.Or(Check(gate, l), Measurable(gate, grid.Axes)); err != nil {
		return nil, err
	}
	rules, err := l.On(gate, grid)
	if err != nil {
		return nil, err
	}
	amended := *l
	amended.Standard = grid.Standard
	amended.Cases = grid.Cases
	amended.Rules = rules
	return &amended, amended.identify()
}

// Pilot reads a gate's pilot. It is nil if the gate names none. One that is
// absent is a [verdict.Hold] that suggests next.
func Pilot(gate *specs.Gate, next string) (*results.Pilot, error) {
	if gate.Pilot.Path == "" {
		return nil, nil
	}
	if !disk.Exists(gate.Pilot.Path) {
		return nil, hold.Because(verdict.HeldAtGate, "the pilot %s does not exist", text.Path(gate.Pilot.Path)).
			Next(next)
	}
	return results.ReadPilot(gate.Pilot.Path)
}

// Check confirms that a gate and its pilot are what the lock froze, and
// computes every band again.
func Check(gate *specs.Gate, l *Lock) error {
	const next = "restore it; or, if no run has started under its lock, freeze it again"
	if gate.Hash != l.Gate || !l.playsAs(gate) {
		return hold.Because(verdict.HeldAtGate, "%s changed since it was frozen", text.Path(gate.Path)).Next(next)
	}
	pilot, err := Pilot(gate, "restore it from git")
	if disk.Exists(gate.Pilot.Path) && (err != nil || pilot.Hash != l.Pilot) {
		return hold.Because(verdict.HeldAtGate, "the pilot %s changed since the gate was frozen",
			text.Path(gate.Pilot.Path)).
			Next(next)
	}
	if err != nil {
		return err
	}
	grid := Grid{Spec: "SPEC", Axes: map[string]verdict.Axis{}, Sizes: map[string]Size{}, SliceSizes: map[string]Size{}}
	for _, r := range l.Rules {
		if r.Measure == nil {
			continue
		}
		axis := r.Measure.Axis
		grid.Axes[axis.Name] = axis
		if r.Where != "" {
			grid.SliceSizes[r.Name] = r.Size
		} else {
			grid.Sizes[axis.Name] = r.Size
		}
	}
	again, err := l.fit(gate, pilot, grid)
	if err != nil {
		return err
	}
	same := func(a, b Rule) bool {
		return a.Name == b.Name && a.Question == b.Question && a.Where == b.Where &&
			math.Abs(a.Band-b.Band) <= 1e-6*b.Band &&
			(a.Measure == nil) == (b.Measure == nil) && (a.Measure == nil || *a.Measure == *b.Measure)
	}
	for _, r := range again {
		frozenAlike := slices.ContainsFunc(l.Rules, func(frozen Rule) bool { return same(r, frozen) })
		if len(again) != len(l.Rules) || !frozenAlike {
			return hold.Because(verdict.HeldAtGate, "the rule %s or its band differs from what %s records",
				r.Name, text.Path(LockPath(gate.Path))).
				Next(next)
		}
	}
	return nil
}

// playsAs reports whether the lock has the gate's word on what is played, and on when that stops.
func (l *Lock) playsAs(gate *specs.Gate) bool {
	return gate.Looks == max(l.Looks, 1) && gate.Running == l.Running && gate.Predict == l.Predict &&
		gate.Units == l.Units && gate.FreshAttempts == l.FreshAttempts && gate.Reuse == l.Reuse
}

// On returns the rules for the grid that will really be played. On another
// grid they are fitted anew; on one that only lacks tried cases they keep their
// bands, and must still be able to fire.
func (l *Lock) On(gate *specs.Gate, grid Grid) ([]Rule, error) {
	if l.Standard.ScenesHash() != grid.Standard.ScenesHash() || l.Standard.Seeds != grid.Standard.Seeds {
		pilot, err := Pilot(gate, "restore it from git")
		if err != nil {
			return nil, err
		}
		return l.fit(gate, pilot, grid)
	}
	if h := l.CannotFire(grid); h != nil {
		h.Reason = "without the cases that --try has shown, " + h.Reason
		return nil, h
	}
	return l.Rules, nil
}

// CannotFire holds a grid that has too few units for one of the rules to pass. It is nil if all could.
func (l *Lock) CannotFire(grid Grid) *verdict.Hold {
	for _, r := range l.Rules {
		if r.Measure == nil {
			continue
		}
		leftOut := r.Size.Units - grid.sizeOf(r).Units
		r.Size = grid.sizeOf(r)
		if h := r.cannotFire(l.test(), leftOut); h != nil {
			return h
		}
	}
	return nil
}

func (l *Lock) fit(gate *specs.Gate, pilot *results.Pilot, grid Grid) (rules []Rule, err error) {
	for _, written := range gate.Rules {
		r := Rule{Name: written.Name, Question: written.Question, Where: written.Where}
		if written.Axis != "" {
			r.Measure, err = measure(written, grid.Axes[written.Axis])
			if err != nil {
				return nil, err
			}
			r.Size = grid.sizeOf(r)
			if err := l.suits(gate, written, r); err != nil {
				return nil, err
			}
			if err := r.fit(written, pilot, l.test(), grid.Spec); err != nil {
				return nil, err
			}
		}
		rules = append(rules, r)
	}
	return rules, nil
}

// measure refuses a rule whose terms do not suit its axis.
func measure(r specs.Rule, axis verdict.Axis) (*verdict.Rule, error) {
	m := &verdict.Rule{Axis: axis, Test: verdict.Test(r.Test), Threshold: r.Threshold.Value, Clip: r.Clip}
	for _, amount := range []specs.Amount{r.Threshold, r.Band} {
		switch {
		case amount.Percent && !axis.Unbounded():
			return nil, fault.At(r.Place, "percentages are for unbounded axes, and %s runs from %v to %v",
				axis.Name, axis.Min, axis.Max).
				Hint("write the amount in the axis's own units, such as %.3g", amount.Value*(axis.Max-axis.Min))
		case !amount.Percent && amount.Value != 0 && axis.Unbounded() && m.Test.Paired():
			return nil, fault.At(r.Place, "%s has no upper bound, "+
				"so a difference on that axis cannot be tested", axis.Name).
				Hint(`write a percentage such as "20%%"; or declare a cap in the scene, as in axes: %s: range: [0, %d]`,
					axis.Name, likelyCap(axis.Name))
		}
	}
	if axis.Binary && r.Clip > 0 {
		return nil, fault.At(r.Place, "clip cannot be used on %s, "+
			"which scores only 1 or 0", axis.Name).Hint("remove clip")
	}
	return m, nil
}

func likelyCap(axis string) int {
	if axis == cell.Tokens {
		return 4000
	}
	return 20
}
