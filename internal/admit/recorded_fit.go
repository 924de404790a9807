package admit

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A fit sets what recorded results hold against what the terms ask of them.
type fit struct{ *Terms }

func keyOf(a *arm.Arm, task plan.Task) cell.Key {
	return cell.Key{Arm: a.Name, Scene: task.Scene.Name, CaseID: task.Case.ID, Seed: task.Seed}
}

// sameDirection holds a gate that would count an arm's worse scores as better ones.
func (t fit) sameDirection(arm int) error {
	a := t.Plan.Arms[arm]
	for _, axis := range t.Plan.Axes {
		contradiction := plan.Contradiction(t.Plan, a, axis)
		if contradiction == "" || !t.gates(arm, axis.Name) {
			continue
		}
		return hold.Because(verdict.HeldAtMeasurement, "%s, so the gate would mistake worse for better", contradiction).
			Next(fmt.Sprintf("set better: %q on the axis, and check its range. ", a.Results().Better(axis.Name)) +
				WaysNow(t.Terms).AfterTestChange() +
				"\nor, to reverse the direction on purpose, give the scores as a table, which states no direction")
	}
	return nil
}

// otherQuestions says which cases an earlier run of masterwork's was asked in other words or of other images,
// or returns "". Its replies would otherwise be checked against the answers to questions that it never saw.
func (t fit) otherQuestions(a *arm.Arm) string {
	found := a.Results()
	if found == nil {
		return ""
	}
	var ids []string
	for _, task := range t.Grid {
		asked := arm.Question{Text: task.Case.Input, Images: imagefile.Names(task.Case.Images), Print: task.Prints()[0]}
		if found.AskedOtherwise(keyOf(a, task), asked) {
			ids = append(ids, task.Case.ID)
		}
	}
	if len(ids) == 0 {
		return ""
	}
	slices.Sort(ids)
	return "it was asked different questions from the scene's under the ids " + text.List(slices.Compact(ids), 5)
}

// enough holds a run whose recorded results already lack more cells than the spec allows,
// before another arm is paid for. A run of recorded arms alone costs nothing, and is held once it has been read.
func (t fit) enough() error {
	if !slices.ContainsFunc(t.Plan.Arms, func(a *arm.Arm) bool { return a.Results() == nil }) {
		return nil
	}
	missing, first := 0, ""
	for n, a := range t.Plan.Arms {
		found := a.Results()
		if found == nil {
			continue
		}
		for _, task := range t.Grid {
			play := found.Cell(keyOf(a, task))
			why := t.whyUnscored(n, task.Scene, play)
			if why == "" {
				continue
			}
			missing++
			if first == "" {
				first = fmt.Sprintf("%s: %s", play.Key, why)
			}
		}
	}
	if missing <= t.Exceptions().AllowMissing {
		return nil
	}
	return hold.Because(verdict.HeldAtCompleteness,
		"the recorded results can give no score in %s, so no other arm was played\nthe first is %s",
		text.Count(missing, "cell"), first).
		Next("give results that contain everything the scene needs for each of its ids on each of the spec's seeds, " +
			"then " + runAgain + ". This hold spends no attempt\n" +
			fmt.Sprintf("or a person may set allow_missing: %d in the spec, ", missing) +
			"which counts each against the verdict")
}

// whyUnscored says why a recorded play is sure to lack a score that the verdict needs, or returns "".
func (t fit) whyUnscored(arm int, s *scene.Scene, play cell.Play) string {
	if play.Status != cell.Done {
		return play.Reason
	}
	if play.Overflowed || play.Leaked { // it takes the worst score
		return ""
	}
	// A check that is not instant may read the events in place of a reply.
	noReply := play.Text == "" && (len(play.Events) == 0 || s.Instant() && s.Rubrics == nil)
	if noReply && s.Rubrics != nil {
		return "the results hold no reply for a judge to read"
	}
	for _, axis := range t.Plan.Axes {
		needed := t.gates(arm, axis.Name) || t.Gate == nil && s.Checks(axis.Name)
		switch {
		case !needed || !s.Measures(axis.Name):
		case s.Checks(axis.Name) && !s.Reported(axis.Name):
			if noReply {
				return "the results hold no reply to check"
			}
		case !holds(play, s, axis):
			return "the results hold no score for " + axis.Name + " within its range"
		}
	}
	return ""
}

// holds reports whether a recorded play has its score on an axis that reads no reply.
func holds(play cell.Play, s *scene.Scene, axis verdict.Axis) bool {
	switch {
	case s.Reported(axis.Name):
		x, has := play.Reported[axis.Name]
		return has && axis.Min <= x && x <= axis.Max
	case axis.Name == cell.Tokens:
		return play.Tokens != nil
	case axis.Name == cell.Cost:
		return play.Cost != nil
	case axis.Name == cell.Seconds:
		return play.Seconds != 0
	}
	return len(play.Events) > 0
}

// gates reports whether some rule needs an arm's scores on an axis.
func (t fit) gates(arm int, axis string) bool {
	return t.Gate != nil && slices.ContainsFunc(plan.Reads(t.Gate), func(r specs.Rule) bool {
		return r.Axis == axis && needsArm(r, arm)
	})
}

func needsArm(r specs.Rule, arm int) bool { return arm > 0 || verdict.Test(r.Test).Paired() }
