package provider

import (
	"encoding/json"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

// A place is one block of a turn: a stretch of its text, its next call, or a
// block such as thinking that goes back unchanged.
type place struct {
	Text  string          `json:"text,omitempty"`
	Call  bool            `json:"call,omitempty"`
	Block json.RawMessage `json:"block,omitempty"`
}

func (a anthropic) reply(body []byte) (r chat.Reply, failure json.RawMessage, whole bool) {
	var m struct {
		Model      string
		Error      json.RawMessage
		Content    []json.RawMessage
		StopReason string `json:"stop_reason"`
		Usage      struct {
			Fresh   float64 `json:"input_tokens"`
			Written float64 `json:"cache_creation_input_tokens"`
			Read    float64 `json:"cache_read_input_tokens"`
			Output  float64 `json:"output_tokens"`
		}
	}
	err := json.Unmarshal(body, &m)
	found := a.outcomeOf(m.StopReason)
	if err != nil || found == doubtfulRedraw {
		return r, m.Error, false
	}
	input := m.Usage.Fresh + m.Usage.Written + m.Usage.Read
	r = chat.Reply{Served: m.Model, Input: input, Usage: a.usage(input, m.Usage.Read, input+m.Usage.Output)}
	r.Cached = m.Usage.Read
	r.Finish = finishOf[found]
	whole = readBlocks(&r, m.Content)
	settle(&r, found, m.StopReason)
	return r, m.Error, whole
}

func readBlocks(r *chat.Reply, blocks []json.RawMessage) (ok bool) {
	var said, thought strings.Builder
	var places []place
	kept := false
	for i, raw := range blocks {
		var b struct {
			Type, Text, Thinking, ID, Name string
			Input                          json.RawMessage
		}
		if json.Unmarshal(raw, &b) != nil {
			return false
		}
		switch b.Type {
		case "text":
			said.WriteString(b.Text)
			places = append(places, place{Text: b.Text})
		case "tool_use":
			arguments := written(b.Input, false)
			if r.Finish != chat.Stopped && i == len(blocks)-1 {
				// The server closes half a call's input, which would then pass for a whole one.
				arguments = strings.TrimSuffix(arguments, "}")
			}
			r.Calls = append(r.Calls, chat.Call{ID: b.ID, Name: b.Name, Arguments: arguments})
			places = append(places, place{Call: true})
		default:
			if b.Thinking != "" {
				thought.WriteString(b.Thinking + "\n\n")
			}
			places = append(places, place{Block: raw})
			kept = true
		}
	}
	r.Text = said.String()
	r.Reasoning = strings.TrimSpace(thought.String())
	if kept {
		r.Thinking, _ = json.Marshal(places) // each block is JSON already
	}
	return true
}
