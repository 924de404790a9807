package board

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/verdict"
)

// A made is a cell: its score on both axes, its doubtful redraws and its answered calls.
type made struct {
	score          float64
	redraws, calls int
}

// boardOf has one case for each pair of cells, with the incumbent's first.
func boardOf(t *testing.T, pairs ...[2]made) *Board { return boardWith(t, 1, "", pairs...) }

// boardWith has so many pairs for each case, and more fields on the axis x. A score of NaN is absent.
func boardWith(t *testing.T, seeds int, fields string, pairs ...[2]made) *Board {
	path := filepath.Join(t.TempDir(), "s.cue")
	spec := fmt.Sprintf(`import "list"
		seeds: %d
		arms: {incumbent: model: simulated: care: 0.5, new: model: simulated: care: 0.6}
		scenes: s: {ask: "{{n}}", cases: [for i in list.Range(0, %d, 1) {n: i}], axes: x: {equals: "{{n}}", %s}}`,
		seeds, len(pairs)/seeds, fields)
	require.NoError(t, os.WriteFile(path, []byte(spec), 0o666))
	p, err := plan.Load(path, "")
	require.NoError(t, err)
	grid, err := p.Grid(plan.ByCase, "")
	require.NoError(t, err)
	b := New(p, grid, make([]bool, 2), nil)
	for i := range b.Cells {
		c := pairs[i/2][i%2]
		play := cell.Play{Status: cell.Done, Redraws: slices.Repeat([]chat.Redraw{{Doubtful: true}}, c.redraws)}
		b.SetPlay(i, play, Cell{Status: cell.Done, Calls: int32(max(1, c.calls))})
		b.SetScores(i, []cell.Score{{Axis: "x", Value: &c.score}, {Axis: cell.Tokens, Value: &c.score}})
	}
	return b
}

func compare(b *Board, axis string, test verdict.Test) Comparison {
	return Comparison{Board: b, Arm: 1, Rule: verdict.Rule{Axis: b.plan.Axes[b.Axis(axis)], Test: test}}
}

func candidates(p Paired) (spans []verdict.Span) {
	for _, u := range p.Units {
		spans = append(spans, u.Candidate)
	}
	return spans
}

func TestTheExcessFollowsItsFormula(t *testing.T) {
	for _, c := range []struct{ own, other, calls, otherCalls, want int }{
		{own: 5, other: 2, calls: 1, otherCalls: 1, want: 3},
		{own: 2, other: 5, calls: 1, otherCalls: 1, want: 0},
		{own: 18, other: 9, calls: 40, otherCalls: 20, want: 3},
		{own: 9, other: 17, calls: 20, otherCalls: 40, want: 1},
		{own: 4, other: 0, calls: 9, otherCalls: 1, want: 4},
	} {
		pairs := slices.Repeat([][2]made{{{calls: c.otherCalls}, {calls: c.calls}}}, 20)
		pairs[0][0].redraws = c.other
		for n := range c.own {
			pairs[n][1].redraws = 1
		}
		got := Weighing{Board: boardOf(t, pairs...), Tasks: 20}.Excess(1, 0).Cells()
		assert.Equal(t, c.want, got, "%+v", c)
	}
}

func TestEachVerdictLosesTheCellsThatMostFavourIt(t *testing.T) {
	// The candidate has three redrawn cells, and the incumbent's two redraws leave an excess of one.
	b := boardOf(t,
		[2]made{{score: 0.5, redraws: 2}, {score: 0.9, redraws: 1}},
		[2]made{{score: 0.5}, {score: 0.5, redraws: 1}},
		[2]made{{score: 0.5}, {score: 0.2, redraws: 1}},
		[2]made{{score: 0.5}, {score: 1}},
	)
	paired := compare(b, "x", verdict.Beats)
	assert.Equal(t, 1, paired.Charge())
	assert.Equal(t, []verdict.Span{{Low: 0, High: 0.9}, {Low: 0.5, High: 0.5}, {Low: 0.2, High: 1}, {Low: 1, High: 1}},
		candidates(paired.Pair(true)))
	assert.InDelta(t, 0.65, paired.Pair(true).CandidateMean, 1e-12)

	floor := compare(b, "x", verdict.AtLeast)
	assert.Equal(t, 3, floor.Charge(), "nothing offsets")
}

func TestOnAnUnboundedAxisTheRatioSaysWhichCellFavoursAVerdict(t *testing.T) {
	b := boardOf(t,
		[2]made{{score: 10, redraws: 1}, {score: 10, redraws: 1}},
		[2]made{{score: 9000}, {score: 5000, redraws: 1}},
	)
	assert.Equal(t, []verdict.Span{{Low: 0, High: 10}, {Low: 5000, High: math.Inf(1)}},
		candidates(compare(b, cell.Tokens, verdict.Beats).Pair(true)))
}

func TestACellThatIsStillLostOffsetsNothing(t *testing.T) {
	b := boardOf(t, [2]made{{redraws: 8}, {}}, [2]made{{}, {redraws: 1}})
	b.Cells[0].Status = cell.Lost
	assert.Equal(t, 1, compare(b, "x", verdict.Beats).Charge())
}
