package dialect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/chat"
)

type completionsUsage struct {
	Input        float64 `json:"prompt_tokens"`
	Output       float64 `json:"completion_tokens"`
	Total        float64 `json:"total_tokens"`
	InputDetails struct {
		Cached  count `json:"cached_tokens"`
		Written count `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	OutputDetails struct {
		Reasoned count `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
	CacheHits count `json:"prompt_cache_hit_tokens"` // DeepSeek's
	bill
}

// A bill is what a router such as OpenRouter says that a reply cost.
type bill struct {
	Cost        any
	OwnKey      any `json:"is_byok"`
	CostDetails any `json:"cost_details"`
}

// total gives nil if there is no bill.
//
// With a user's own key, cost is only the router's fee, and the provider bills its part apart.
// Otherwise cost includes that part, and so is never the smaller.
func (b bill) total() *float64 {
	cost, billed := b.Cost.(float64)
	details, _ := b.CostDetails.(object)
	upstream, _ := details["upstream_inference_cost"].(float64)
	billedApart := b.OwnKey == true || b.OwnKey == nil && upstream > cost
	switch {
	case cost < 0:
		return nil
	case billedApart && upstream > 0:
		return new(cost + upstream)
	case billed:
		return &cost
	}
	return nil
}

type completionsChoice struct {
	Reason       string `json:"finish_reason"`
	NativeReason any    `json:"native_finish_reason"`
	Error        json.RawMessage
	Message      Fields
}

func (completions) ReadReply(body []byte) (r Reply, ok bool) {
	var sent struct {
		Model   string
		Error   json.RawMessage
		Choices []completionsChoice
		Usage   completionsUsage
	}
	sent.Choices = []completionsChoice{{Message: Fields{}}}[:0] // the fast decoder would make large ones
	if decodeFast(body, &sent) != nil || len(sent.Choices) == 0 {
		return Reply{Failed: !bytes.Equal(errorIn(body), body)}, false
	}
	choice, usage := sent.Choices[0], sent.Usage
	r, ok = readMessage(choice.Message)
	r.Failed = Present(sent.Error) || Present(choice.Error)
	r.Reason, r.NativeReason = choice.Reason, textOf(choice.NativeReason)
	r.Served = sent.Model
	r.Input = usage.Input
	r.Cached = float64(cmp.Or(usage.InputDetails.Cached, usage.CacheHits))
	r.Written = float64(usage.InputDetails.Written)
	r.Reasoned = float64(usage.OutputDetails.Reasoned)
	// Some servers count reasoning in the total alone; it is paid as output.
	r.Usage = chat.Usage{Tokens: new(max(usage.Total, usage.Input+usage.Output)), Cost: usage.total()}
	return r, ok
}

// mostBrackets is far below the depth at which the fast decoder, which has no limit, would run out of stack.
const mostBrackets = 10_000

// decodeFast is for the reply that nearly every cell reads, where [json.Unmarshal] takes a tenth of a run's CPU.
func decodeFast(body []byte, into any) error {
	if mayBeDeep(body) {
		return json.Unmarshal(body, into)
	}
	return fastjson.Unmarshal(body, into)
}

func mayBeDeep(body []byte) bool {
	return bytes.Count(body, []byte("["))+bytes.Count(body, []byte("{")) > mostBrackets
}

// usualInTurn are the fields of an assistant's message that are read, or that only a reply may have.
var usualInTurn = []string{"role", "content", "refusal", "tool_calls", "annotations", "audio", "function_call", "name"}

// readMessage reads an assistant's message. Its reasoning goes back in the field that it came in,
// since servers differ in which they read.
func readMessage(message Fields) (r Reply, ok bool) {
	content, ok := readReplyContent(message["content"])
	refusal, _ := readReplyContent(message["refusal"])
	r.Text, r.Refusal = content.text, refusal.text

	r.Reasoning = content.reasoning
	for _, name := range []string{"reasoning", "reasoning_content"} {
		if reasoning, _ := readReplyContent(message[name]); !blank(reasoning.text) {
			r.Reasoning = reasoning.text
		}
	}
	if kept := without(message, usualInTurn...); kept != nil {
		r.Thinking = encode(kept)
	}
	if content.others != nil {
		r.Thinking = Overlay(r.Thinking, encode(Fields{"content": message["content"]}))
	}

	var calls []Fields
	if Present(message["tool_calls"]) && json.Unmarshal(message["tool_calls"], &calls) != nil {
		return r, false
	}
	for _, fields := range calls {
		if fields == nil {
			return r, false
		}
		if custom := fieldsOf(fields["custom"]); len(custom) > 0 {
			call := chat.Call{ID: stringOf(fields["id"]), Name: stringOf(custom["name"]), Freeform: true}
			call.Arguments = stringOf(custom["input"])
			r.Calls = append(r.Calls, call)
			continue
		}
		called := fieldsOf(fields["function"])
		fields["function"] = json.RawMessage(extraOf(called, "name", "arguments"))
		call := chat.Call{ID: stringOf(fields["id"]), Name: stringOf(called["name"])}
		call.Extra = extraOf(fields, "id", "type", "index")
		call.Arguments, r.CutArguments = readArguments(called["arguments"])
		r.Calls = append(r.Calls, call)
	}
	return r, ok
}

// A replyContent is an assistant's content, taken apart.
type replyContent struct {
	text, reasoning string
	// others are its parts that are not text, such as Mistral's signed thinking.
	others []json.RawMessage
}

// readReplyContent reads a string, null or a list of parts.
func readReplyContent(raw json.RawMessage) (c replyContent, ok bool) {
	if !Present(raw) || raw[0] == '"' {
		return replyContent{text: stringOf(raw)}, true
	}
	var parts []Fields
	if json.Unmarshal(raw, &parts) != nil {
		return c, false
	}
	var said, thought strings.Builder
	for _, part := range parts {
		if stringOf(part["type"]) == "text" {
			said.WriteString(stringOf(part["text"]))
			continue
		}
		c.others = append(c.others, encode(part))
		var thoughts []struct{ Text string }
		_ = json.Unmarshal(part["thinking"], &thoughts) // any other part is only sent back
		for _, t := range thoughts {
			thought.WriteString(t.Text)
		}
	}
	c.text, c.reasoning = said.String(), thought.String()
	return c, true
}
