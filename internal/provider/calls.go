package provider

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/seal"
)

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
		return malformedCall(dialect.Unnamed, e.Generation, "the server refused the call: "+e.Message)
	}
	group := func(name string) string { return found[unparsed.SubexpIndex(name)] }
	return malformedCall(cmp.Or(group("name"), dialect.Unnamed), group("raw")+group("rest"), found[0])
}

// malformedCall has what the model wrote as its arguments, unless those could pass for sound ones.
// It then has the complaint, which is never JSON.
func malformedCall(name, written, complaint string) chat.Call {
	if blank(written) || json.Valid([]byte(written)) {
		written = complaint
	}
	return chat.Call{Name: name, Arguments: written}
}
