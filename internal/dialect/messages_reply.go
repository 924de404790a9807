package dialect

import (
	"encoding/json"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

type messagesUsage struct {
	Fresh   float64 `json:"input_tokens"`
	Written float64 `json:"cache_creation_input_tokens"`
	Read    float64 `json:"cache_read_input_tokens"`
	Output  float64 `json:"output_tokens"`
	Writes  struct {
		ForHour count `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
	OutputDetails struct {
		Reasoned count `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
	bill
}

func (messages) ReadReply(body []byte) (r Reply, ok bool) {
	var sent struct {
		Model   string
		Error   json.RawMessage
		Content []json.RawMessage
		Reason  string `json:"stop_reason"`
		Usage   messagesUsage
	}
	ok = json.Unmarshal(body, &sent) == nil
	var turn turnReader
	for _, raw := range sent.Content {
		var block Fields
		ok = json.Unmarshal(raw, &block) == nil && ok
		readBlock(&turn, block, raw)
	}
	if last := len(turn.places) - 1; last >= 0 && turn.places[last].Call {
		// The server closes half a call's input, which would then pass for a whole one.
		r.CutArguments = strings.TrimSuffix(turn.calls[len(turn.calls)-1].Arguments, "}")
	}
	usage := sent.Usage
	r.Reply = turn.reply()
	r.Failed, r.Reason, r.Served = Present(sent.Error), sent.Reason, sent.Model
	r.Input = usage.Fresh + usage.Written + usage.Read
	r.Cached = usage.Read
	r.Written = usage.Written
	r.WrittenForHour = float64(usage.Writes.ForHour)
	r.Reasoned = float64(usage.OutputDetails.Reasoned)
	r.Usage = chat.Usage{Tokens: new(r.Input + usage.Output), Cost: usage.total()}
	return r, ok
}

// readBlock leaves out a client's cache_control, since caching is the arm's to set.
func readBlock(turn *turnReader, block Fields, raw json.RawMessage) {
	switch stringOf(block["type"]) {
	case "text":
		turn.addText(stringOf(block["text"]), extraOf(block, "type", "text", "cache_control"))
	case "tool_use":
		call := chat.Call{ID: stringOf(block["id"]), Name: stringOf(block["name"])}
		call.Arguments, _ = readArguments(block["input"])
		call.Extra = extraOf(block, "type", "id", "name", "input", "cache_control")
		turn.addCall(call)
	default:
		turn.addBlock(raw, stringOf(block["thinking"]))
	}
}
