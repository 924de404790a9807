package casepage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sort"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/trace"
)

// mostSteps is how many events of one cell a page shows. Of more, it shows both ends.
const mostSteps = 2000

// A transcript is all that happened in a cell.
type transcript struct {
	Steps []step
	// Summary counts its turns and calls, as the axes turns and tool_calls do.
	Summary string
	// Open is set when it holds more than a question and its reply.
	Open  bool
	Whole string
}

// A step is one event, which folds.
type step struct {
	// Turn is set on the first event of each of the arm's turns.
	Turn int
	// Skipped counts the steps before it that are left out.
	Skipped int

	Kind  string // a class: user, assistant, reasoning, call, result or harness
	Title string
	Tool  string
	// Flag says what was wrong with it.
	Flag string
	Took string
	Gist string
	Text passage
	Open bool
}

func newTranscript(play *cell.Play, at cellAddress) transcript {
	events := play.Transcript()
	t := transcript{Whole: at.textLink()}
	skipped := max(0, len(events)-mostSteps)
	most := longestStep(events)
	startsTurn := trace.TurnStarts(play)
	var turns, calls, dropped int
	for i, e := range events {
		s := describe(e)
		switch {
		case i < play.History:
			s.Title = "earlier " + s.Title
		case e.Type == cell.ToolCall:
			calls++
		case e.Type == cell.DroppedCall:
			dropped++
		}
		if startsTurn[i] {
			turns++
			s.Turn = turns
		}
		if i >= mostSteps/2 && i < mostSteps/2+skipped {
			continue
		}
		if i == mostSteps/2+skipped {
			s.Skipped = skipped
		}
		s.Gist = gist(e.Content)
		s.Text = shorten(readable(e), most, at.textLink("step", i+1))
		s.Open = e.Type == cell.Message && !s.Text.Long()
		t.Steps = append(t.Steps, s)
	}

	t.Open = len(events) > 2
	t.Summary = text.Count(turns, "turn")
	if calls > 0 {
		t.Summary += ", " + text.Count(calls, "call")
	}
	if dropped > 0 {
		t.Summary += " (and " + text.Count(dropped, "dropped call") + ")"
	}
	return t
}

// longestStep is the length to which the longest events must be cut for all to fit the page.
func longestStep(events []cell.Event) int {
	return longestText - sort.Search(longestText-shortestText, func(less int) bool {
		total := 0
		for i := range events {
			total += min(len(events[i].Content), longestText-less)
		}
		return total <= allSteps
	})
}

// describe gives a step all but its text and its place.
func describe(e cell.Event) step {
	s := step{Tool: e.Tool, Took: took(e)}
	switch {
	case e.Role == cell.Harness:
		s.Kind, s.Title = "harness", "harness: "+e.Type
	case cell.IsCall(e):
		s.Kind, s.Title = "call", "call"
	case e.Type == cell.ToolResult:
		s.Kind, s.Title = "result", "result"
	case e.Type == cell.Reasoning:
		s.Kind, s.Title = "reasoning", "reasoning"
	case e.Type == cell.Episode:
		s.Kind, s.Title = "user", "new episode"
	case e.Role == chat.Assistant:
		s.Kind, s.Title = "assistant", e.Role
	default:
		s.Kind, s.Title = "user", e.Role
	}
	switch {
	case e.Type == cell.DroppedCall:
		s.Flag = "dropped"
	case e.Bad && e.Type != cell.ToolResult:
		s.Flag = "bad call"
	}
	return s
}

func took(e cell.Event) string {
	var parts []string
	if e.Tokens != nil {
		parts = append(parts, text.Count(int(*e.Tokens), "token"))
	}
	if e.Seconds != nil && *e.Seconds >= 0.005 {
		parts = append(parts, fmt.Sprintf("%.2f s", *e.Seconds))
	}
	return strings.Join(parts, ", ")
}

// readable lays out the JSON of a call or a result that would not fit one line.
func readable(e cell.Event) string {
	const oneLine = 60
	fits := len(e.Content) <= oneLine
	if fits || len(e.Content) > longestText || !cell.IsCall(e) && e.Type != cell.ToolResult {
		return e.Content
	}
	var laidOut bytes.Buffer
	if err := json.Indent(&laidOut, []byte(e.Content), "", "  "); err != nil {
		return e.Content
	}
	return laidOut.String()
}

// preambleSteps are an arm's system text and its examples.
func preambleSteps(messages []chat.Message, at cellAddress) (steps []step) {
	for _, m := range messages[:min(len(messages), mostSteps)] {
		s := describe(cell.Event{Role: m.Role, Type: cell.Message})
		if m.Role != chat.System {
			s.Title = "example " + s.Title
		}
		s.Gist = gist(m.Content)
		s.Text = shorten(m.Content, longestText, at.textLink())
		s.Open = m.Role == chat.System
		steps = append(steps, s)
	}
	return steps
}
