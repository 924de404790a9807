package decide

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/scene"
)

// A gap is a kind of missing cell. Each has its own way on.
type gap int

const (
	notInResults gap = iota
	worldBroke
	lostOrUnplayed
	failed
	checkTimedOut
	checkBroke
	notReported // the arm or its server did not say what a rule needs, such as its tokens
)

func gapOf(e *Evidence, i int) gap {
	switch c := e.Board.Cells[i]; {
	case e.Terms.Plan.Arms[e.Board.ArmOf(i)].Traits().Recorded:
		return notInResults
	case c.WorldBroke:
		return worldBroke
	case c.Status == cell.Failed:
		return failed
	case c.Status == cell.Done && c.CheckTimedOut && e.Terms.Exceptions().OnFailure != "worst":
		return checkTimedOut
	case c.Status == cell.Done && c.CheckBroke && !lacksCalls(e, i):
		return checkBroke
	case c.Status == cell.Done:
		return notReported
	}
	return lostOrUnplayed
}

// lacksCalls reports whether a check on calls gave a cell no score. That check cannot break, so the arm hid them.
func lacksCalls(e *Evidence, i int) bool {
	for n, axis := range e.Terms.Plan.Axes {
		if scene.ChecksCalls(e.Board.Task(i).Scene, axis.Name) && math.IsNaN(e.Board.Value(i, n)) {
			return true
		}
	}
	return false
}

// waysToComplete gives a way on for each kind of missing cell. Those that keep the attempt come first.
func waysToComplete(e *Evidence, missing []int) string {
	gaps := map[gap]bool{}
	for _, i := range missing {
		gaps[gapOf(e, i)] = true
	}
	toFresh := wayToFresh(e, missing)
	if !e.started() && !gaps[notInResults] {
		spent := "nothing is spent"
		if budget.AmountOf(e.Account.Spent()) != (budget.Amount{}) {
			spent = "no attempt is spent"
		}
		way := "fix the cause and run again. No cell is done, so the run has not started and " + spent
		return strings.TrimSpace(way + "\n" + toFresh)
	}
	var ways []string
	add := func(applies bool, way string) {
		if applies {
			ways = append(ways, way)
		}
	}
	add(toFresh != "", toFresh)
	const andRun = " in the spec, and run the same command again"
	add(gaps[lostOrUnplayed], "run the same command again, which plays only the lost cells")
	add(gaps[checkBroke], "if a check failed for a temporary reason, run the same command again, "+
		"which scores the stored replies")
	add(gaps[failed] && slices.ContainsFunc(missing, e.Board.HasRedrawsLeft),
		`if the failures may be temporary, such as a hung request, set on_failure: "redraw"`+andRun)
	add(gaps[failed], `if the failures would come every time, set on_failure: "worst"`+andRun)
	add(gaps[checkTimedOut], "if the check needs more time, raise timeout"+andRun+", which scores the stored replies")
	add(gaps[checkTimedOut], `if the arm's work keeps the check from ending, set on_failure: "worst"`+andRun)
	add(gaps[checkBroke] || gaps[checkTimedOut],
		"if a check crashes or times out and gives a score on a later try, that is a redraw. "+
			"It may count against the verdict")
	add((gaps[failed] || gaps[checkTimedOut]) && e.Terms.SpendsAttempts(),
		"setting on_failure spends no new attempt. The failures have already been seen, "+
			"so it cannot count in a candidate's favour")
	toPrice := wayToPrice(e, missing)
	add(toPrice != "", toPrice)
	add(e.started(), withoutCells(len(missing)))

	add(gaps[notInResults], "or give results that hold each of the scene's ids on each of the spec's seeds. "+
		waysOn(e).AfterArmChange())
	add(gaps[failed], "or fix the arm. "+waysOn(e).AfterArmChange())
	add(gaps[checkBroke] || gaps[checkTimedOut], "or fix the check. "+waysOn(e).AfterTestChange())
	add(gaps[notReported], "or have the arm report that value in every cell. "+waysOn(e).AfterArmChange())
	add(gaps[worldBroke], "or fix the world. "+waysOn(e).AfterTestChange())
	return strings.TrimPrefix(strings.Join(ways, "\n"), "or ")
}

// withoutCells is the way past any cells that can get no score.
func withoutCells(missing int) string {
	return fmt.Sprintf("or a person may set allow_missing: %d in the spec, "+
		"which decides without these cells and counts each against the verdict", missing)
}
