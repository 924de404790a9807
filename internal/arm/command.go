package arm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
)

type commandPlayer struct {
	*Arm
	keys provider.Keys // a command inherits them, and may print them
}

// stdin never holds the expected answer.
type stdin struct {
	Scene        string         `json:"scene"`
	CaseID       string         `json:"case_id"`
	Seed         int            `json:"seed"`
	SamplingSeed int            `json:"sampling_seed"`
	System       string         `json:"system"`
	History      []chat.Message `json:"history,omitempty"`
	Input        string         `json:"input"`
}

func (p commandPlayer) Play(ctx context.Context, job cell.Job) (cell.Play, error) {
	play := cell.Play{Key: job.Key, Status: cell.Done, Events: opening(job, job.Input), History: len(job.History), Opaque: true}
	var in strings.Builder
	enc := json.NewEncoder(&in)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(stdin{job.Scene, job.CaseID, job.Seed, job.SamplingSeed, p.System, job.History, job.Input}); err != nil {
		return play, err
	}
	began := time.Now()
	stdout, stderr, err := p.program.Run(ctx, job.Dir, []byte(in.String()))
	play.Seconds = time.Since(began).Seconds()
	if edited := p.Unchanged(); edited != nil {
		return play, edited
	}
	if _, ok := errors.AsType[proc.StartError](err); ok {
		return play, &chat.Loss{Cause: err.Error(), Way: "check that the program can run; a script needs a #! line", Fatal: true}
	} else if err != nil && ctx.Err() != nil {
		return play, ctx.Err()
	}

	if decoded, err := text.Decode([]byte(stdout)); err == nil {
		stdout = decoded
	}
	struck := p.keys.FromReply(stdout)
	play.Leaked = struck != stdout
	if stdout = strings.ToValidUTF8(struck, "\ufffd"); err == nil && p.Reports() {
		stdout, err = readReport(&play, stdout)
	} else {
		stdout = strings.TrimRight(stdout, "\n")
	}
	if err != nil {
		play.Status, play.Reason = cell.Failed, "the command failed: "+err.Error()
		if words := text.Tail(p.keys.FromError(stderr), 300); words != "" {
			play.Reason += "; stderr ends: " + words
		}
		return play, nil
	}
	var reasoning string
	play.Text, reasoning = chat.SplitThinking(stdout)
	// An arm's own events may already end with its answer.
	if last := play.Events[len(play.Events)-1]; play.Opaque || stdout != "" && (last.Role != chat.Assistant || last.Content != stdout) {
		play.Events = append(play.Events, cell.Turn(chat.Reply{Text: play.Text, Reasoning: reasoning, Usage: play.Usage, Seconds: play.Seconds})...)
	}
	return play, nil
}

// report is the stdout of a command with output: "json".
type report struct {
	Text   *string
	Scores map[string]any
	Events []struct {
		cell.Event
		Content json.RawMessage `json:"content"`
	}
	Usage struct {
		chat.Usage
		Total      *float64 `json:"total_tokens"`
		Prompt     float64  `json:"prompt_tokens"`
		Completion float64  `json:"completion_tokens"`
		Input      float64  `json:"input_tokens"`
		Output     float64  `json:"output_tokens"`
	}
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
	if err != nil || r.Text == nil && r.Scores == nil && r.Events == nil && r.Usage == (report{}).Usage {
		return "", fmt.Errorf("stdout is not one JSON object of text, scores, events and usage: %s", text.Excerpt(stdout))
	}
	play.Reported = map[string]float64{}
	for name, score := range r.Scores {
		switch v := score.(type) {
		case nil:
		case float64:
			play.Reported[name] = v
		case bool:
			play.Reported[name] = map[bool]float64{true: 1}[v]
		default:
			return "", fmt.Errorf("the score %q is not a number or a boolean", name)
		}
	}
	play.Opaque = len(r.Events) == 0
	for _, e := range r.Events {
		if json.Unmarshal(e.Content, &e.Event.Content) != nil {
			e.Event.Content = string(e.Content) // a call's arguments, say
		}
		kind, known := eventTypes[e.Type]
		switch {
		case !known:
			kind, play.Opaque = e.Type, true // it could be a call
		case kind == cell.ToolResult, e.Role == chat.Result:
			kind, e.Role = cell.ToolResult, cmp.Or(e.Role, chat.Result)
		case kind == cell.Episode:
			e.Role = cmp.Or(e.Role, chat.User)
		}
		e.Role, e.Type = cmp.Or(e.Role, chat.Assistant), kind
		play.Events = append(play.Events, e.Event)
	}
	u := r.Usage
	play.Tokens, play.Cost = cmp.Or(u.Tokens, u.Total), u.Cost
	if sum := max(u.Prompt+u.Completion, u.Input+u.Output); play.Tokens == nil && sum > 0 {
		play.Tokens = &sum
	}
	for _, amount := range []*float64{play.Tokens, play.Cost} {
		if amount != nil && (*amount < 0 || *amount > 1e15) {
			play.Usage = chat.Usage{}
			return "", fmt.Errorf("usage holds %v, which no cell could have used", *amount)
		}
	}
	return *cmp.Or(r.Text, new("")), nil
}
