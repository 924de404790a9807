package dialect

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
)

// ownMark is in the id of each item that came with none, so that the id is never sent to a model's server.
const ownMark = "_masterwork"

type responsesWriter struct {
	outlet
	sent     progress
	response object
	events   int
	output   []any
	// open is the item that words are being added to, or nil.
	open *openItem
}

type openItem struct {
	kind  *wordsKind
	id    string
	extra string
	words strings.Builder
}

// A wordsKind is how one kind of words is spelt, in its item and in that item's events.
type wordsKind struct {
	item, idPrefix string
	// list is the item's field that holds the part, and index is the events' field for its place there.
	list, index string
	// field holds the words, in the part and in the event that ends them.
	part, field string
	// These are the stems of the events' types.
	partEvent, wordsEvent string
}

var (
	textWords = &wordsKind{
		item: "message", idPrefix: "msg", list: "content", index: "content_index",
		part: "output_text", field: "text", partEvent: "content_part", wordsEvent: "output_text",
	}
	refusalWords = &wordsKind{
		item: "message", idPrefix: "msg", list: "content", index: "content_index",
		part: "refusal", field: "refusal", partEvent: "content_part", wordsEvent: "refusal",
	}
	reasoningWords = &wordsKind{
		item: "reasoning", idPrefix: "rs", list: "summary", index: "summary_index",
		part: "summary_text", field: "text", partEvent: "reasoning_summary_part", wordsEvent: "reasoning_summary_text",
	}
)

func (o *openItem) part() object {
	if o.kind == textWords {
		return outputTextPart(o.words.String())
	}
	return object{"type": o.kind.part, o.kind.field: o.words.String()}
}

func (o *openItem) item(status string, parts ...any) object {
	item := object{"type": o.kind.item, "id": o.id, o.kind.list: append([]any{}, parts...)}
	if o.kind.item == "message" {
		item["role"], item["status"] = chat.Assistant, status
	}
	return withExtra(item, o.extra)
}

func (responses) NewWriter(out io.Writer, req Request, _ string) Writer {
	tools := []any{}
	for _, t := range req.Tools {
		tools = append(tools, responsesTool{"function", function(t)})
	}
	response := object{
		"id":                  newID("resp_"),
		"object":              "response",
		"created_at":          time.Now().Unix(),
		"model":               req.Model,
		"status":              "in_progress",
		"error":               nil,
		"incomplete_details":  nil,
		"output":              []any{},
		"usage":               nil,
		"store":               false,
		"tools":               tools,
		"tool_choice":         "auto",
		"parallel_tool_calls": true,
	}
	for _, name := range []string{"tool_choice", "parallel_tool_calls"} {
		if asked, found := req.Params[name]; found {
			response[name] = asked
		}
	}
	return &responsesWriter{outlet: outlet{out, req.Stream}, response: response, output: []any{}}
}

func (responses) WriteError(e Error) any { return object{"error": openAIError(e)} }

// Fail has the error's fields both in the event and under error. OpenAI's clients raise only on the latter.
func (w *responsesWriter) Fail(e Error) {
	event := openAIError(e)
	event["error"] = openAIError(e)
	w.emit("error", event)
}

func (w *responsesWriter) emit(kind string, event object) {
	if w.events == 0 && kind != "response.created" {
		w.emit("response.created", object{"response": w.response})
		w.emit("response.in_progress", object{"response": w.response})
	}
	event["type"], event["sequence_number"] = kind, w.events
	w.events++
	w.event(kind, event)
}

func (w *responsesWriter) emitAdded(item any) {
	w.emit("response.output_item.added", object{"output_index": len(w.output), "item": item})
}

func (w *responsesWriter) emitDone(item any) {
	w.emit("response.output_item.done", object{"output_index": len(w.output), "item": item})
	w.output = append(w.output, item)
	w.open = nil
}

// emitInPart sends an event about the open item's one part.
func (w *responsesWriter) emitInPart(kind string, event object) {
	maps.Copy(event, object{"item_id": w.open.id, "output_index": len(w.output), w.open.kind.index: 0})
	if w.open.kind == textWords && event["part"] == nil {
		event["logprobs"] = []any{}
	}
	w.emit("response."+kind, event)
}

func (w *responsesWriter) Send(d chat.Delta) {
	w.sent.note(d)
	switch {
	case d.Block != nil:
		w.sendBlock(d.Block)
	case d.Reasoning != "":
		w.sendWords(reasoningWords, d.Reasoning, d.Extra)
	case d.Text != "":
		w.sendWords(textWords, d.Text, d.Extra)
	case w.isOpen(textWords, d.Extra):
		w.open.extra = d.Extra // some of a message's fields come only at its end
	}
}

