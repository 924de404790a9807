package casepage

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/trace"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

func TestAHugeTranscriptKeepsItsEndsWithinBounds(t *testing.T) {
	play := &cell.Play{Asides: []cell.Aside{{Event: cell.Event{Role: cell.Harness, Type: "loop"}, Before: 2}}}
	for n := range 1500 {
		play.Events = append(play.Events,
			cell.Event{Role: "assistant", Type: cell.ToolCall, Tool: fmt.Sprint("t", n)},
			cell.Event{Role: "tool", Type: cell.ToolResult, Content: strings.Repeat("é", 2000) + "end"})
	}
	shown := newTranscript(play, cellAddress{address: address{request: &web.Request{}, run: &catalog.Run{}}})

	require.Equal(t, "1500 turns, 1500 calls", shown.Summary)
	require.Len(t, shown.Steps, mostSteps)
	require.Equal(t, "harness: loop", shown.Steps[2].Title)
	require.Equal(t, 3001-mostSteps, shown.Steps[mostSteps/2].Skipped)
	last := shown.Steps[mostSteps-1].Text
	require.True(t, strings.HasPrefix(last.Tail, "é") && strings.HasSuffix(last.Tail, "end"))
	require.Contains(t, last.Whole, "step=3001")
	require.LessOrEqual(t, len(last.Head+last.Tail)*1500, allSteps)
}

func TestATranscriptCountsAsTheAxesDo(t *testing.T) {
	call := cell.Event{Role: "assistant", Type: cell.ToolCall, Tool: "open", Content: "{}", Seconds: new(0.1)}
	dropped, untimed := call, call
	dropped.Type, untimed.Seconds = cell.DroppedCall, nil
	steer := cell.Event{Role: cell.Harness, Type: "loop_breaker"}
	play := &cell.Play{
		Events: []cell.Event{{Role: "user", Type: cell.Message}, call, dropped},
		Asides: []cell.Aside{
			{Event: cell.Event{Role: "assistant", Type: cell.Reasoning}, Before: 1}, {Event: call, Before: 1},
			{Event: steer, Before: 1}, {Event: untimed, Before: 1}, {Event: steer, Before: 1},
		},
	}
	shown := newTranscript(play, cellAddress{address: address{request: &web.Request{}, run: &catalog.Run{}}})

	require.Equal(t, "2 turns, 3 calls (and 1 dropped call)", shown.Summary)
	counts := trace.CountPlay(play)
	require.Equal(t, []float64{2, 3}, []float64{counts[cell.Turns], counts[cell.ToolCalls]})
	var turns []int
	for _, s := range shown.Steps {
		turns = append(turns, s.Turn)
	}
	require.Equal(t, []int{0, 1, 0, 0, 0, 0, 2, 0}, turns)
}

func TestBothEndsOfAnyRangeAreMarked(t *testing.T) {
	for value, want := range map[float64]string{1: "pass", 3: "", 5: "fail"} {
		require.Equal(t, want, toneOf(verdict.Axis{Name: "rudeness", Better: "lower", Min: 1, Max: 5}, &value))
	}
}

func TestTwoFailedCellsTieUnderPrefer(t *testing.T) {
	axis, unscored := verdict.Axis{Name: "clear", Max: 1, Pairwise: true}, []cell.Score{{Axis: "clear"}}
	c := &playedCase{storedCase: &storedCase{arms: []results.Arm{{Name: "old"}, {Name: "new"}}}}
	for _, arm := range c.arms {
		c.outcomes = append(c.outcomes, outcome{cell.Key{Arm: arm.Name}, cell.Failed, unscored})
	}
	require.Equal(t, "0.5, failed", summarize(c.score("new", axis), axis))
}

func TestCellsPastAStopAreNotRead(t *testing.T) {
	dir := t.TempDir()
	j, err := results.OpenJournal(dir)
	require.NoError(t, err)
	defer j.Close()
	require.NoError(t, j.Begin(results.Header{ID: "x", Arms: []results.Arm{{Name: "a"}, {Name: "b"}}}, 0))
	counted, past := cell.Key{Arm: "a", Scene: "s", CaseID: "c"}, cell.Key{Arm: "b", Scene: "s", CaseID: "c"}
	require.NoError(t, j.AddPlay(cell.Play{Key: counted, Status: cell.Done}))
	require.NoError(t, j.AddPlay(cell.Play{Key: past, Status: cell.Done}))
	require.NoError(t, j.AddLook(results.Look{PastStop: []cell.Key{past}}))

	c, err := readCase(dir, caseKey{"s", "c"})
	require.NoError(t, err)
	defer c.close()
	require.Equal(t, []outcome{{Key: counted, status: cell.Done}}, c.outcomes)
}
