package arm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/text"
)

// A report is the stdout of a command with output: "json".
type report struct {
	Text   *string
	Scores map[string]any
	Events []reportedEvent
	Usage  reportedUsage
}

type reportedEvent struct {
	cell.Event
	Content json.RawMessage `json:"content"`
}

// eventTypes are ours, by their own names and by those of the model APIs.
var eventTypes = map[string]string{
	"": cell.Message, "text": cell.Message, cell.Message: cell.Message, cell.Episode: cell.Episode,
	"thinking": cell.Reasoning, cell.Reasoning: cell.Reasoning,
	"tool_use": cell.ToolCall, "function_call": cell.ToolCall, cell.ToolCall: cell.ToolCall,
	"function_call_output": cell.ToolResult, cell.ToolResult: cell.ToolResult,
}

// readReport fills in a play, and returns its text.
func readReport(play *cell.Play, stdout string) (string, error) {
	var r report
	err := json.Unmarshal([]byte(stdout), &r)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return "", fmt.Errorf("in its JSON, %s cannot be a %s", strings.ToLower(wrong.Field), wrong.Value)
	}
	empty := r.Text == nil && r.Scores == nil && r.Events == nil && r.Usage == reportedUsage{}
	if err != nil || empty {
		return "", fmt.Errorf("stdout is not one JSON object of text, scores, events and usage: %s",
			text.Excerpt(redact.Text(stdout)))
	}
	play.Reported, err = readScores(r.Scores)
	if err != nil {
		return "", err
	}
	enterEvents(play, r.Events)
	if err := r.Usage.enter(play); err != nil || r.Text == nil {
		return "", err
	}
	return *r.Text, nil
}

// enterEvents adds the steps that an arm reported to its play.
func enterEvents(play *cell.Play, events []reportedEvent) {
	play.Opaque = len(events) == 0
	play.NoSteps = events != nil && len(events) == 0
	for _, reported := range events {
		event, known := reported.read()
		play.Events = append(play.Events, event)
		play.Opaque = play.Opaque || !known // it could be a call
	}
}

// enterAnswer gives a play its text, and ends its events with that unless they already do.
func enterAnswer(play *cell.Play, answer string) {
	var reasoning string
	reasoning, play.Text = chat.SplitReasoning(answer)
	last := play.Events[len(play.Events)-1]
	endsWithAnswer := answer == "" || last.Role == chat.Assistant && last.Content == answer
	if play.Opaque || !endsWithAnswer {
		reply := chat.Reply{Text: play.Text, Reasoning: reasoning, Usage: play.Usage, Seconds: play.Seconds}
		play.Events = append(play.Events, cell.Turn(reply)...)
	}
}

// enterSpent takes the usage from the report of a command that failed, if that part of it is valid.
func enterSpent(play *cell.Play, stdout string) {
	var r struct{ Usage reportedUsage }
	if json.Unmarshal([]byte(stdout), &r) == nil {
		_ = r.Usage.enter(play) // the cell has failed already
	}
}

func readScores(reported map[string]any) (map[string]float64, error) {
	scores := map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(reported)) {
		switch score := reported[name].(type) {
		case nil:
		case float64:
			scores[name] = score
		case bool:
			scores[name] = 0
			if score {
				scores[name] = 1
			}
		default:
			return scores, fmt.Errorf("the score %q is not a number or a boolean", name)
		}
	}
	return scores, nil
}

// read returns the event in our terms, and whether its type is one that we know.
func (r reportedEvent) read() (e cell.Event, known bool) {
	e = r.Event
	if json.Unmarshal(r.Content, &e.Content) != nil {
		e.Content = string(r.Content) // a call's arguments, say
	}
	ours, known := eventTypes[e.Type]
	role := chat.Assistant
	switch {
	case !known:
	case ours == cell.ToolResult, e.Role == chat.Result:
		e.Type, role = cell.ToolResult, chat.Result
	case ours == cell.Episode:
		e.Type, role = ours, chat.User
	default:
		e.Type = ours
	}
	e.Role = cmp.Or(e.Role, role)
	return e, known
}
