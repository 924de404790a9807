package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

// ErrFlood is returned for a response larger than [limit.Reply].
var ErrFlood = errors.New("the reply passed the limit of " + limit.Size(limit.Reply))

// openAI speaks the chat completions API.
type openAI struct {
	*Model
	wire
}

func newOpenAI(m *Model, endpoint string, pool *Pool, launched *server) openAI {
	o := openAI{m, newWire(address(endpoint, "/chat/completions"), pool, launched)}
	if key := m.key(); key != "" {
		o.header.Set("Authorization", "Bearer "+key)
	}
	return o
}

func (o openAI) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	fields := map[string]any{"model": o.Name, "messages": req.Messages, "seed": req.Seed}
	for name, value := range o.Params {
		fields[name] = value
	}
	if _, unseeded := o.Params["seed"]; unseeded {
		delete(fields, "seed") // the spec allows it only as null
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return chat.Reply{}, err
	}
	flooded := false
	reply, err := persist(ctx, func() (chat.Reply, *setback) {
		resp, failed := o.post(ctx, body)
		if flooded = len(resp.body) > limit.Reply; failed != nil || flooded {
			return chat.Reply{}, failed
		}
		return o.read(resp)
	})
	if flooded {
		return reply, ErrFlood
	}
	return reply, err
}

type completion struct {
	Model   string
	Error   json.RawMessage
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Error        json.RawMessage
		Message      struct {
			Content          content
			Refusal          content
			Reasoning        content
			ReasoningContent content `json:"reasoning_content"`
		}
	}
	Usage struct {
		Input   float64 `json:"prompt_tokens"`
		Output  float64 `json:"completion_tokens"`
		Total   float64 `json:"total_tokens"`
		Cost    any
		Details struct {
			Cached float64 `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	}
}

// content is a string, null, or a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct{ Type, Text string }
	err := json.Unmarshal(data, &parts)
	for _, p := range parts {
		if p.Type == "text" {
			*c += content(p.Text)
		}
	}
	return err
}

func present(raw json.RawMessage) bool { return len(raw) > 0 && string(raw) != "null" }

func (o openAI) read(resp response) (chat.Reply, *setback) {
	var c completion
	err := json.Unmarshal(resp.body, &c)
	if len(c.Choices) > 0 && present(c.Choices[0].Error) {
		c.Error = c.Choices[0].Error
	}
	if resp.status != http.StatusOK || present(c.Error) {
		return o.refused(resp, c.Error)
	}
	// A reply that does not say it finished may be half a reply, and is never scored.
	if err != nil || len(c.Choices) == 0 || !finished(c.Choices[0].FinishReason) {
		cause := fmt.Sprintf("%s answered 200 without a finished reply (choices[0].finish_reason): %s", o.url, text.Head(o.keys.FromError(string(resp.body)), 200))
		return chat.Reply{}, &setback{Loss: chat.Loss{Cause: cause, Way: "check that the endpoint is an OpenAI-compatible base address"}, tries: triesBroken}
	}

	choice := c.Choices[0]
	reply := chat.Reply{Served: o.keys.FromReply(c.Model), Usage: o.usage(c)}
	struck := o.keys.FromReply(string(choice.Message.Content))
	reply.Leaked = struck != string(choice.Message.Content)
	reply.Text, reply.Reasoning = chat.SplitThinking(struck)
	if apart := firstOf(choice.Message.ReasoningContent, choice.Message.Reasoning); apart != "" {
		reply.Reasoning = o.keys.FromReply(apart)
	}
	switch {
	case choice.FinishReason == "length":
		reply.Finish = chat.CutOff
	case choice.FinishReason == "content_filter", choice.Message.Refusal != "":
		reply.Finish = chat.Refused
		reply.Text = o.keys.FromReply(firstOf(content(reply.Text), choice.Message.Refusal))
	}
	return reply, nil
}

func finished(reason string) bool { return reason != "" && reason != "error" && reason != "abort" }

func firstOf(a, b content) string {
	if strings.TrimSpace(string(a)) != "" {
		return string(a)
	}
	return string(b)
}

// usage trusts no count of zero, which is what servers that do not count send.
func (o openAI) usage(c completion) (u chat.Usage) {
	if total := max(c.Usage.Total, c.Usage.Input+c.Usage.Output); total > 0 && total < 1e12 && c.Usage.Input >= 0 {
		u.Tokens = &total
		if input := c.Usage.Input; input > 0 {
			// Some servers count reasoning in the total alone; it is paid as output.
			u.Cost = o.priced(input, max(0, min(c.Usage.Details.Cached, input)), total-input)
		}
	}
	if billed, ok := c.Usage.Cost.(float64); ok && billed >= 0 && o.Price == nil {
		u.Cost = &billed
	}
	return u
}
