package dialect

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// An Event is one event of a stream, as its server sent it.
type Event struct {
	Name string // empty in chat completions
	Data []byte
	// Closing is set from the event that tells a client that the reply is over.
	Closing bool
}

// isClosing finds the finish reason of chat completions, at which many clients stop reading.
func isClosing(reply assembler) bool {
	chunks, ok := reply.(*completionsAssembler)
	return ok && chunks.choice["finish_reason"] != nil
}

// Append adds the event to a stream.
func (e Event) Append(stream []byte) []byte {
	if e.Name != "" {
		stream = append(stream, "event: "+e.Name+"\n"...)
	}
	stream = append(stream, "data: "...)
	stream = append(stream, e.Data...)
	return append(stream, "\n\n"...)
}

type eventParts struct {
	Delta   any
	Choices []struct{ Delta any }
	Usage   json.RawMessage
}

// OnlyUsage reports whether this is the chunk that chat completions adds when it is asked for its usage.
func (e Event) OnlyUsage() bool {
	var parts eventParts
	return decodeFast(e.Data, &parts) == nil && len(parts.Choices) == 0 && Present(parts.Usage)
}

// Words are what the event adds to the reply's text, reasoning and calls.
func (e Event) Words() string {
	var parts eventParts
	_ = decodeFast(e.Data, &parts) // the final event of chat completions is no JSON, and has no words
	var words strings.Builder
	addWords(&words, parts.Delta)
	for _, choice := range parts.Choices {
		addWords(&words, choice.Delta)
	}
	return words.String()
}

// wordFields are those of a delta that hold what the model wrote, or that lead to such a field.
var wordFields = []string{
	"text", "content", "refusal", "thinking", "reasoning", "reasoning_content",
	"partial_json", "tool_calls", "function", "arguments", "custom", "input",
}

func addWords(words *strings.Builder, delta any) {
	switch delta := delta.(type) {
	case string:
		words.WriteString(delta)
	case []any:
		for _, item := range delta {
			addWords(words, item)
		}
	case object:
		for _, name := range slices.Sorted(maps.Keys(delta)) {
			if slices.Contains(wordFields, name) {
				addWords(words, delta[name])
			}
		}
	}
}
