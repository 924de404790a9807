package provider

import (
	"encoding/json"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

type completion struct {
	Model   string
	Error   json.RawMessage
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		NativeReason any    `json:"native_finish_reason"` // OpenRouter's
		Error        json.RawMessage
		Message      struct {
			Content any // not content, whose own decoding would scan a long text twice more
			Refusal content
			Calls   []struct {
				ID       any
				Function struct {
					Name      string
					Arguments json.RawMessage
				}
			} `json:"tool_calls"`
			thoughts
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

// contentOf reads one that is decoded already.
func contentOf(value any) (c content, ok bool) {
	if s, plain := value.(string); plain || value == nil {
		return content(s), true
	}
	data, _ := json.Marshal(value) // it came from JSON
	err := c.UnmarshalJSON(data)
	return c, err == nil
}

func (o openAI) reply(body []byte) (r chat.Reply, failure json.RawMessage, whole bool) {
	var c completion
	err := json.Unmarshal(body, &c)
	if len(c.Choices) > 0 && present(c.Choices[0].Error) {
		c.Error = c.Choices[0].Error
	}
	if err != nil || len(c.Choices) == 0 {
		return r, c.Error, false
	}
	reason, message := c.Choices[0].FinishReason, c.Choices[0].Message
	// OpenRouter calls a malformed call an error or a stop, and keeps the provider's own word beside that.
	if native, _ := c.Choices[0].NativeReason.(string); outcomeOfFinish(native) == badCall {
		reason, c.Error = native, nil
	}
	found := o.outcomeOf(reason)
	if found == doubtfulRedraw {
		return r, c.Error, false
	}
	said, ok := contentOf(message.Content)
	if !ok {
		return r, c.Error, false
	}
	r = chat.Reply{Text: string(said), Served: c.Model, Input: c.Usage.Input, Cached: c.Usage.Details.Cached}
	r.Reasoning, r.Thinking = message.read()

	// Some servers count reasoning in the total alone; it is paid as output.
	r.Usage = o.usage(c.Usage.Input, c.Usage.Details.Cached, max(c.Usage.Total, c.Usage.Input+c.Usage.Output))
	if billed, ok := c.Usage.Cost.(float64); ok && billed >= 0 && o.Price == nil {
		r.Usage.Cost = &billed
	}
	r.Finish = finishOf[found]
	if found == refused || message.Refusal != "" && found != cutOff {
		r.Finish = chat.Refused
		r.Text = firstOf(said, message.Refusal)
	}
	// Calls count whatever the reason says: vLLM ends a named call with "stop".
	for i, call := range message.Calls {
		id, _ := call.ID.(string)
		cut := r.Finish == chat.CutOff && i == len(message.Calls)-1
		arguments := written(call.Function.Arguments, cut)
		r.Calls = append(r.Calls, chat.Call{ID: id, Name: call.Function.Name, Arguments: arguments})
	}
	settle(&r, found, reason)
	return r, c.Error, true
}

// written is a call's arguments as text. They should be a string, but some
// servers send an object, and some send "" or null where there are none.
func written(raw json.RawMessage, cut bool) string {
	var arguments string
	if json.Unmarshal(raw, &arguments) != nil {
		arguments = string(raw)
	}
	switch {
	case strings.TrimSpace(arguments) != "" && arguments != "null":
		return arguments
	case cut:
		return "{" // they never came, which is not to say that there were none
	}
	return "{}"
}

// read gives the thoughts as text, and as they must be sent back.
func (t thoughts) read() (reasoning string, resend json.RawMessage) {
	if !present(t.ReasoningContent) && !present(t.Reasoning) && !present(t.ReasoningDetails) {
		return "", nil
	}
	var a, b content
	_, _ = json.Unmarshal(t.ReasoningContent, &a), json.Unmarshal(t.Reasoning, &b) // any other shape is only resent
	for _, field := range []*json.RawMessage{&t.ReasoningContent, &t.Reasoning, &t.ReasoningDetails} {
		if !present(*field) {
			*field = nil
		}
	}
	resend, _ = json.Marshal(t) // each is JSON already
	return firstOf(a, b), resend
}

func firstOf(a, b content) string {
	if strings.TrimSpace(string(a)) != "" {
		return string(a)
	}
	return string(b)
}
