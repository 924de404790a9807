package dialect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/chat"
)

// Unnamed is the name of a call whose own name is lost.
const Unnamed = "unparsed"

var notInNames = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// resendable spells a call so that a server will take it back. A malformed
// one, sent as it was written, would fail every later request of its cell.
func resendable(c chat.Call, offered []chat.Tool) (name string, arguments json.RawMessage) {
	name = c.Name
	if !slices.ContainsFunc(offered, func(t chat.Tool) bool { return t.Name == name }) {
		name = cmp.Or(notInNames.ReplaceAllString(name, "_"), Unnamed)
		name = name[:min(len(name), 64)]
	}
	if c.Freeform {
		return name, []byte(c.Arguments)
	}
	var decoded object
	if json.Unmarshal([]byte(c.Arguments), &decoded) != nil || decoded == nil {
		return name, []byte("{}")
	}
	// Go forgives half a surrogate pair, and other parsers do not.
	if mended := encode(decoded); bytes.ContainsRune(mended, utf8.RuneError) {
		return name, mended
	}
	return name, []byte(c.Arguments)
}

// objectSchema makes a tool's schema say that it is an object's, as servers demand.
func objectSchema(schema json.RawMessage) json.RawMessage {
	fields := Fields{}
	if Present(schema) && json.Unmarshal(schema, &fields) != nil || fields["type"] != nil {
		return schema
	}
	fields["type"] = []byte(`"object"`)
	if fields["properties"] == nil {
		fields["properties"] = []byte("{}")
	}
	return encode(fields)
}

// readArguments gives a call's arguments as text. Servers send a string or an object, and "" or null for none.
//
// ifCut stands for them if the turn was ended early: arguments that never came are not the same as none.
func readArguments(raw json.RawMessage) (arguments, ifCut string) {
	if json.Unmarshal(raw, &arguments) != nil {
		arguments = string(raw)
	}
	if blank(arguments) || arguments == "null" {
		return "{}", "{"
	}
	return arguments, ""
}

// A function is a tool as chat completions and Responses describe one.
type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      *bool           `json:"strict,omitempty"`
}

func functionOf(t chat.Tool) function {
	t.Parameters = objectSchema(t.Parameters)
	return function(t)
}
