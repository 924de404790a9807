package compress_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness/compress"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/specs"
)

// openAIRules checks that each call is answered before anything else is said, and returns the texts.
func openAIRules(t *testing.T, body []byte) (texts []string) {
	var req struct {
		Messages []struct {
			Role    string
			Content *string
			CallID  string                `json:"tool_call_id"`
			Calls   []struct{ ID string } `json:"tool_calls"`
		}
	}
	assert.NoError(t, json.Unmarshal(body, &req))
	open := map[string]bool{}
	for _, m := range req.Messages {
		if m.Role == "tool" {
			assert.True(t, open[m.CallID], "a result without its call")
			delete(open, m.CallID)
		} else {
			assert.Empty(t, open, "calls without results")
		}
		for _, c := range m.Calls {
			open[c.ID] = true
		}
		if m.Content != nil {
			texts = append(texts, *m.Content)
		} else {
			assert.NotEmpty(t, m.Calls, "neither text nor calls")
		}
	}
	assert.Empty(t, open, "calls without results")
	return texts
}

// anthropicRules also checks that roles take turns, no text is blank, and no turn ends in thinking.
func anthropicRules(t *testing.T, body []byte) []string {
	var req struct {
		System   string
		Messages []struct {
			Role    string
			Content []struct {
				Type, Text, ID, Content string
				CallID                  string `json:"tool_use_id"`
			}
		}
	}
	assert.NoError(t, json.Unmarshal(body, &req))
	texts, open := []string{req.System}, map[string]bool{}
	for i, m := range req.Messages {
		assert.Equal(t, []string{"user", "assistant"}[i%2], m.Role)
		assert.True(t, m.Role == "user" || len(open) == 0, "calls without results")
		text, last := "", "nothing"
		for _, b := range m.Content {
			switch last = b.Type; b.Type {
			case "text":
				assert.NotEmpty(t, strings.TrimSpace(b.Text))
				assert.True(t, m.Role == "assistant" || len(open) == 0, "text before results")
			case "tool_use":
				open[b.ID] = true
			case "tool_result":
				assert.True(t, open[b.CallID], "a result without its call")
				delete(open, b.CallID)
			}
			text += b.Text + b.Content
		}
		assert.NotContains(t, []string{"nothing", "thinking"}, last)
		texts = append(texts, text)
	}
	assert.Empty(t, open, "calls without results")
	return texts
}

func TestBothAPIsTakeWhatIsCompressed(t *testing.T) {
	eachAuthor(t, 30, func(t *testing.T, a *author) {
		messages := a.conversation()
		size := tokens(messages)
		sent := fit(t, messages, 1, compress.Settings{Budget: 1 + a.IntN(size), Limit: a.IntN(2) * a.IntN(size)}).Messages
		for _, api := range []struct {
			name, reply string
			rules       func(*testing.T, []byte) []string
		}{
			{"", `{"choices":[{"message":{"role":"assistant","content":"ok"},"finish_reason":"stop"}]}`, openAIRules},
			{"anthropic", `{"content":[{"type":"text","text":"ok"}],"stop_reason":"end_turn"}`, anthropicRules},
		} {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, err := io.ReadAll(r.Body)
				assert.NoError(t, err)
				texts := strings.Join(api.rules(t, body), "\n")
				for _, m := range sent {
					assert.Contains(t, texts, strings.TrimSpace(m.Content))
				}
				w.Header().Set("Content-Type", "application/json")
				_, _ = io.WriteString(w, api.reply)
			}))
			t.Cleanup(server.Close)
			loaded, err := provider.Load(specs.Model{Endpoint: server.URL, Name: "m", API: api.name})
			require.NoError(t, err)
			model, err := (&provider.Pool{Concurrency: 1}).Open(t.Context(), loaded)
			require.NoError(t, err)
			_, err = model.Reply(t.Context(), chat.Request{Messages: sent, Start: 1, Tools: []chat.Tool{{Name: "read"}}})
			require.NoError(t, err)
		}
	})
}
