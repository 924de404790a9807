package dialect

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

// A responsesAssembler takes each item as it comes when it is done, and the deltas only where it never is.
type responsesAssembler struct {
	teller
	done []json.RawMessage
	// begun counts the items that were added.
	begun int
	// said is the text of the latest message, until that is done. saidID is its id.
	said   strings.Builder
	saidID string
	// extra are the fields of the item that is being written.
	extra string
	// doneBytes counts the items that are done, and openBytes the deltas since the last of them.
	doneBytes, openBytes int
}

func (responses) newAssembler(hear Listener) assembler {
	return &responsesAssembler{teller: teller{hear: hear}}
}

func (a *responsesAssembler) size() int { return a.doneBytes + max(a.openBytes, a.said.Len()) }

func (a *responsesAssembler) add(data []byte) ([]byte, error) {
	var event struct {
		Type               string
		Delta, Item, Error json.RawMessage
		Response           Fields
		SummaryIndex       int `json:"summary_index"`
	}
	if err := json.Unmarshal(data, &event); err != nil {
		return nil, err
	}
	if Present(event.Error) {
		return failure(event.Error), nil
	}
	words := stringOf(event.Delta)
	a.openBytes += len(words)
	switch event.Type {
	case "error":
		return failure(data), nil
	case "response.created":
		if len(a.done) > 0 {
			return nil, ErrGarbled // a second reply would be joined to half of the first
		}
		a.served = stringOf(event.Response["model"])
	case "response.output_item.added":
		a.begun++
		a.begin(fieldsOf(event.Item))
	case "response.output_text.delta":
		a.said.WriteString(words)
		a.tell(chat.Delta{Text: words, Extra: a.extra})
	case "response.reasoning_summary_part.added":
		if event.SummaryIndex > 0 {
			a.tell(chat.Delta{Reasoning: "\n\n", Extra: a.extra})
		}
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		a.tell(chat.Delta{Reasoning: words, Extra: a.extra})
	case "response.refusal.delta":
		a.token()
	case "response.output_item.done":
		a.finish(event.Item)
	case responsesFacts.FinalEvent, "response.incomplete", "response.failed":
		return a.body(event.Type, event.Response)
	}
	return nil, nil
}

func (a *responsesAssembler) begin(item Fields) {
	switch stringOf(item["type"]) {
	case "function_call", "custom_tool_call":
		a.call()
	case "message":
		a.extra = messageExtra(item)
		a.said.Reset()
		a.saidID = stringOf(item["id"])
	default:
		a.extra = extraOf(Fields{"id": item["id"]})
	}
}

func (a *responsesAssembler) finish(raw json.RawMessage) {
	a.done = append(a.done, raw)
	a.doneBytes += len(raw) + entryBytes
	a.openBytes = 0
	a.extra = ""
	switch item := fieldsOf(raw); stringOf(item["type"]) {
	case "function_call", "custom_tool_call":
		a.call()
	case "message":
		a.said.Reset()
		a.tell(chat.Delta{Extra: messageExtra(item)})
	default:
		a.tell(chat.Delta{Block: raw})
	}
}

func (a *responsesAssembler) body(finalEvent string, response Fields) ([]byte, error) {
	output := a.withUnfinishedText(a.output(response["output"]))
	// An item that was begun, and is neither done nor listed, would leave the reply short.
	lost := len(output) < a.begun || a.openBytes > 0 && len(output) == len(a.done)
	if lost && finalEvent != "response.failed" {
		return nil, ErrGarbled
	}
	ending := object{"output": output}
	if finalEvent != responsesFacts.FinalEvent || !Present(response["status"]) {
		ending["status"] = strings.TrimPrefix(finalEvent, "response.")
	}
	return Overlay(encode(response), encode(ending)), nil
}

// output takes each item from its own event, which alone is sure to hold all of its encrypted reasoning.
// The response's list is needed only if it has items that were never done, such as one that was cut off.
func (a *responsesAssembler) output(list json.RawMessage) []json.RawMessage {
	var listed []json.RawMessage
	_ = json.Unmarshal(list, &listed) // some servers leave it out
	if len(listed) <= len(a.done) {
		return append([]json.RawMessage{}, a.done...)
	}
	byID := map[string]json.RawMessage{}
	for _, item := range a.done {
		byID[stringOf(fieldsOf(item)["id"])] = item
	}
	for i, item := range listed {
		if id := stringOf(fieldsOf(item)["id"]); id != "" && byID[id] != nil {
			listed[i] = byID[id]
		}
	}
	return listed
}

// withUnfinishedText puts back a message that a call followed. Ollama neither finishes nor lists such a message.
func (a *responsesAssembler) withUnfinishedText(output []json.RawMessage) []json.RawMessage {
	has := func(name, value string) func(json.RawMessage) bool {
		return func(item json.RawMessage) bool { return stringOf(fieldsOf(item)[name]) == value }
	}
	if a.said.Len() == 0 || len(output) >= a.begun || slices.ContainsFunc(output, has("id", a.saidID)) {
		return output
	}
	firstCall := slices.IndexFunc(output, has("type", "function_call"))
	if firstCall < 0 {
		return output
	}
	return slices.Insert(output, firstCall, encode(assistantItem(a.said.String(), "")))
}
