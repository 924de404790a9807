package strict

import (
	"encoding/json"
	"maps"

	"github.com/masterwork/masterwork/internal/chat"
)

func wholeMessage(r reply) object {
	u := r.Usage
	message := object{
		"id": "msg_" + r.tag, "type": "message", "role": "assistant", "model": Model,
		"content": contentBlocks(r), "stop_reason": stopReason(r), "stop_sequence": nil,
		"usage": object{
			"input_tokens":                u.Input - u.Cached - u.Written,
			"cache_read_input_tokens":     u.Cached,
			"cache_creation_input_tokens": u.Written,
			"cache_creation": object{
				"ephemeral_5m_input_tokens": u.Written - u.WrittenForHour,
				"ephemeral_1h_input_tokens": u.WrittenForHour,
			},
			"output_tokens":         u.Output,
			"output_tokens_details": object{"thinking_tokens": u.Reasoning},
		},
	}
	if r.dropped != nil {
		message["input_transformations"] = r.dropped
	}
	return message
}

func contentBlocks(r reply) []object {
	blocks := []object{}
	if r.Thought != "" {
		blocks = append(blocks, object{"type": "thinking", "thinking": r.Thought, "signature": r.signature})
	}
	if r.Text != "" {
		text := object{"type": "text", "text": r.Text}
		put(text, novelOnTurn, r.turnState())
		blocks = append(blocks, text)
	}
	for i, c := range r.Calls {
		call := object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": closed(c.Arguments)}
		put(call, novelOnCall, r.callState(i))
		blocks = append(blocks, call)
	}
	return blocks
}

// closed makes JSON of arguments that were cut off, as a whole message can hold nothing else.
func closed(arguments string) json.RawMessage {
	for _, attempt := range []string{arguments, arguments + "}"} {
		if json.Valid([]byte(attempt)) {
			return json.RawMessage(attempt)
		}
	}
	return json.RawMessage("{}")
}

func stopReason(r reply) any {
	switch {
	case r.Unfinished:
		return nil
	case r.Finish == chat.CutOff:
		return "max_tokens"
	case r.Finish == chat.Refused:
		return "refusal"
	case len(r.Calls) > 0:
		return "tool_use"
	}
	return "end_turn"
}

func streamMessage(r reply, send func(string)) {
	begun := wholeMessage(r)
	begun["content"], begun["stop_reason"] = []object{}, nil
	// The first count of output is not zero, so a client that adds the last to it gets a wrong sum.
	usage := asObject(begun["usage"])
	lastUsage := object{"output_tokens": r.Usage.Output, "output_tokens_details": usage["output_tokens_details"]}
	usage["output_tokens"] = 1
	delete(usage, "output_tokens_details")
	send(namedEvent("message_start", object{"message": begun}))
	send(namedEvent("ping", object{}))

	blocks := contentBlocks(r)
	firstCall := len(blocks) - len(r.Calls)
	for i, block := range blocks {
		arguments := ""
		if i >= firstCall {
			arguments = r.Calls[i-firstCall].Arguments
		}
		empty, deltas := splitBlock(r, block, arguments)
		send(namedEvent("content_block_start", object{"index": i, "content_block": empty}))
		for _, delta := range deltas {
			send(namedEvent("content_block_delta", object{"index": i, "delta": delta}))
		}
		send(namedEvent("content_block_stop", object{"index": i}))
	}

	switch {
	case r.Error != nil:
		send(namedEvent("error", asObject(Messages.errorBody(*r.Error))))
	case !r.Unfinished:
		delta := object{"stop_reason": stopReason(r), "stop_sequence": nil}
		send(namedEvent("message_delta", object{"delta": delta, "usage": lastUsage}))
		send(namedEvent("message_stop", object{}))
	}
}

// splitBlock gives a block as it starts, and the deltas that fill it.
func splitBlock(r reply, block object, arguments string) (empty object, deltas []object) {
	add := func(kind, field string, pieces ...string) {
		for _, piece := range pieces {
			deltas = append(deltas, object{"type": kind, field: piece})
		}
	}
	empty = maps.Clone(block)
	switch block["type"] {
	case "thinking":
		empty["thinking"], empty["signature"] = "", ""
		add("thinking_delta", "thinking", r.fragments(r.Thought)...)
		add("signature_delta", "signature", r.signature)
	case "text":
		empty["text"] = ""
		add("text_delta", "text", r.fragments(r.Text)...)
	default:
		empty["input"] = object{}
		// The real server opens with an empty fragment, and sends no other for a call without arguments.
		add("input_json_delta", "partial_json", "")
		if arguments != "{}" {
			add("input_json_delta", "partial_json", r.fragments(arguments)...)
		}
	}
	return empty, deltas
}
