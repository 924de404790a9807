package decide

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

const bySlices = withinMargin + `slices: "topic"` + "\n"

func raisesAlarm(r *results.Record) bool {
	return slices.ContainsFunc(r.Rules, func(row results.Row) bool {
		return row.Test == verdict.Slices && row.Outcome == verdict.Rejected
	})
}

func TestTenUnharmedSlicesSeldomRaiseAnAlarm(t *testing.T) {
	// The rule has the eleventh share of the level.
	const allowed = bands.Alpha * 10 / 11
	worlds := map[string]drawer{
		"coins":               byArm(coins(0.5, 0.5)),
		"easy and hard cases": byArm(func(r *rand.Rand, _ bool, ease float64) float64 { return coin(r, ease) }),
		"rare crashes of the incumbent": byArm(func(r *rand.Rand, candidate bool, _ float64) float64 {
			if candidate {
				return 0.9
			}
			return coin(r, 0.9)
		}),
	}
	for world, draw := range worlds {
		for name, gate := range map[string]string{"fixed": bySlices, "running": bySlices + running} {
			t.Run(world+", "+name, func(t *testing.T) {
				t.Parallel()
				share := shareOf(t, frozenTerms(t, gate, 1, 300), slowRuns(), draw, raisesAlarm)
				assert.LessOrEqual(t, share, atMost(allowed, slowRuns()))
			})
		}
	}
}

func TestAHarmedSliceRaisesTheAlarm(t *testing.T) {
	for _, c := range []struct {
		cases       int
		harm, least float64
	}{{300, 0.3, 0.05}, {300, 0.6, 0.7}, {1000, 0.3, 0.7}} {
		t.Run(fmt.Sprintf("by %v, on %d units", c.harm, c.cases/10), func(t *testing.T) {
			t.Parallel()
			draw := func(r *rand.Rand, arm int, task plan.Task) float64 {
				if arm > 0 && scene.SliceOf(task.Case.Row, "topic") == "3" {
					return coin(r, 0.8-c.harm)
				}
				return coin(r, 0.8)
			}
			assert.GreaterOrEqual(t, shareOf(t, frozenTerms(t, bySlices, 1, c.cases), slowRuns(), draw, raisesAlarm), c.least)
		})
	}
}

func TestEachSliceTakesAShareOfTheLevelForRejecting(t *testing.T) {
	gate := bySlices + `rules: again: {axis: "x", at_least: 0.2}, rules: other: {axis: "y", beats: "noise"}`
	at := levelsAt(&Evidence{Terms: frozenTerms(t, gate, 2, 200)}, 1)
	// There are three rules, and ten slices on each of two axes.
	assert.InDelta(t, bands.Alpha/23, at.reject, 1e-12)
	assert.InDelta(t, bands.Alpha/2, at.accept, 1e-12)
}

func TestAFaultCannotHideAHarmedSlice(t *testing.T) {
	gate := `slices: "topic", rules: r: {axis: "x", beats: "noise"}` + "\n"
	isHarmed := func(task plan.Task) bool { return scene.SliceOf(task.Case.Row, "topic") == "3" }
	draw := func(_ *rand.Rand, arm int, task plan.Task) float64 {
		if (arm == 0) == isHarmed(task) {
			return 1
		}
		return 0
	}
	redrawn := cell.Play{Status: cell.Done, Redraws: []chat.Redraw{{Doubtful: true}}}
	for name, c := range map[string]struct {
		arm   int
		fault func(b *board.Board, i int)
		want  verdict.Verdict
	}{
		"none":                       {1, func(*board.Board, int) {}, verdict.Rejected},
		"the candidate's are absent": {1, func(b *board.Board, i int) { b.SetScores(i, []cell.Score{{Axis: "x"}}) }, verdict.Unresolved},
		"the candidate's redrawn":    {1, func(b *board.Board, i int) { b.SetPlay(i, redrawn, b.Cells[i]) }, verdict.Unresolved},
		"the incumbent's redrawn":    {0, func(b *board.Board, i int) { b.SetPlay(i, redrawn, b.Cells[i]) }, verdict.Unresolved},
	} {
		for _, method := range []string{"", running} {
			terms := frozenTerms(t, gate+method, 1, 200)
			b := drawnBoard(terms, nil, draw)
			for i := c.arm; i < len(b.Cells); i += 2 {
				if isHarmed(b.Task(i)) {
					c.fault(b, i)
				}
			}
			record := concluded(t, terms, b)
			assert.Equal(t, c.want, record.Verdict, "%s %s", name, method)
			assert.Contains(t, record.Reason, "where topic=3", name)
		}
	}
}
