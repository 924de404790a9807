package strict

import "github.com/masterwork/masterwork/internal/chat"

// created is the time on every reply.
const created = 1_790_000_000

func wholeCompletion(r reply) object {
	message := object{"role": "assistant", "content": orNull(r.Text)}
	put(message, novelOnTurn, r.turnState())
	if r.vendor == Chat {
		message["refusal"] = nil
		message["reasoning_content"] = orNull(r.Thought)
	}
	if r.vendor == Mistral {
		message["content"] = mistralContent(r)
		message["tool_calls"] = nil
	}
	var calls []object
	for i := range r.Calls {
		calls = append(calls, chatCall(r, i))
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	choice := object{"index": 0, "message": message, "finish_reason": finishReason(r)}
	completion := completionOf(r, "chat.completion", choice)
	completion["usage"] = chatUsage(r.Usage)
	return completion
}

func completionOf(r reply, kind string, choices ...object) object {
	return object{
		"id": "chatcmpl-" + r.tag, "object": kind, "created": created, "model": Model,
		"choices": append([]object{}, choices...),
	}
}

func mistralContent(r reply) any {
	if r.Thought == "" {
		return r.Text
	}
	parts := []object{signedThinking(r.Thought, r.signature)}
	if r.Text != "" {
		parts = append(parts, object{"type": "text", "text": r.Text})
	}
	return parts
}

func mistralThinking(thought string) object {
	return object{"type": "thinking", "thinking": []object{{"type": "text", "text": thought}}}
}

func signedThinking(thought, signature string) object {
	part := mistralThinking(thought)
	part["signature"], part["closed"] = signature, true
	return part
}

func chatCall(r reply, i int) object {
	c := r.Calls[i]
	call := object{"id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": c.Arguments}}
	put(call, novelOnCall, r.callState(i))
	if r.vendor == Gemini && i == 0 {
		call["extra_content"] = object{"google": object{"thought_signature": r.signature}}
	}
	if r.vendor == Mistral {
		call["index"] = i
	}
	return call
}

func finishReason(r reply) any {
	switch {
	case r.Unfinished:
		return nil
	case r.Finish == chat.CutOff:
		return "length"
	case r.Finish == chat.Refused:
		return "content_filter"
	case len(r.Calls) > 0:
		return "tool_calls"
	}
	return "stop"
}

func chatUsage(u Usage) object {
	return object{
		"prompt_tokens": u.Input, "completion_tokens": u.Output, "total_tokens": u.Input + u.Output,
		"prompt_tokens_details":     object{"cached_tokens": u.Cached, "cache_write_tokens": u.Written},
		"completion_tokens_details": object{"reasoning_tokens": u.Reasoning},
	}
}

func streamCompletion(r reply, send func(string)) {
	data := func(v any) { send("data: " + encode(v) + "\n\n") }
	chunk := func(delta object, reason any) object {
		return completionOf(r, "chat.completion.chunk", object{"index": 0, "delta": delta, "finish_reason": reason})
	}
	for i, delta := range chatDeltas(r) {
		data(chunk(delta, nil))
		if i == 0 {
			send(": keep-alive\n\n")
		}
	}
	if r.Error != nil {
		data(r.vendor.errorBody(*r.Error))
		return
	}
	if r.Unfinished {
		return
	}

	last := chunk(object{}, finishReason(r))
	if r.vendor == Mistral {
		last["usage"] = chatUsage(r.Usage)
	} else if r.wantsUsage {
		data(last)
		last = completionOf(r, "chat.completion.chunk")
		last["usage"] = chatUsage(r.Usage)
	}
	data(last)
	send("data: [DONE]\n\n")
}

func chatDeltas(r reply) []object {
	first := object{"role": "assistant", "content": ""}
	put(first, novelOnTurn, r.turnState())
	deltas := []object{first}

	thoughts := r.fragments(r.Thought)
	for i, piece := range thoughts {
		switch {
		case r.vendor == Chat:
			deltas = append(deltas, object{"content": nil, "reasoning_content": piece})
		case i < len(thoughts)-1:
			deltas = append(deltas, object{"content": []object{mistralThinking(piece)}})
		default:
			deltas = append(deltas, object{"content": []object{signedThinking(piece, r.signature)}})
		}
	}
	for _, piece := range r.fragments(r.Text) {
		deltas = append(deltas, object{"content": piece})
	}
	for i, c := range r.Calls {
		call := chatCall(r, i)
		call["index"] = i
		deltas = append(deltas, object{"tool_calls": []object{call}})
		if r.vendor != Chat {
			continue // Gemini and Mistral send each call whole
		}
		call["function"] = object{"name": c.Name, "arguments": ""}
		for _, piece := range r.fragments(c.Arguments) {
			more := object{"index": i, "function": object{"arguments": piece}}
			deltas = append(deltas, object{"tool_calls": []object{more}})
		}
	}
	return deltas
}
