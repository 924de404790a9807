package pairs

import (
	"encoding/json"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/results"
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Name    string `json:"name,omitempty"`
	Calls   []call `json:"tool_calls,omitempty"`
}

type call struct {
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments any    `json:"arguments"`
	} `json:"function"`
}

// conversation splits a play where the arm first speaks. The prompt holds that arm's own system text.
func (p *writer) conversation(play cell.Play) (prompt, completion []message) {
	arms := p.run.Journal.Header.Arms
	if i := slices.IndexFunc(arms, func(a results.Arm) bool { return a.Name == play.Arm }); i >= 0 {
		for _, m := range arms[i].Preamble {
			prompt = append(prompt, message{Role: m.Role, Content: m.Content})
		}
	}
	first := slices.IndexFunc(play.Events[play.History:], func(e cell.Event) bool { return e.Role == chat.Assistant })
	if first <= 0 {
		return nil, nil // another tool's results may hold no question
	}
	split := play.History + first
	prompt = append(prompt, messages(play.Events[:split])...)
	completion = messages(play.Events[split:])
	for len(completion) > 0 && completion[len(completion)-1].Role != chat.Assistant {
		completion = completion[:len(completion)-1]
	}
	if p.StripSystem {
		prompt = slices.DeleteFunc(prompt, func(m message) bool { return m.Role == chat.System })
	}
	return prompt, completion
}

func messages(events []cell.Event) (all []message) {
	for _, e := range events {
		switch e.Type {
		case cell.Reasoning:
		case cell.ToolResult:
			all = append(all, message{Role: chat.Result, Name: e.Tool, Content: e.Content})
		case cell.ToolCall, cell.DroppedCall:
			if len(all) == 0 || all[len(all)-1].Role != chat.Assistant {
				all = append(all, message{Role: chat.Assistant})
			}
			c := call{Type: "function"}
			c.Function.Name = e.Tool
			c.Function.Arguments = e.Content
			if json.Valid([]byte(e.Content)) {
				c.Function.Arguments = json.RawMessage(e.Content)
			}
			all[len(all)-1].Calls = append(all[len(all)-1].Calls, c)
		default:
			all = append(all, message{Role: e.Role, Content: e.Content})
		}
	}
	return all
}
