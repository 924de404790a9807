package decide

import (
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

// SameModels holds cells that did not all come from one model for each arm, or labels from one judge.
func SameModels(e *Evidence) error {
	t := e.Terms
	if t.Exceptions().AllowNonstandard {
		return nil
	}
	for arm := range t.Plan.Arms {
		if served := board.Mixed(e.Board, arm); served != nil {
			// Unlike [ModelChanged], these cells are stored, so the first model coming back would not help.
			return hold.Because(verdict.HeldAtMeasurement, "the cells of %s were played by more than one model: %s",
				t.Plan.Arms[arm].Name, text.List(served, 3)).
				Next("no cell is played twice. A person can accept the mix of models, and the stamp nonstandard, " +
					"with allow_nonstandard: true in the spec. That spends no attempt")
		}
	}
	if served := e.Judging.Served; len(served) > 1 {
		return hold.Because(verdict.HeldAtMeasurement, "the judge's server answered as more than one model: %s",
			text.List(served, 3)).
			Next("have one model give every label: " + admit.RelabelStep(t) +
				"\nor a person may accept the stamp nonstandard with allow_nonstandard: true in the spec")
	}
	return modelsTested(e)
}

// ModelChanged is the hold of an arm whose server has changed its model.
func ModelChanged(arm, was, now string) *verdict.Hold {
	return hold.Because(verdict.HeldAtMeasurement, "the arm %s began on the model %s, and its server now answers as %s",
		arm, text.Excerpt(was), text.Excerpt(now)).
		Next(wayToOneModel)
}

// UserChanged is the hold of a scene whose simulated user's server has changed its model.
func UserChanged(scene, was, now string) *verdict.Hold {
	return hold.Because(verdict.HeldAtMeasurement,
		"the simulated user of the scene %s began on the model %s, and its server now answers as %s",
		scene, text.Excerpt(was), text.Excerpt(now)).
		Next(wayToOneModel)
}

const wayToOneModel = "serve the same model again, then " + hold.Resume +
	"\nor a person may accept the mix, and the stamp nonstandard, with allow_nonstandard: true in the spec"

// InRange holds a cell that passed a declared cap. Cutting it to the cap would hide the overrun.
func InRange(e *Evidence) error {
	if e.Terms.Reopened {
		return nil
	}
	for n, axis := range e.Terms.Plan.Axes {
		if axis.Unbounded() {
			continue
		}
		for i := range e.Board.Cells {
			if x := e.Board.Value(i, n); x < axis.Min || x > axis.Max {
				return hold.Because(verdict.HeldAtMeasurement, "%s has %s of %v, outside the declared range [%v, %v]",
					e.Board.Key(i), axis.Name, x, axis.Min, axis.Max).
					Next("give " + axis.Name + " a range that no cell can leave. " + waysOn(e).AfterTestChange())
			}
		}
	}
	return nil
}

// Meaningful holds a complete grid whose numbers would not mean what they seem to.
func Meaningful(e *Evidence) error {
	if e.Terms.Reopened {
		return nil
	}
	for _, r := range e.Terms.Rules {
		if r.Measure == nil || r.Measure.Test.Paired() && admit.AllUnchanged(e.Terms) {
			continue
		}
		if err := seedsMattered(e, r); err != nil {
			return err
		}
		if err := couldHaveFailed(e, r); err != nil {
			return err
		}
		if err := judgeSawDifference(e, r); err != nil {
			return err
		}
	}
	return nil
}

func seedsMattered(e *Evidence, r gates.Rule) error {
	axis, within := r.Measure.Axis.Name, plan.Where(e.Terms.Plan, r.Where)
	for arm := 1; arm < len(e.Terms.Plan.Arms); arm++ {
		if e.Terms.PassesUnplayed(arm, r) || !repeatedItself(e, arm, axis, within) {
			continue
		}
		if r.Measure.Test.Paired() && !repeatedItself(e, 0, axis, within) {
			continue
		}
		return hold.Because(verdict.HeldAtMeasurement, "cells are the units of the rule %s, "+
			"but the seeds changed nothing: each arm gave the same events every time, "+
			"so one result would count as many", r.Name).
			Next(waysToVary(e))
	}
	return nil
}

func waysOn(e *Evidence) admit.Ways { return admit.Ways{Terms: e.Terms, Spent: e.Attempts} }

func waysToVary(e *Evidence) string {
	const byCases = `give the scene cases if it has none, with unit: "case" in the gate`
	const bySampling = "or let the arms sample, with a temperature above 0"
	if waysOn(e).OutOfAttempts() {
		// Either change then needs a new gate.
		return byCases + "; " + bySampling + "\n" + waysOn(e).AfterArmChange()
	}
	return byCases + ". " + waysOn(e).AfterTestChange() + "\n" + bySampling + ". " + waysOn(e).AfterArmChange()
}

// repeatedItself reports whether an arm did the same on every seed, wherever its cells count as separate units.
func repeatedItself(e *Evidence, arm int, axis string, within plan.Slice) bool {
	type firstPlay struct{ unit, events uint64 }
	b := e.Board
	byInput := map[seal.Digest]firstPlay{}
	repeated := false
	for i := arm; i < len(b.Cells); i += len(e.Terms.Plan.Arms) {
		task, c := b.Task(i), b.Cells[i]
		finished := c.Status == cell.Done || c.Status == cell.Failed
		if !finished || !within.Measures(task, axis) || !plan.CellIsUnit(e.Terms.Unit, task.Scene) {
			continue
		}
		first, seen := byInput[task.Case.InputHash]
		switch {
		case !seen:
			byInput[task.Case.InputHash] = firstPlay{task.Unit, c.Events}
		case first.unit == task.Unit:
		case first.events != c.Events:
			return false
		default:
			repeated = true
		}
	}
	return repeated
}

// couldHaveFailed holds a rule that these scores could not have tested.
func couldHaveFailed(e *Evidence, r gates.Rule) error {
	b, rule, axis := e.Board, r.Measure, r.Measure.Axis
	if (rule.Test.Paired() || axis.Pairwise) && len(b.OfArm(0, board.IsDone)) == 0 {
		return hold.Because(verdict.HeldAtMeasurement,
			"the incumbent answered in no cell, so there is nothing to compare with: %s", b.Why(0)).
			Next(waysToAnAnswer(e))
	}
	isWorst := func(x float64) bool { return x == axis.Worst() }
	within := plan.Where(e.Terms.Plan, r.Where)
	// On a pairwise axis, what one arm loses the other wins.
	canAllBeWorst := rule.Test == verdict.HoldsWithin && !axis.Pairwise
	if canAllBeWorst && board.AllScoresWithin(b, within, b.Axis(axis.Name), isWorst) {
		mend := "fix the check, and try it on the stored replies: " + text.Command("rescore", e.Folder)
		confines := func(s *scene.Scene) bool { return scene.ConfinesAxis(s, axis.Name) }
		if slices.ContainsFunc(e.Terms.Plan.Scenes, confines) {
			mend = sandboxMayBreak + "\n" + mend
		}
		if axis.FromServer {
			mend = "the server measured nothing that the rule could compare, so remove the rule from the gate"
		}
		return hold.Because(verdict.HeldAtMeasurement,
			"every arm takes the worst score on %s in every cell, so the rule %s could not have failed",
			axis.Name, r.Name).
			Next(mend + "\n" + waysOn(e).AfterTestChange())
	}
	clipped := rule.Clip > 0 && rule.Clip < axis.Max-axis.Min
	atAnEnd := func(x float64) bool { return x == axis.Min || x == axis.Max }
	if clipped && board.AllScoresWithin(b, within, b.Axis(axis.Name), atAnEnd) {
		return hold.Because(verdict.HeldAtMeasurement, "the rule %s is clipped, "+
			"but every score of %s is at one end of its range. A clip would distort such an axis", r.Name, axis.Name).
			Next("remove clip from the rule. " + waysOn(e).AfterTestChange())
	}
	return nil
}

// waysToAnAnswer are for an incumbent that failed in every cell. A scene's user or server can bring that about too.
func waysToAnAnswer(e *Evidence) string {
	ways := "fix the incumbent. " + waysOn(e).AfterArmChange()
	takesPart := func(s *scene.Scene) bool { return s.Needs().User != nil || len(s.Needs().Servers) > 0 }
	if slices.ContainsFunc(e.Terms.Plan.Scenes, takesPart) {
		ways += "\nor, if it is a scene's user or MCP server that fails, fix that. " + waysOn(e).AfterTestChange()
	}
	return ways
}
