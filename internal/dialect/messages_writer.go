package dialect

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

const (
	// ownSignature signs reasoning that came with no signature. Clients turn unsigned thinking into text.
	ownSignature = "masterwork"
	// malformedInput holds arguments that are not an object. As {} they would pass for a call without any.
	malformedInput = "INVALID_JSON"
)

type messagesWriter struct {
	outlet
	sent    progress
	message object
	begun   bool
	// content are the blocks that have stopped. A stream has no use for them but their number.
	content []any
	// open is the type of the block that words are being added to, or "".
	open, extra string
	words       strings.Builder
}

func (messages) NewWriter(out io.Writer, req Request, _ string) Writer {
	message := object{
		"id":            newID("msg_"),
		"type":          "message",
		"role":          chat.Assistant,
		"model":         req.Model,
		"content":       []any{},
		"stop_reason":   nil,
		"stop_sequence": nil,
		"usage":         object{"input_tokens": 0, "output_tokens": 0}, // a stream has them at its end
	}
	return &messagesWriter{outlet: outlet{out, req.Stream}, message: message, content: []any{}}
}

var messagesErrorTypes = map[int]string{
	http.StatusBadRequest:            "invalid_request_error",
	http.StatusUnauthorized:          "authentication_error",
	http.StatusForbidden:             "permission_error",
	http.StatusNotFound:              "not_found_error",
	http.StatusRequestEntityTooLarge: "request_too_large",
	http.StatusTooManyRequests:       "rate_limit_error",
	http.StatusServiceUnavailable:    "overloaded_error",
	http.StatusGatewayTimeout:        "timeout_error",
}

func (messages) WriteError(e Error) any {
	kind, known := messagesErrorTypes[e.Status]
	if !known {
		kind = "api_error"
	}
	return object{"type": "error", "error": object{"type": kind, "message": e.Message}}
}

func (w *messagesWriter) Fail(e Error) { w.event("error", Messages.WriteError(e)) }

func (w *messagesWriter) emit(kind string, event object) {
	if !w.begun {
		w.begun = true
		w.emit("message_start", object{"message": w.message})
	}
	event["type"] = kind
	w.event(kind, event)
}

func (w *messagesWriter) emitStart(block any) {
	w.emit("content_block_start", object{"index": len(w.content), "content_block": block})
}

func (w *messagesWriter) emitDelta(kind, field, value string) {
	w.emit("content_block_delta", object{"index": len(w.content), "delta": object{"type": kind, field: value}})
}

func (w *messagesWriter) emitStop(block any) {
	w.emit("content_block_stop", object{"index": len(w.content)})
	w.content = append(w.content, block)
	w.open = ""
	w.words.Reset()
}

func (w *messagesWriter) Send(d chat.Delta) {
	w.sent.note(d)
	switch {
	case d.Block != nil:
		w.sendBlock(d.Block)
	case d.Reasoning != "":
		w.sendWords("thinking", d.Reasoning, "")
	case d.Text != "":
		w.sendWords("text", d.Text, d.Extra)
	}
}

// sendWords adds to a block of text or of thinking. Each holds its words in a field that is named as its type is.
func (w *messagesWriter) sendWords(kind, words, extra string) {
	if w.open != kind || w.extra != extra {
		w.close()
		w.open, w.extra = kind, extra
		w.emitStart(w.openBlock(""))
	}
	if words != "" {
		w.emitDelta(kind+"_delta", kind, words)
	}
	if !w.stream {
		w.words.WriteString(words)
	}
}

func (w *messagesWriter) openBlock(signature string) object {
	block := object{"type": w.open, w.open: w.words.String()}
	if w.open == "thinking" {
		block["signature"] = signature
	}
	return withExtra(block, w.extra)
}

func (w *messagesWriter) close() {
	if w.open == "thinking" {
		w.emitDelta("signature_delta", "signature", ownSignature)
	}
	if w.open != "" {
		w.emitStop(w.openBlock(ownSignature))
	}
}

// sendBlock sends a block as the model's server gave it. The words of thinking may have been sent already.
func (w *messagesWriter) sendBlock(raw json.RawMessage) {
	block := fieldsOf(raw)
	if stringOf(block["type"]) != "thinking" {
		w.close()
		w.emitStart(raw)
		w.emitStop(raw)
		return
	}
	if w.open != "thinking" {
		w.sendWords("thinking", stringOf(block["thinking"]), extraOf(block, "type", "thinking", "signature"))
	}
	w.emitDelta("signature_delta", "signature", stringOf(block["signature"]))
	w.emitStop(raw)
}

func (w *messagesWriter) sendCall(c chat.Call) {
	w.close()
	input := json.RawMessage(c.Arguments)
	if !isObject(c.Arguments) {
		input = encode(object{malformedInput: c.Arguments})
	}
	block := withExtra(object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": object{}}, c.Extra)
	w.emitStart(block)
	w.emitDelta("input_json_delta", "partial_json", string(input))
	block["input"] = input
	w.emitStop(block)
}

func (w *messagesWriter) End(r chat.Reply) {
	w.sent.sendRest(r, w.Send, w.sendCall)
	w.close()
	usage := writeMessagesUsage(r)
	w.emit("message_delta", object{"delta": object{"stop_reason": stopReason(r), "stop_sequence": nil}, "usage": usage})
	w.emit(messagesFacts.FinalEvent, object{})

	w.message["content"] = w.content
	w.message["stop_reason"] = stopReason(r)
	w.message["usage"] = usage
	w.body(w.message)
}

func stopReason(r chat.Reply) string {
	switch {
	case r.Finish == chat.CutOff:
		return "max_tokens"
	case r.Finish == chat.Refused:
		return "refusal"
	case len(r.Calls) > 0:
		return "tool_use"
	}
	return "end_turn"
}

// writeMessagesUsage gives zeros when the model's server does not count, since the API demands numbers.
func writeMessagesUsage(r chat.Reply) object {
	c, _ := countsOf(r)
	return object{
		"input_tokens":                max(0, c.input-c.cached-c.written),
		"cache_read_input_tokens":     c.cached,
		"cache_creation_input_tokens": c.written,
		"cache_creation": object{
			"ephemeral_5m_input_tokens": max(0, c.written-c.writtenForHour),
			"ephemeral_1h_input_tokens": c.writtenForHour,
		},
		"output_tokens":         c.output,
		"output_tokens_details": object{"thinking_tokens": c.reasoned},
	}
}
