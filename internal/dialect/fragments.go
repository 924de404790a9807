package dialect

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// A joiner adds fragments of decoded JSON to what came before them, and counts the bytes that it keeps.
type joiner struct{ bytes int }

// A growing text is one that fragments are added to.
type growing struct{ strings.Builder }

func (g *growing) MarshalJSON() ([]byte, error) { return json.Marshal(g.String()) }

// prose are the fields whose fragments always add up. Any other text may simply be repeated in each.
var prose = []string{"content", "refusal", "reasoning", "reasoning_content", "arguments", "text", "summary", "thinking"}

// entryBytes is about what a field or an item of a list takes, beside its text.
const entryBytes = 16

// decodeFragment keeps numbers as they were written.
func decodeFragment(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	// Two events with no blank line between them would otherwise lose the second.
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return ErrGarbled
	}
	return nil
}

// textOf gives "" for anything but a text, whether that has been joined or not.
func textOf(value any) string {
	if joined, ok := value.(*growing); ok {
		return joined.String()
	}
	text, _ := value.(string)
	return text
}

func (j *joiner) joinObject(whole, fragment object) {
	for name, value := range fragment {
		if value == nil {
			continue
		}
		if whole[name] == nil {
			j.bytes += len(name) + entryBytes
		}
		whole[name] = j.join(name, whole[name], value)
	}
}

func (j *joiner) join(name string, whole, fragment any) any {
	switch fragment := fragment.(type) {
	case string:
		text, begun := whole.(*growing)
		if !begun {
			text = &growing{}
		}
		if slices.Contains(prose, name) || text.String() != fragment {
			text.WriteString(fragment)
			j.bytes += len(fragment)
		}
		return text
	case object:
		fields, begun := whole.(object)
		if !begun {
			fields = object{}
		}
		j.joinObject(fields, fragment)
		return fields
	case []any:
		list, _ := whole.([]any)
		return j.joinList(list, fragment)
	}
	return fragment
}

// joinList lets a fragment's first item go on with the last one so far. Its others are new.
func (j *joiner) joinList(whole, fragment []any) []any {
	if whole == nil {
		whole = []any{}
	}
	for i, item := range fragment {
		last := len(whole) - 1
		if i == 0 && last >= 0 && continues(whole[last], item) {
			j.join("", whole[last], item)
			continue
		}
		j.bytes += entryBytes
		whole = append(whole, j.join("", nil, item))
	}
	return whole
}

// continues reports whether an item is more of the one before it, as in
// Mistral's thinking and OpenRouter's reasoning_details. A signature or encrypted data ends an item.
func continues(last, next any) bool {
	a, _ := last.(object)
	b, _ := next.(object)
	indexA, _ := a["index"].(json.Number)
	indexB, _ := b["index"].(json.Number)
	sameItem := textOf(a["type"]) == textOf(b["type"]) && indexA == indexB
	ended := textOf(a["signature"]) != "" || a["data"] != nil
	addsWords := slices.ContainsFunc(prose, func(name string) bool { return b[name] != nil })
	return a != nil && sameItem && !ended && (addsWords || b["signature"] != nil)
}
