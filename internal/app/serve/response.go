package serve

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
)

func (s *server) envelope(kind string) object {
	return object{
		"id":                 "chatcmpl-" + rand.Text(),
		"object":             kind,
		"created":            time.Now().Unix(),
		"model":              s.Name,
		"system_fingerprint": s.Hash[:12],
	}
}

func finishReason(r chat.Reply) string {
	switch {
	case r.Finish == chat.CutOff:
		return "length"
	case r.Finish == chat.Refused:
		return "content_filter"
	case len(r.Calls) > 0:
		return "tool_calls"
	}
	return "stop"
}

// usage is null when the model's server does not count.
func usage(r chat.Reply) object {
	if r.Usage.Tokens == nil {
		return nil
	}
	total, input := int64(*r.Usage.Tokens), int64(r.Input)
	return object{"prompt_tokens": input, "completion_tokens": total - input, "total_tokens": total}
}

func message(r chat.Reply, indexed bool) object {
	m := object{"role": chat.Assistant, "content": r.Text}
	var calls []object
	for i, c := range r.Calls {
		function := object{"name": c.Name, "arguments": c.Arguments}
		calls = append(calls, object{"id": c.ID, "type": "function", "function": function})
		if indexed {
			calls[i]["index"] = i
		}
	}
	if calls != nil {
		m["tool_calls"] = calls
		if r.Text == "" {
			m["content"] = nil
		}
	}
	if r.Reasoning != "" {
		m["reasoning_content"] = r.Reasoning
	}
	return m
}

func (s *server) completion(r chat.Reply) object {
	c := s.envelope("chat.completion")
	c["choices"] = []object{{"index": 0, "message": message(r, false), "finish_reason": finishReason(r)}}
	c["usage"] = usage(r)
	return c
}

// stream sends a reply that is already whole, as a harness must see all of one before any may go.
func (s *server) stream(w http.ResponseWriter, r chat.Reply, withUsage bool) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	chunk := s.envelope("chat.completion.chunk")
	event := func(choices ...object) {
		chunk["choices"] = append([]object{}, choices...)
		data, _ := json.Marshal(chunk) // it holds only strings and numbers
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
	event(object{"index": 0, "delta": message(r, true), "finish_reason": nil})
	event(object{"index": 0, "delta": object{}, "finish_reason": finishReason(r)})
	if withUsage {
		chunk["usage"] = usage(r)
		event()
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}
