package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
)

// unnamed is the name of a call whose own name is lost.
const unnamed = "unparsed"

// identify gives a new id to each call whose own is empty or taken. It has
// nine letters and digits, which is all that Mistral's templates accept.
func identify(calls []chat.Call, earlier []chat.Message) {
	if len(calls) == 0 {
		return
	}
	taken := map[string]bool{"": true}
	for _, m := range earlier {
		for _, c := range m.Calls {
			taken[c.ID] = true
		}
	}
	for i := range calls {
		for n := len(taken); taken[calls[i].ID]; n++ {
			calls[i].ID = seal.Hash("call", strconv.Itoa(n))[:9]
		}
		taken[calls[i].ID] = true
	}
}

var notInNames = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// resendable spells a call so that a server will take it back. A malformed
// one, sent as it was written, would fail every later request of its cell.
func resendable(c chat.Call, offered []chat.Tool) (name string, arguments json.RawMessage) {
	name = c.Name
	if !slices.ContainsFunc(offered, func(t chat.Tool) bool { return t.Name == name }) {
		name = cmp.Or(notInNames.ReplaceAllString(name, "_"), unnamed)
		name = name[:min(len(name), 64)]
	}
	var object map[string]any
	if json.Unmarshal([]byte(c.Arguments), &object) != nil || object == nil {
		return name, []byte("{}")
	}
	// Go forgives half a surrogate pair, and other parsers do not.
	if mended, _ := json.Marshal(object); bytes.ContainsRune(mended, utf8.RuneError) {
		return name, mended
	}
	return name, []byte(c.Arguments)
}

// objectSchema makes a tool's schema say that it is an object's, as servers demand.
func objectSchema(schema json.RawMessage) json.RawMessage {
	fields := map[string]json.RawMessage{}
	if present(schema) && json.Unmarshal(schema, &fields) != nil || fields["type"] != nil {
		return schema
	}
	fields["type"] = []byte(`"object"`)
	if fields["properties"] == nil {
		fields["properties"] = []byte("{}")
	}
	schema, _ = json.Marshal(fields) // each is JSON already
	return schema
}

// What Ollama, then llama.cpp, say when they cannot parse what the model wrote.
var unparsed = regexp.MustCompile(`(?s)error parsing tool call(?:: raw='(?P<raw>.*)', err=)?` +
	`|returned invalid tool call arguments(?: for "(?P<name>[^"]*)")?` +
	`|Failed to parse input at pos \d+(?:: (?P<rest>.*))?` +
	`|model produced output that does not match the expected`)

// unparsedCall turns a server's error into the malformed call that caused it.
// Asking again would redraw the arm's own mistake.
func unparsedCall(e serverError) chat.Call {
	found := unparsed.FindStringSubmatch(e.Message)
	if found == nil {
		return malformedCall(unnamed, e.Generation, "the server refused the call: "+e.Message)
	}
	group := func(name string) string { return found[unparsed.SubexpIndex(name)] }
	return malformedCall(cmp.Or(group("name"), unnamed), group("raw")+group("rest"), found[0])
}

// malformedCall has what the model wrote as its arguments, unless those could pass for sound ones.
// It then has the complaint, which is never JSON.
func malformedCall(name, written, complaint string) chat.Call {
	if blank(written) || json.Valid([]byte(written)) {
		written = complaint
	}
	return chat.Call{Name: name, Arguments: written}
}
