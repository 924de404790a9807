package dialect

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
)

// FuzzPassed checks that whatever an agent sends, and whatever a harness makes of it, JSON goes on.
func FuzzPassed(f *testing.F) {
	f.Add(`{"messages": [{"role": "system", "content": [{"type": "text", "text": "a"}]}, {"role": "assistant",
		"tool_calls": [{"id": "c", "custom": {"name": "n"}}]}, {"role": "tool", "tool_call_id": "c"}, null, 1]}`)
	f.Add(`{"instructions": "a", "input": [{"type": "additional_tools", "tools": [{"tools": [{"name": "n"}]}]},
		{"type": "custom_tool_call", "call_id": "c"}, {"type": "shell_call_output", "output": {"a": 1}}]}`)
	f.Add(`{"system": [{"text": "a"}], "messages": [{"role": "assistant", "content": [null, {"type": "tool_use"}]},
		{"role": "user", "content": [{"type": "tool_result", "content": [{"text": "b"}, {"text": "c"}]}, {"text": "d"}]}]}`)
	f.Add(`{"input": "a", "tools": [{"function": {"name": "n"}}], "stream": true}`)
	f.Fuzz(func(t *testing.T, body string) {
		for _, d := range All {
			p, err := ReadPassed(d, []byte(body))
			if err != nil || !json.Valid([]byte(body)) {
				continue
			}
			p.PutFirst("First.")
			for m := range p.Backwards() {
				BuiltInCalls(m)
			}
			req := p.Conversation()
			own := len(req.Tools)
			require.True(t, json.Valid(p.Retell(req, own).Bytes()))

			for i := range req.Messages {
				req.Messages[i].Content = "changed"
			}
			req.Messages = slices.Insert(req.Messages, len(req.Messages)/2, chat.Message{Role: chat.User, Content: "new"})
			req.Tools, req.Mute = append(req.Tools, chat.Tool{Name: "more"}), true
			sent := p.Retell(req, own)
			sent.AskForUsage()
			require.True(t, json.Valid(sent.Bytes()), string(sent.Bytes()))

			event := Event{Data: []byte(body)}
			event.Words()
			event.OnlyUsage()
			CountedIn(event.Data)
		}
	})
}