// isOpen reports whether words with these fields belong to the open item.
func (w *responsesWriter) isOpen(kind *wordsKind, extra string) bool {
	if w.open == nil || w.open.kind != kind {
		return false
	}
	return extra == w.open.extra || stringOf(fieldsOf(extra)["id"]) == w.open.id
}

func (w *responsesWriter) sendWords(kind *wordsKind, words, extra string) {
	if !w.isOpen(kind, extra) {
		w.close("completed")
		id := cmp.Or(stringOf(fieldsOf(extra)["id"]), newID(kind.idPrefix+ownMark))
		w.open = &openItem{kind: kind, id: id, extra: extra}
		w.emitAdded(w.open.item("in_progress"))
		w.emitInPart(kind.partEvent+".added", object{"part": w.open.part()})
	}
	w.open.words.WriteString(words)
	w.emitInPart(kind.wordsEvent+".delta", object{"delta": words})
}

func (w *responsesWriter) endPart() {
	kind := w.open.kind
	w.emitInPart(kind.wordsEvent+".done", object{kind.field: w.open.words.String()})
	w.emitInPart(kind.partEvent+".done", object{"part": w.open.part()})
}

func (w *responsesWriter) close(status string) {
	if w.open != nil {
		w.endPart()
		w.emitDone(w.open.item(status, w.open.part()))
	}
}

// sendBlock sends an item as the model's server gave it. The words of reasoning may have been sent already.
func (w *responsesWriter) sendBlock(raw json.RawMessage) {
	item := fieldsOf(raw)
	id := extraOf(Fields{"id": item["id"]})
	if words := reasoningOf(item); words != "" && !w.isOpen(reasoningWords, id) {
		w.sendWords(reasoningWords, words, id)
	}
	if w.isOpen(reasoningWords, id) {
		w.endPart()
	} else {
		w.close("completed")
		w.emitAdded(raw)
	}
	w.emitDone(raw)
}

func (w *responsesWriter) sendCall(c chat.Call, cut bool) {
	w.close("completed")
	item := callItem(c)
	if item["id"] == nil {
		item["id"], item["status"] = newID("fc"+ownMark), "completed"
	}
	if cut {
		item["status"] = "incomplete"
	}
	begun := maps.Clone(item)
	field := argumentsField(c)
	begun[field], begun["status"] = "", "in_progress"
	w.emitAdded(begun)
	about := func(field string) object {
		return object{"item_id": item["id"], "output_index": len(w.output), field: c.Arguments}
	}
	stem := "response." + callType(c) + "_" + field
	w.emit(stem+".delta", about("delta"))
	w.emit(stem+".done", about(field))
	w.emitDone(item)
}

func (w *responsesWriter) End(r chat.Reply) {
	callsLeft := len(r.Calls)
	w.sent.sendRest(w.sent.apartFromRefusal(r), w.Send, func(c chat.Call) {
		callsLeft--
		w.sendCall(c, callsLeft == 0 && incompleteReason(r) != "")
	})
	if r.Refusal != "" {
		w.sendWords(refusalWords, r.Refusal, "")
	}

	ended := maps.Clone(w.response)
	status := "completed"
	if reason := incompleteReason(r); reason != "" {
		status = "incomplete"
		ended["incomplete_details"] = object{"reason": reason}
	}
	w.close(status)
	ended["status"] = status
	ended["output"] = w.output
	ended["usage"] = writeResponsesUsage(r)
	w.emit("response."+status, object{"response": ended})
	w.body(ended)
}

func incompleteReason(r chat.Reply) string {
	switch {
	case r.Finish == chat.CutOff:
		return "max_output_tokens"
	case r.Finish == chat.Refused && r.Refusal == "":
		return "content_filter"
	}
	return ""
}

// writeResponsesUsage gives null when the model's server does not count.
func writeResponsesUsage(r chat.Reply) object {
	c, known := countsOf(r)
	if !known {
		return nil
	}
	return object{
		"input_tokens":          c.input,
		"output_tokens":         c.output,
		"total_tokens":          c.input + c.output,
		"input_tokens_details":  object{"cached_tokens": c.cached, "cache_write_tokens": c.written},
		"output_tokens_details": object{"reasoning_tokens": c.reasoned},
	}
}
