package dialect

import (
	"fmt"
	"io"
	"maps"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
)

type completionsWriter struct {
	outlet
	sent      progress
	envelope  object
	withUsage bool
	begun     bool
}

func (completions) NewWriter(out io.Writer, req Request, fingerprint string) Writer {
	envelope := object{
		"id":                 newID("chatcmpl-"),
		"created":            time.Now().Unix(),
		"model":              req.Model,
		"system_fingerprint": fingerprint,
	}
	return &completionsWriter{outlet: outlet{out, req.Stream}, envelope: envelope, withUsage: req.StreamUsage}
}

func (completions) WriteError(e Error) any { return object{"error": openAIError(e)} }

func (w *completionsWriter) Fail(e Error) { w.event("", Completions.WriteError(e)) }

func (w *completionsWriter) Send(d chat.Delta) {
	w.sent.note(d)
	if d.Reasoning != "" {
		w.sendDelta(object{"reasoning_content": d.Reasoning}, nil)
	}
	if d.Text != "" {
		w.sendDelta(object{"content": d.Text}, nil)
	}
}

func (w *completionsWriter) sendDelta(delta object, finishReason any) {
	if !w.begun {
		delta["role"] = chat.Assistant
		w.begun = true
	}
	w.sendChunk(object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": finishReason}}})
}

func (w *completionsWriter) sendChunk(chunk object) {
	maps.Copy(chunk, w.envelope)
	chunk["object"] = "chat.completion.chunk"
	w.event("", chunk)
}

func (w *completionsWriter) End(r chat.Reply) {
	message := w.rest(w.sent.apartFromRefusal(r))
	if w.stream {
		w.endStream(message, r)
		return
	}
	message["role"] = chat.Assistant
	w.envelope["object"] = "chat.completion"
	w.envelope["choices"] = []object{{"index": 0, "message": message, "finish_reason": finishReason(r)}}
	w.envelope["usage"] = writeCompletionsUsage(r)
	w.body(w.envelope)
}

func (w *completionsWriter) endStream(rest object, r chat.Reply) {
	w.sendDelta(rest, nil)
	w.sendDelta(object{}, finishReason(r))
	if w.withUsage {
		w.sendChunk(object{"choices": []object{}, "usage": writeCompletionsUsage(r)})
	}
	fmt.Fprintf(w.out, "data: %s\n\n", completionsFacts.FinalEvent)
}

// rest is a message of all that has not been sent.
func (w *completionsWriter) rest(r chat.Reply) object {
	message := object{"content": r.Text[w.sent.textBytes:]}
	if r.Text == "" && (len(r.Calls) > 0 || r.Refusal != "") {
		message["content"] = nil
	}
	if r.Refusal != "" {
		message["refusal"] = r.Refusal
	}
	if r.Reasoning != "" && !w.sent.reasoned {
		message["reasoning_content"] = r.Reasoning
	}
	var calls []object
	for i, c := range r.Calls {
		calls = append(calls, writeToolCall(c))
		if w.stream {
			calls[i]["index"] = i
		}
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	if w.sent.reasoned {
		return withExtra(message, extraOf(fieldsOf(r.Thinking), "reasoning_content", "reasoning"))
	}
	return withExtra(message, string(r.Thinking))
}

func finishReason(r chat.Reply) string {
	switch {
	case r.Finish == chat.CutOff:
		return "length"
	case r.Finish == chat.Refused && r.Refusal == "":
		return "content_filter"
	case len(r.Calls) > 0:
		return "tool_calls"
	}
	return "stop"
}

// writeCompletionsUsage gives null when the model's server does not count.
func writeCompletionsUsage(r chat.Reply) object {
	c, known := countsOf(r)
	if !known {
		return nil
	}
	return object{
		"prompt_tokens":             c.input,
		"completion_tokens":         c.output,
		"total_tokens":              c.input + c.output,
		"prompt_tokens_details":     object{"cached_tokens": c.cached, "cache_write_tokens": c.written},
		"completion_tokens_details": object{"reasoning_tokens": c.reasoned},
	}
}
