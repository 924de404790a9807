package logs

import (
	"cmp"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/chat"
)

type hermesMessage struct {
	Role             string          `json:"role"`
	Content          json.RawMessage `json:"content"`
	Time             float64         `json:"timestamp"`
	Reasoning        string          `json:"reasoning"`
	ReasoningContent string          `json:"reasoning_content"`
	CallID           string          `json:"tool_call_id"`
	Tool             string          `json:"tool_name"`
	Calls            []struct {
		ID       string `json:"id"`
		Function struct {
			Name      string          `json:"name"`
			Arguments json.RawMessage `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls"`
}

// Hermes puts the summary of a compaction in a message of its own, under either role, or after a message that it kept.
const (
	hermesSummary    = "[CONTEXT COMPACTION"
	hermesOldSummary = "[CONTEXT SUMMARY]:"
	hermesSummaryEnd = "not the summary above ---"
	hermesKept       = "[PRIOR CONTEXT — for reference only; not a new message]"
	hermesKeptEnd    = "[END OF PRIOR CONTEXT — COMPACTION SUMMARY BELOW]"
)

var hermesSummaries = []wrapper{{hermesSummary, hermesSummaryEnd}, {hermesOldSummary, hermesSummaryEnd}}

// A wrapper with an end comes before any whose beginning it shares.
var hermesWrappers = []wrapper{
	{"[IMPORTANT: The user has invoked the ", "instruction alongside the skill invocation:"},
	{"[System note:", "]\n"},
	{"[Note: model was just switched", "]\n"},
	{"[The user sent ", "]\n"},
	{"[The user attached ", "]\n"},
	{begin: "[IMPORTANT:"},
	{begin: "[System:"},
	{begin: "[ASYNC DELEGATION "},
	{begin: "[Continuing toward "},
	{begin: "[Your active task list was preserved"},
	{begin: "You've reached the maximum number of tool-calling iterations"},
}

// parts separates what a message's author wrote from a summary that a compaction put in it.
func (m *hermesMessage) parts() (own, summary string) {
	own = flat(m.Content)
	if kept, merged := strings.CutPrefix(own, hermesKept); merged {
		own, summary, _ = strings.Cut(kept, hermesKeptEnd)
		return strings.TrimSpace(own), strings.TrimSpace(summary)
	}
	n := wrapped(hermesSummaries, own)
	return strings.TrimSpace(own[n:]), own[:n]
}

func (m *hermesMessage) summarizes() bool {
	_, summary := m.parts()
	return summary != ""
}

func (r *reader) hermesMessage(m *hermesMessage, prompter string, line int) []Event {
	switch m.Role {
	case chat.User:
		own, summary := m.parts()
		return prompt(say(nil, m.Role, Injected, summary), hermesWrappers, prompter, own)
	case chat.Assistant:
		return m.reply()
	case roleTool:
		return m.result(prompter)
	case roleSystem:
		return say(nil, m.Role, Injected, flat(m.Content))
	case "session_meta":
		r.skip(Bookkeeping, m.Role, line)
	default:
		r.skip(Unknown, "role "+m.Role, line)
	}
	return nil
}

func (m *hermesMessage) reply() []Event {
	own, summary := m.parts()
	events := say(nil, m.Role, Injected, summary)
	if thought := cmp.Or(m.Reasoning, m.ReasoningContent); strings.TrimSpace(thought) != "" {
		events = append(events, reasoning(thought))
	}
	if strings.HasPrefix(own, "Operation interrupted") {
		events = say(events, m.Role, Injected, own)
		events[len(events)-1].Interrupts = true
	} else {
		events = say(events, m.Role, Assistant, own)
	}
	for _, c := range m.Calls {
		events = append(events, call(c.ID, c.Function.Name, plain(c.Function.Arguments)))
	}
	return events
}

// result takes off what Hermes adds to a tool's output: a warning of a loop, and words typed during the call.
func (m *hermesMessage) result(prompter string) []Event {
	const loopWarning = "[Tool loop "
	output, steering, _ := strings.Cut(flat(m.Content), "\n\n[OUT-OF-BAND USER MESSAGE")
	output, warning, warned := strings.Cut(output, "\n\n"+loopWarning)

	e := result(m.CallID, m.Tool, output, false)
	e.Failed, e.Interrupts = hermesOutcome(output)
	events := []Event{e}
	if warned {
		events = say(events, roleTool, Injected, loopWarning+warning)
	}
	_, steering, _ = strings.Cut(steering, "]\n")
	steering, _, _ = strings.Cut(steering, "[/OUT-OF-BAND USER MESSAGE]")
	return prompt(events, hermesWrappers, prompter, steering)
}

// hermesOutcome goes by a tool's output, since Hermes does not save whether a call succeeded.
func hermesOutcome(output string) (failed, stopped bool) {
	if strings.HasPrefix(output, "<untrusted_tool_result ") {
		_, output, _ = strings.Cut(output, "\n\n")
	}
	if !strings.HasPrefix(output, "{") {
		return strings.HasPrefix(output, "Error executing tool"), strings.HasPrefix(output, "[Tool execution ")
	}
	var fields struct {
		Exit    any `json:"exit_code"`
		Error   any `json:"error"`
		Success any `json:"success"`
	}
	// Text may follow the object, and an output that is not one has none of these fields.
	_, _ = json.Parse([]byte(output), &fields, json.DontMatchCaseInsensitiveStructFields)
	exit, _ := fields.Exit.(float64)
	problem, _ := fields.Error.(string)
	stopped = exit == 130 && strings.Contains(output, "[Command interrupted]") ||
		strings.HasPrefix(problem, "Tool execution cancelled")
	return exit != 0 || problem != "" || fields.Success == false, stopped
}
