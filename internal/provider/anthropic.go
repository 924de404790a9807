package provider

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

const (
	// answerTokens is max_tokens when the params give none, as the API demands one.
	answerTokens = 4096
	// nothing stands in for a blank text that cannot be left out, as the API refuses those.
	nothing = "(empty)"
)

// anthropic speaks the Messages API.
type anthropic struct{ *Model }

func (anthropic) route() string { return "/messages" }

func (anthropic) expects() (field, server string) {
	return "stop_reason", "the base address of a Messages API"
}

func (anthropic) sign(h http.Header, key string) {
	h.Set("Anthropic-Version", "2023-06-01")
	if key != "" {
		h.Set("X-Api-Key", key)
	}
}

func (a anthropic) request(req chat.Request) map[string]any {
	var tools []any
	for _, t := range req.Tools {
		tools = append(tools, map[string]any{
			"name":         t.Name,
			"description":  t.Description,
			"input_schema": objectSchema(t.Parameters),
		})
	}
	fields := a.fields(req.Params, tools)
	if req.Mute {
		fields["tool_choice"] = map[string]string{"type": "none"}
	}
	if !present(a.Params["max_tokens"]) && !present(req.Params["max_tokens"]) {
		var thinking struct {
			Budget float64 `json:"budget_tokens"`
		}
		_ = json.Unmarshal(a.Params["thinking"], &thinking) // the server judges its shape
		fields["max_tokens"] = answerTokens + int(thinking.Budget)
	}

	type message struct {
		Role    string `json:"role"`
		Content []any  `json:"content"`
	}
	var messages []message
	var system []string
	add := func(role string, blocks ...any) {
		// Joining a role's turns puts all of a turn's results in one message, as they must be.
		if last := len(messages) - 1; last >= 0 && messages[last].Role == role {
			messages[last].Content = append(messages[last].Content, blocks...)
		} else if len(blocks) > 0 {
			messages = append(messages, message{role, blocks})
		}
	}
	for _, m := range req.Messages {
		switch {
		case m.Role == chat.Assistant:
			add(chat.Assistant, blocksOf(m, req.Tools)...)
		case m.Role == chat.Result:
			add(chat.User, resultBlock(m))
		case m.Role != chat.System && blank(m.Content):
			add(m.Role, textBlock(nothing)) // left out, it would have the model continue its own turn
		case m.Role != chat.System:
			add(m.Role, textBlock(m.Content))
		case !blank(m.Content):
			system = append(system, m.Content)
		}
	}
	fields["messages"] = messages
	if len(system) > 0 {
		fields["system"] = strings.Join(system, "\n\n")
	}
	return fields
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

func textBlock(s string) any { return map[string]string{"type": "text", "text": s} }

func resultBlock(m chat.Message) any {
	b := map[string]any{"type": "tool_result", "tool_use_id": m.CallID}
	if m.Bad {
		b["is_error"], b["content"] = true, nothing
	}
	if !blank(m.Content) {
		b["content"] = m.Content
	}
	return b
}

// blocksOf rebuilds an assistant's turn. Its Thinking lists the blocks in the
// order they came, for the API refuses thinking that has been changed or moved.
func blocksOf(m chat.Message, offered []chat.Tool) (blocks []any) {
	said, calls := m.Content, m.Calls
	ends := 0 // a turn may not end in thinking
	say := func(n int) {
		if !blank(said[:n]) {
			blocks = append(blocks, textBlock(said[:n]))
			ends = len(blocks)
		}
		said = said[n:]
	}
	call := func() {
		name, input := resendable(calls[0], offered)
		blocks = append(blocks, map[string]any{"type": "tool_use", "id": calls[0].ID, "name": name, "input": input})
		calls, ends = calls[1:], len(blocks)
	}
	var places []place
	_ = json.Unmarshal(m.Thinking, &places) // most turns have none
	for _, p := range places {
		switch {
		case p.Block != nil:
			blocks = append(blocks, p.Block)
		case p.Call && len(calls) > 0:
			call()
		case strings.HasPrefix(said, p.Text):
			say(len(p.Text))
		default:
			say(len(said)) // it is no longer as it came: a key was struck
		}
	}
	for say(len(said)); len(calls) > 0; {
		call()
	}
	return blocks[:ends]
}
