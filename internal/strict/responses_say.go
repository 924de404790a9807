package strict

import (
	"cmp"
	"maps"
	"strconv"

	"github.com/masterwork/masterwork/internal/chat"
)

// begunResponse is a response before it has any output.
func begunResponse(r reply) object {
	return object{
		"id": "resp_" + r.tag, "object": "response", "created_at": created, "model": Model,
		"status": "in_progress", "error": nil, "incomplete_details": nil, "output": []object{}, "usage": nil,
		"parallel_tool_calls": true, "tool_choice": "auto", "tools": []object{}, "store": false,
	}
}

func wholeResponse(r reply) object {
	response := begunResponse(r)
	response["output"] = outputItems(r)
	u := r.Usage
	response["usage"] = object{
		"input_tokens": u.Input, "output_tokens": u.Output, "total_tokens": u.Input + u.Output,
		"input_tokens_details":  object{"cached_tokens": u.Cached, "cache_write_tokens": u.Written},
		"output_tokens_details": object{"reasoning_tokens": u.Reasoning},
	}
	switch {
	case r.Unfinished:
	case r.Finish == chat.CutOff:
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	case r.Finish == chat.Refused:
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": "content_filter"}
	default:
		response["status"] = "completed"
	}
	return response
}

func outputItems(r reply) []object {
	items := []object{}
	if r.Thought != "" {
		items = append(items, object{
			"type": "reasoning", "id": "rs_" + r.tag, "encrypted_content": r.signature,
			"summary": []object{summaryText(r.Thought)},
		})
	}
	if r.Text != "" {
		message := object{
			"type": "message", "id": "msg_" + r.tag, "role": "assistant", "status": "completed", "phase": r.phase,
			"content": []object{outputText(r.Text)},
		}
		put(message, novelOnTurn, r.turnState())
		items = append(items, message)
	}
	for i, c := range r.Calls {
		call := object{
			"type": "function_call", "id": "fc_" + r.tag + strconv.Itoa(i), "status": "completed",
			"call_id": c.ID, "name": c.Name, "arguments": c.Arguments,
		}
		put(call, novelOnCall, r.callState(i))
		items = append(items, call)
	}
	if r.Finish == chat.CutOff && len(items) > 0 {
		items[len(items)-1]["status"] = "incomplete"
	}
	return items
}

func summaryText(text string) object { return object{"type": "summary_text", "text": text} }

func outputText(text string) object {
	return object{"type": "output_text", "text": text, "annotations": []object{}, "logprobs": []object{}}
}

// A responseStream numbers its events, and says which item each is about.
type responseStream struct {
	reply
	send   func(string)
	number int
	place  object
}

func (s *responseStream) event(kind string, data object) {
	maps.Copy(data, s.place)
	data["sequence_number"] = s.number
	s.number++
	s.send(namedEvent("response."+kind, data))
}

func streamResponse(r reply, send func(string)) {
	s := &responseStream{reply: r, send: send}
	s.event("created", object{"response": begunResponse(r)})
	s.event("in_progress", object{"response": begunResponse(r)})
	send(": keep-alive\n\n")
	for i, item := range outputItems(r) {
		s.item(i, item)
	}
	response := wholeResponse(r)
	if r.Error != nil {
		response["status"], response["usage"] = "failed", nil
		response["error"] = object{"code": cmp.Or(r.Error.Kind, "server_error"), "message": r.Error.Message}
	}
	if response["status"] != "in_progress" {
		s.event(asText(response["status"]), object{"response": response})
	}
}

func (s *responseStream) item(index int, item object) {
	begun := maps.Clone(item)
	var fill func()
	switch item["type"] {
	case "reasoning":
		// The SDK warns that the encrypted content may be incomplete until the item is done.
		begun["summary"], begun["encrypted_content"] = []object{}, s.signature[:len(s.signature)/2]
		fill = s.summary
	case "message":
		begun["content"], begun["status"] = []object{}, "in_progress"
		fill = s.text
	default:
		begun["arguments"], begun["status"] = "", "in_progress"
		fill = func() { s.arguments(asText(item["arguments"])) }
	}
	s.event("output_item.added", object{"output_index": index, "item": begun})
	s.place = object{"output_index": index, "item_id": item["id"]}
	fill()
	s.place = nil
	s.event("output_item.done", object{"output_index": index, "item": item})
}

func (s *responseStream) summary() {
	s.place["summary_index"] = 0
	s.event("reasoning_summary_part.added", object{"part": summaryText("")})
	for _, piece := range s.fragments(s.Thought) {
		s.event("reasoning_summary_text.delta", object{"delta": piece})
	}
	s.event("reasoning_summary_text.done", object{"text": s.Thought})
	s.event("reasoning_summary_part.done", object{"part": summaryText(s.Thought)})
}

func (s *responseStream) text() {
	s.place["content_index"] = 0
	s.event("content_part.added", object{"part": outputText("")})
	for _, piece := range s.fragments(s.Text) {
		s.event("output_text.delta", object{"delta": piece, "logprobs": []object{}})
	}
	s.event("output_text.done", object{"text": s.Text, "logprobs": []object{}})
	s.event("content_part.done", object{"part": outputText(s.Text)})
}

func (s *responseStream) arguments(whole string) {
	for _, piece := range s.fragments(whole) {
		s.event("function_call_arguments.delta", object{"delta": piece})
	}
	s.event("function_call_arguments.done", object{"arguments": whole})
}
