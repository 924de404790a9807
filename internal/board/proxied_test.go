package board

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

func TestAnAgentsSmallCallsOffsetNoRedraws(t *testing.T) {
	for tokens, offset := range map[float64]int{1: 4, 2: 6, 16: 34} {
		b := boardOf(t, [2]made{{score: 1, redraws: 4, calls: 1}, {score: tokens, redraws: 100, calls: 16}})
		b.plan.Arms[1] = arm.Stored(results.Arm{Kind: "through"})
		require.Equal(t, offset, Weighing{Board: b, Tasks: 1}.Excess(1, 0).Offset, tokens)
	}
}

func TestACellThatTheBudgetEndedIsAlwaysCharged(t *testing.T) {
	b := boardOf(t, [2]made{{score: 1}, {score: 1}})
	ended := cell.Play{Status: cell.Done, Redraws: []chat.Redraw{{Doubtful: true, Charged: true}}}
	for i := range b.Cells {
		b.SetPlay(i, ended, b.Cells[i])
	}
	require.Equal(t, 2, compare(b, "x", verdict.Beats).Charge())
}

func TestSecondsMayIncludeTheTimeThatCallsWaited(t *testing.T) {
	b := boardOf(t, [2]made{{score: 1}, {score: 1}})
	b.SetPlay(1, cell.Play{Status: cell.Done, Through: &cell.Through{Waited: 3}}, b.Cells[1])
	for i, seconds := range []float64{4, 1} {
		b.SetScores(i, []cell.Score{{Axis: cell.Seconds, Value: &seconds}})
	}
	p := compare(b, cell.Seconds, verdict.Beats).Pair(true)
	require.Equal(t, []verdict.Span{{Low: 1, High: 4}}, candidates(p))
	require.Equal(t, verdict.Span{Low: 4, High: 4}, p.Units[0].Incumbent)
	require.Equal(t, 1.0, p.CandidateMean)
}
