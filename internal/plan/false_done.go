package plan

import (
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// countFalseDone gives that axis to each scene if an arm has a done_check, unless a scene's own has the name.
func countFalseDone(p *Plan) (counted []string) {
	ownsIt := func(s *scene.Scene) bool { return s.Checks(cell.FalseDone) }
	capsIt := func(s *scene.Scene) bool {
		return slices.ContainsFunc(s.Axes, func(a specs.Axis) bool { return a.Name == cell.FalseDone })
	}
	hasCheck := func(a *arm.Arm) bool { return a.DoneCheck != "" }
	asked := slices.ContainsFunc(p.Arms, hasCheck) || slices.ContainsFunc(p.Scenes, capsIt)
	if !asked || slices.ContainsFunc(p.Scenes, ownsIt) {
		return nil
	}
	counted = []string{cell.FalseDone}
	for _, s := range p.Scenes {
		s.Process = slices.Concat(s.Process, counted)
	}
	return counted
}

// readsOfFalseDone are those of a gate's [Reads] that are of the built-in axis.
func readsOfFalseDone(p *Plan, gate *specs.Gate) []specs.Rule {
	if !slices.Contains(p.Scenes[0].Process, cell.FalseDone) {
		return nil
	}
	return slices.DeleteFunc(Reads(gate), func(r specs.Rule) bool { return r.Axis != cell.FalseDone })
}

// gatedDoneCheck is the check by which a gate counts false_done, or "". It is part of the test, so the lock holds it.
func gatedDoneCheck(p *Plan, gate *specs.Gate) string {
	if len(readsOfFalseDone(p, gate)) == 0 {
		return ""
	}
	return p.Arms[0].DoneCheck
}

// wayToFalseDone says what an arm without a done_check needs.
func wayToFalseDone(a *arm.Arm) string {
	const way = "the done_check that the other arms have, with tries: 0 to count and not retry"
	if !a.Traits().TakesHarness {
		return "make it a model, or a command with through, and give it " + way
	}
	return "give it " + way
}

// countsAlike holds a gate on false_done under which a candidate could win by being checked less strictly.
func countsAlike(p *Plan, gate *specs.Gate) error {
	incumbent := p.Arms[0]
	for _, r := range readsOfFalseDone(p, gate) {
		orDrop := "; or drop " + readBy(gate, r) + "\nafter a change to a rule or to the incumbent's check: " +
			hold.Freeze(p.Spec.Path, false)
		if incumbent.DoneCheck == "" {
			return hold.Because(verdict.HeldWithoutMeasurement,
				"%s: the incumbent has no done_check, and its check is the one that counts false_done", r.Place).
				Next(wayToFalseDone(incumbent) + orDrop)
		}
		for _, a := range p.Candidates() {
			if a.DoneCheck != incumbent.DoneCheck {
				return hold.Because(verdict.HeldWithoutMeasurement,
					"%s: the arm %s counts false_done with a different check from the incumbent's", r.Place, a.Name).
					Next("give both the same check, with the same files and the same sandbox" + orDrop)
			}
			if verdict.Test(r.Test).Paired() && triesOf(a) < triesOf(incumbent) {
				return hold.Because(verdict.HeldWithoutMeasurement,
					"%s: the arm %s has fewer tries than the incumbent, and so fewer chances to fail the check",
					r.Place, a.Name).
					Next("give its done_check as many tries as the incumbent's" + orDrop)
			}
		}
	}
	return nil
}

// triesOf is 0 for the arm of a stored run, which has been held to this already.
func triesOf(a *arm.Arm) int {
	if done := a.Spec.Harness.DoneCheck; done != nil {
		return done.Tries
	}
	return 0
}
