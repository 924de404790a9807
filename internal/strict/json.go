package strict

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
)

type object = map[string]any

// The readers below give a zero for a value of another type. A request's shape is checked before they are used.

func asText(v any) string {
	s, _ := v.(string)
	return s
}

func asObject(v any) object {
	o, _ := v.(object)
	return o
}

func asObjects(v any) (objects []object) {
	items, _ := v.([]any)
	for _, item := range items {
		objects = append(objects, asObject(item))
	}
	return objects
}

// asParts reads content, in which a string stands for one part of text.
func asParts(content any) []object {
	if s, ok := content.(string); ok {
		return []object{{"type": "text", "text": s}}
	}
	return asObjects(content)
}

// textOf joins the text of content's parts.
func textOf(content any) string {
	var b strings.Builder
	for _, part := range asParts(content) {
		b.WriteString(asText(part["text"]))
	}
	return b.String()
}

func orNull(s string) any {
	if s == "" {
		return nil
	}
	return s
}

// put sets a field, unless the value is nil.
func put(o object, name string, value any) {
	if value != nil {
		o[name] = value
	}
}

// encode sorts the keys, so equal values give equal texts.
func encode(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// namedEvent is a server-sent event that is named after its data's type.
func namedEvent(kind string, data object) string {
	data["type"] = kind
	return "event: " + kind + "\ndata: " + encode(data) + "\n\n"
}
