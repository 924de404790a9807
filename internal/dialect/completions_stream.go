package dialect

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/masterwork/masterwork/internal/chat"
)

type completionsAssembler struct {
	teller
	joiner
	message object
	calls   []object
	// byIndex is the latest call under each index.
	byIndex map[json.Number]object
	choice  object
	usage   json.RawMessage
	// id is the latest chunk's. underWay is set once a chunk has gone on with the same id, and without the role.
	id       string
	underWay bool
}

func (completions) newAssembler(hear Listener) assembler {
	return &completionsAssembler{
		teller: teller{hear: hear}, message: object{}, choice: object{}, byIndex: map[json.Number]object{},
	}
}

func (a *completionsAssembler) size() int { return a.bytes }

func (a *completionsAssembler) add(data []byte) ([]byte, error) {
	if string(bytes.TrimSpace(data)) == completionsFacts.FinalEvent {
		return a.body(), nil
	}
	if bytes.HasPrefix(data, []byte("[{")) && json.Valid(data) {
		return failure(errorIn(data)), nil // only Gemini's errors come in a list
	}
	var chunk struct {
		Model        string
		ID, Object   any
		Error, Usage json.RawMessage
		Choices      []struct {
			Index        any
			Reason       string `json:"finish_reason"`
			NativeReason any    `json:"native_finish_reason"`
			Error        json.RawMessage
			Delta        object
		}
	}
	if err := decodeFragment(data, &chunk); err != nil {
		return nil, err
	}
	if chunk.Object == "error" {
		return failure(data), nil // vLLM's and Mistral's have their fields at the top
	}
	if a.hear.ManyChoices && len(chunk.Choices) > 0 && chunk.Choices[0].Index != json.Number("0") {
		chunk.Choices = nil
	}
	if len(chunk.Choices) > 0 && !a.goesOn(textOf(chunk.ID), chunk.Model, chunk.Choices[0].Delta) {
		return nil, ErrGarbled
	}
	a.served = cmp.Or(chunk.Model, a.served)
	if Present(chunk.Usage) {
		a.usage = chunk.Usage
	}
	for _, choice := range chunk.Choices[:min(1, len(chunk.Choices))] {
		a.addDelta(choice.Delta)
		if overrules(choice.Reason, textOf(a.choice["finish_reason"])) {
			a.choice["finish_reason"] = choice.Reason
			a.choice["native_finish_reason"] = choice.NativeReason
		}
		if Present(choice.Error) {
			chunk.Error = choice.Error
		}
	}
	if Present(chunk.Error) {
		a.choice["error"] = chunk.Error
		return a.body(), nil
	}
	return nil, nil
}

// overrules reports whether a finish reason replaces an earlier one.
// A gateway may close every stream with "stop", which must not hide how the reply did end.
func overrules(later, earlier string) bool {
	if later == "" || later == "null" {
		return false
	}
	return earlier == "" || earlier != "error" && later != "stop"
}

// goesOn notes a chunk, and is false if that opens a second reply after half of the first, as when a gateway retries.
// Some servers give each chunk a new id, and some give each the role, so neither shows that alone.
func (a *completionsAssembler) goesOn(id, model string, delta object) bool {
	opens := delta["role"] != nil
	otherID := a.underWay && id != "" && id != a.id
	otherModel := a.served != "" && model != "" && model != a.served
	a.underWay = a.underWay || !opens && id != "" && id == a.id
	a.id = cmp.Or(id, a.id)
	return a.tokens == 0 || !opens || !otherID && !otherModel
}

func (a *completionsAssembler) body() []byte {
	a.message["tool_calls"] = a.calls
	a.choice["message"] = a.message
	return encode(object{"model": a.served, "choices": []any{a.choice}, "usage": a.usage})
}

func (a *completionsAssembler) addDelta(delta object) {
	said, thought := textOf(delta["content"]), cmp.Or(textOf(delta["reasoning_content"]), textOf(delta["reasoning"]))
	if parts, isList := delta["content"].([]any); isList {
		content, _ := readReplyContent(encode(parts))
		said, thought = content.text, content.reasoning
	}
	if thought != "" {
		a.tell(chat.Delta{Reasoning: thought})
	}
	if said != "" {
		a.tell(chat.Delta{Text: said})
	}
	if textOf(delta["refusal"]) != "" {
		a.token()
	}

	calls, _ := delta["tool_calls"].([]any)
	for _, call := range calls {
		fragment, _ := call.(object)
		a.addCall(fragment)
	}
	delete(delta, "tool_calls")
	a.alignContent(delta)
	a.joinObject(a.message, delta)
}

// alignContent makes lists of the content so far and of the delta's, if either is one.
// Mistral sends its thinking as parts, and then its text as strings.
func (a *completionsAssembler) alignContent(delta object) {
	_, wholeIsList := a.message["content"].([]any)
	_, deltaIsList := delta["content"].([]any)
	switch {
	case wholeIsList && !deltaIsList && delta != nil:
		delta["content"] = asParts(textOf(delta["content"]))
	case deltaIsList && !wholeIsList:
		a.message["content"] = a.joinList(nil, asParts(textOf(a.message["content"])))
	}
}

func asParts(text string) []any {
	if text == "" {
		return []any{}
	}
	return []any{textPart(text)}
}

func (a *completionsAssembler) addCall(fragment object) {
	a.call()
	index, _ := fragment["index"].(json.Number)
	whole := a.byIndex[index]
	if whole == nil || beginsAnother(whole, fragment) {
		whole = object{}
		a.calls = append(a.calls, whole)
		a.byIndex[index] = whole
		a.bytes += entryBytes
	}
	if textOf(whole["id"]) != "" {
		delete(fragment, "id") // some servers make one up for each fragment
	}
	a.joinObject(whole, fragment)
}

// beginsAnother tells parallel calls apart where they have no index or all the same, as Gemini's do.
func beginsAnother(whole, fragment object) bool {
	sofar, _ := whole["function"].(object)
	next, _ := fragment["function"].(object)
	if textOf(next["name"]) == "" {
		return false
	}
	if id := textOf(fragment["id"]); id != "" && id != textOf(whole["id"]) {
		return true
	}
	return !blank(textOf(next["arguments"])) && json.Valid([]byte(textOf(sofar["arguments"])))
}
