package dialect

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

type responsesUsage struct {
	Input        float64 `json:"input_tokens"`
	Output       float64 `json:"output_tokens"`
	Total        float64 `json:"total_tokens"`
	InputDetails struct {
		Cached  count `json:"cached_tokens"`
		Written count `json:"cache_write_tokens"`
	} `json:"input_tokens_details"`
	OutputDetails struct {
		Reasoned count `json:"reasoning_tokens"`
	} `json:"output_tokens_details"`
	bill
}

func (responses) ReadReply(body []byte) (r Reply, ok bool) {
	var sent struct {
		Model, Status string
		Error         json.RawMessage
		Incomplete    struct{ Reason string } `json:"incomplete_details"`
		Output        []json.RawMessage
		Usage         responsesUsage
	}
	ok = json.Unmarshal(body, &sent) == nil && sent.Output != nil
	var turn turnReader
	var refusal strings.Builder
	for _, raw := range sent.Output {
		var item Fields
		ok = json.Unmarshal(raw, &item) == nil && ok
		_, refused := readItem(&turn, item, raw)
		refusal.WriteString(refused)
		if stringOf(item["type"]) == "function_call" {
			_, r.CutArguments = readArguments(item["arguments"])
		}
	}
	usage := sent.Usage
	r.Reply = turn.reply()
	r.Failed, r.Refusal, r.Served = Present(sent.Error), refusal.String(), sent.Model
	r.Reason = sent.Status
	switch sent.Status {
	case "completed":
		r.Reason = "stop"
	case "incomplete":
		r.Reason = cmp.Or(sent.Incomplete.Reason, sent.Status)
	}
	r.Input = usage.Input
	r.Cached = float64(usage.InputDetails.Cached)
	r.Written = float64(usage.InputDetails.Written)
	r.Reasoned = float64(usage.OutputDetails.Reasoned)
	r.Usage = chat.Usage{Tokens: new(max(usage.Total, usage.Input+usage.Output)), Cost: usage.total()}
	return r, ok
}

// readItem adds an item to a turn. For a message, it gives what that said and what it refused.
func readItem(turn *turnReader, item Fields, raw json.RawMessage) (said, refused string) {
	switch stringOf(item["type"]) {
	case "message", "":
		said = stringOf(item["content"]) + strings.Join(fieldOfEach(item["content"], "text"), "")
		refused = strings.Join(fieldOfEach(item["content"], "refusal"), "")
		turn.addText(said, messageExtra(item))
	case "function_call":
		call := chat.Call{ID: stringOf(item["call_id"]), Name: stringOf(item["name"])}
		call.Arguments, _ = readArguments(item["arguments"])
		call.Extra = extraOf(item, "type", "call_id", "name", "arguments")
		turn.addCall(call)
	case "custom_tool_call":
		call := chat.Call{ID: stringOf(item["call_id"]), Name: stringOf(item["name"]), Freeform: true}
		call.Arguments = stringOf(item["input"])
		call.Extra = extraOf(item, "type", "call_id", "name", "input")
		turn.addCall(call)
	default:
		turn.addBlock(raw, reasoningOf(item))
	}
	return said, refused
}

// messageExtra are a message's own fields, such as its id and its phase.
func messageExtra(item Fields) string { return extraOf(item, "type", "role", "content") }

// reasoningOf gives a reasoning item's words, which are a summary unless the model is an open one.
func reasoningOf(item Fields) string {
	return strings.Join(append(fieldOfEach(item["summary"], "text"), fieldOfEach(item["content"], "text")...), "\n\n")
}

// fieldOfEach gives one field of each part in a list, where that is a text.
func fieldOfEach(list json.RawMessage, name string) (texts []string) {
	var parts []Fields
	_ = json.Unmarshal(list, &parts) // anything else has no parts
	for _, part := range parts {
		if text := stringOf(part[name]); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}
