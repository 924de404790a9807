package provider

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
)

// openAI speaks the chat completions API.
type openAI struct{ *Model }

func (openAI) route() string { return "/chat/completions" }

func (openAI) expects() (field, server string) {
	return "choices[0].finish_reason", "an OpenAI-compatible base address"
}

func (openAI) sign(h http.Header, key string) {
	if key != "" {
		h.Set("Authorization", "Bearer "+key)
	}
}

func (o openAI) request(req chat.Request) map[string]any {
	var tools []any
	for _, t := range req.Tools {
		t.Parameters = objectSchema(t.Parameters)
		tools = append(tools, map[string]any{"type": "function", "function": t})
	}
	turns := slices.Grow([]turn(nil), len(req.Messages))
	for _, m := range req.Messages {
		turns = append(turns, turnOf(m, req.Tools))
	}
	fields := o.fields(req.Params, tools)
	fields["messages"] = turns
	if req.Mute {
		fields["tool_choice"] = "none"
	}
	if _, unseeded := o.Params["seed"]; !unseeded && req.Seed != chat.NoSeed {
		fields["seed"] = req.Seed
	}
	return fields
}

// A turn is a message as it is sent.
type turn struct {
	Role    string  `json:"role"`
	Content *string `json:"content"`
	Calls   []any   `json:"tool_calls,omitempty"`
	CallID  string  `json:"tool_call_id,omitempty"`
	thoughts
}

// thoughts go back under the field that they came in, as servers differ in which they read.
type thoughts struct {
	ReasoningContent json.RawMessage `json:"reasoning_content,omitempty"`
	Reasoning        json.RawMessage `json:"reasoning,omitempty"`
	ReasoningDetails json.RawMessage `json:"reasoning_details,omitempty"`
}

func turnOf(m chat.Message, offered []chat.Tool) turn {
	t := turn{Role: m.Role, Content: new(m.Content), CallID: m.CallID}
	if m.Content == "" && len(m.Calls) > 0 {
		t.Content = nil // only beside calls: Ollama refuses it elsewhere
	}
	for _, c := range m.Calls {
		name, arguments := resendable(c, offered)
		t.Calls = append(t.Calls, map[string]any{
			"id": c.ID, "type": "function", "function": map[string]string{"name": name, "arguments": string(arguments)},
		})
	}
	if len(m.Thinking) > 0 {
		var kept thoughts                     // apart from t, which would escape to the heap in every turn
		_ = json.Unmarshal(m.Thinking, &kept) // it is as read wrote it
		t.thoughts = kept
	}
	return t
}
