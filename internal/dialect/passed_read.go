package dialect

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

// How each dialect's conversation is read from a passed request.

func (completions) layout() layout {
	return layout{list: "messages", readLast: readLastMessage, retell: retellContent}
}

func (responses) layout() layout {
	return layout{list: "input", system: "instructions", readLast: readLastItems, retell: retellItem}
}

func (messages) layout() layout {
	return layout{
		list: "messages", system: "system", readLast: readLastBlocks, retell: retellBlocks, join: joinResults,
	}
}

func fastFields(entry json.RawMessage) (fields Fields) {
	_ = decodeFast(entry, &fields) // anything but an object has no fields
	return fields
}

func readLastMessage(entries []json.RawMessage) (read []source, taken int) {
	s := source{entries: entries[len(entries)-1:]}
	turn := fastFields(s.entries[0])
	role := roleOf(stringOf(turn["role"]))
	if role == chat.Assistant {
		r, _ := readMessage(turn) // the server judges its shape
		s.Message = r.Turn()
		return []source{s}, 1
	}
	s.Message = readAnyContent(turn["content"])
	s.Role, s.CallID = role, stringOf(turn["tool_call_id"])
	return []source{s}, 1
}

// readLastItems takes a run of the assistant's items as one turn.
func readLastItems(entries []json.RawMessage) (read []source, taken int) {
	var items []Fields
	first := len(entries)
	for first > 0 {
		item := fastFields(entries[first-1])
		if !isAssistants(item) {
			if items == nil {
				return []source{{readOtherItem(item), entries[first-1:]}}, 1
			}
			break
		}
		items = append(items, item)
		first--
	}
	var turn turnReader
	for _, item := range slices.Backward(items) {
		readClientsItem(&turn, item)
	}
	return []source{{turn.reply().Turn(), entries[first:]}}, len(items)
}

func isAssistants(item Fields) bool {
	kind := stringOf(item["type"])
	return kind == "reasoning" || strings.HasSuffix(kind, "_call") || stringOf(item["role"]) == chat.Assistant
}

func readOtherItem(item Fields) (m chat.Message) {
	switch kind := stringOf(item["type"]); {
	case kind == "message", kind == "":
		m = readAnyContent(item["content"])
		m.Role = roleOf(stringOf(item["role"]))
	case strings.HasSuffix(kind, "_call_output"):
		m = readAnyContent(item["output"])
		m.Role, m.CallID = chat.Result, cmp.Or(stringOf(item["call_id"]), stringOf(item["id"]))
	}
	return m
}

// readLastBlocks gives a source for each result in a user's turn, and then one for the rest of it.
func readLastBlocks(entries []json.RawMessage) (read []source, taken int) {
	whole := entries[len(entries)-1:]
	turn := fastFields(whole[0])
	role := roleOf(stringOf(turn["role"]))
	if role == chat.Result {
		return []source{{entries: whole}}, 1 // the API has no such role
	}
	var blocks []Fields
	_ = decodeFast(turn["content"], &blocks) // a text has none
	if role == chat.Assistant && blocks != nil {
		return []source{{readClientsTurn(slices.DeleteFunc(blocks, isNil)), whole}}, 1
	}
	var rest []Fields
	for _, block := range blocks {
		if stringOf(block["type"]) != "tool_result" {
			rest = append(rest, block)
			continue
		}
		result := readAnyContent(block["content"])
		result.Role, result.CallID = chat.Result, stringOf(block["tool_use_id"])
		read = append(read, source{result, userEntry(block)})
	}
	if read == nil {
		m := readAnyContent(turn["content"])
		m.Role = role
		return []source{{m, whole}}, 1
	}
	if rest != nil {
		m := readAnyContent(encode(rest))
		m.Role = chat.User
		read = append(read, source{m, userEntry(rest...)})
	}
	return read, 1
}

func isNil(fields Fields) bool { return fields == nil }

func userEntry(blocks ...Fields) []json.RawMessage {
	var list []json.RawMessage
	for _, block := range blocks {
		list = append(list, objectOf(block))
	}
	return []json.RawMessage{objectOf(Fields{"role": encode(chat.User), "content": listOf(list)})}
}

// BuiltInCalls are a turn's uses of the tools that its API defines, such as a shell or a web search.
// They are not among its Calls, since they go back to the server as they came.
func BuiltInCalls(turn chat.Message) (calls []chat.Call) {
	for _, p := range placesOf(turn.Thinking) {
		block := fieldsOf(p.Block)
		kind := stringOf(block["type"])
		if !strings.HasSuffix(kind, "_call") && !strings.HasSuffix(kind, "_tool_use") {
			continue
		}
		call := chat.Call{ID: cmp.Or(stringOf(block["call_id"]), stringOf(block["id"])), Arguments: "{}"}
		call.Name = cmp.Or(stringOf(block["name"]), strings.TrimSuffix(kind, "_call"))
		for _, name := range []string{"action", "operation", "queries", "code", "input", "arguments"} {
			if Present(block[name]) {
				call.Arguments, _ = readArguments(block[name])
			}
		}
		calls = append(calls, call)
	}
	return calls
}

// CountedIn reads only the model and the usage of a reply that is no turn, such as a list of embeddings.
func CountedIn(body []byte) (r chat.Reply) {
	var sent struct {
		Model string
		Usage struct {
			responsesUsage
			Prompt count `json:"prompt_tokens"`
		}
	}
	_ = json.Unmarshal(body, &sent) // its tokens are then unknown
	usage := sent.Usage
	r.Served = sent.Model
	r.Input = max(usage.Input, float64(usage.Prompt))
	r.Cached = float64(usage.InputDetails.Cached)
	r.Usage = chat.Usage{Tokens: new(max(usage.Total, r.Input+usage.Output)), Cost: usage.total()}
	return r
}
