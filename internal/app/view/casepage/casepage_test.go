package casepage

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/results"
)

func TestAHugeTranscriptKeepsItsEndsWithinBounds(t *testing.T) {
	play := &cell.Play{Asides: []cell.Aside{{Event: cell.Event{Role: cell.Harness, Type: "loop"}, Before: 2}}}
	for n := range 1500 {
		play.Events = append(play.Events,
			cell.Event{Role: "assistant", Type: cell.ToolCall, Tool: fmt.Sprint("t", n), Bad: n == 700},
			cell.Event{Role: "tool", Type: cell.ToolResult, Content: strings.Repeat("é", 2000) + "end"})
	}
	shown := newTranscript(play, cellAddress{address: address{request: &web.Request{}, run: &catalog.Run{}}})

	require.Equal(t, "1500 turns, 1500 calls (1 bad or dropped)", shown.Summary)
	require.Len(t, shown.Steps, mostSteps)
	require.Equal(t, "harness: loop", shown.Steps[2].Title)
	require.Equal(t, 3001-mostSteps, shown.Steps[mostSteps/2].Skipped)
	last := shown.Steps[mostSteps-1].Text
	require.True(t, strings.HasPrefix(last.Tail, "é") && strings.HasSuffix(last.Tail, "end"))
	require.Contains(t, last.Whole, "step=3001")
	require.LessOrEqual(t, len(last.Head+last.Tail)*1500, allSteps)
}

func TestCellsPastAStopAreNotRead(t *testing.T) {
	dir := t.TempDir()
	j, err := results.OpenJournal(dir)
	require.NoError(t, err)
	defer j.Close()
	require.NoError(t, j.Begin(results.Header{ID: "x"}, 0))
	counted, past := cell.Key{Arm: "a", Scene: "s", CaseID: "c"}, cell.Key{Arm: "b", Scene: "s", CaseID: "c"}
	require.NoError(t, j.AddPlay(cell.Play{Key: counted, Status: cell.Done}))
	require.NoError(t, j.AddPlay(cell.Play{Key: past, Status: cell.Done}))
	require.NoError(t, j.AddLook(results.Look{PastStop: []cell.Key{past}}))

	c, err := readCase(dir, caseKey{"s", "c"})
	require.NoError(t, err)
	defer c.close()
	require.Equal(t, []outcome{{Key: counted, status: cell.Done}}, c.outcomes)
}
