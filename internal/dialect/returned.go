package dialect

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

// knownReturned are the fields that some vendor is known to want back with a turn or a call.
var knownReturned = []string{
	"content", "reasoning", "reasoning_content", "reasoning_details", "extra_content", // chat completions
	"thinking_blocks", "provider_specific_fields", // the same, through LiteLLM
	"caller", "citations", // Messages
}

// knownInResponses are those of Responses' items. In another dialect they would be a client's own.
var knownInResponses = []string{"id", "status", "phase", "namespace", "caller"}

// KnownOnly gives a turn without the returned fields that no vendor is known to want.
func KnownOnly(d Dialect, turn chat.Message) chat.Message {
	known := knownReturned
	if d == Responses {
		known = knownInResponses
	}
	return keepReturned(turn, func(name string) bool { return slices.Contains(known, name) })
}

// keepReturned gives a turn with only some of the fields that go back to a server because they came from it.
func keepReturned(turn chat.Message, keep func(name string) bool) chat.Message {
	kept := func(fields Fields) Fields {
		maps.DeleteFunc(fields, func(name string, _ json.RawMessage) bool { return !keep(name) })
		return fields
	}
	if strings.HasPrefix(string(turn.Thinking), "{") {
		fields := kept(fieldsOf(turn.Thinking))
		turn.Thinking = nil
		if len(fields) > 0 {
			turn.Thinking = encode(fields)
		}
	} else if places := placesOf(turn.Thinking); places != nil {
		for i := range places {
			places[i].Extra = []byte(extraOf(kept(fieldsOf(places[i].Extra))))
		}
		turn.Thinking = encode(places)
	}
	turn.Calls = slices.Clone(turn.Calls)
	for i, c := range turn.Calls {
		fields := fieldsOf(c.Extra)
		// In chat completions, a call's function may have fields of its own.
		inner := extraOf(kept(fieldsOf(fields["function"])))
		delete(fields, "function")
		fields = kept(fields)
		fields["function"] = []byte(inner)
		turn.Calls[i].Extra = extraOf(fields)
	}
	return turn
}

var refusesField = regexp.MustCompile(`(?i)unsupported|unrecognized|unknown|not permitted|not allowed|invalid field`)

// fieldsToDrop gives an adjustment for each returned field that an error refuses by name.
// The last one drops all those that are not known, for a server that does not say which it refuses.
func fieldsToDrop(d Dialect, req Request, e Error) (found []Adjustment) {
	names := map[string]bool{}
	for _, turn := range req.Messages {
		keepReturned(turn, func(name string) bool {
			// The content is never dropped, and a name that is no plain word has no place in a note.
			names[name] = name != "content" && len(name) <= 64 && !notInNames.MatchString(name)
			return true
		})
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if !names[name] || !refusesField.MatchString(e.Message) || !namesField(e.Message, name) {
			continue
		}
		drop := func(m *chat.Message) { *m = keepReturned(*m, func(other string) bool { return other != name }) }
		found = append(found, Adjustment{
			Note:  "refuses the field " + name + " of its own replies, so that is not sent back",
			Apply: func(req Request) Request { return changeTurns(req, drop) },
			Drops: true,
		})
	}
	dropUnknown := func(m *chat.Message) { *m = KnownOnly(d, *m) }
	return append(found, Adjustment{
		Note:  "refused a request without saying why, and took it without the unknown fields of its own replies",
		Apply: func(req Request) Request { return changeTurns(req, dropUnknown) },
		Drops: true,
		Guess: true,
	})
}

// namesField reports whether a message has a field's name in quotes or brackets, or at the end of a path.
// A name with an underscore is no ordinary word, and so may stand alone.
func namesField(message, name string) bool {
	before := "[.'\"`[]"
	if strings.Contains(name, "_") {
		before = `\b`
	}
	return regexp.MustCompile(before + regexp.QuoteMeta(name) + `(?:$|[^\w.\[]|\.\s|\.$)`).MatchString(message)
}
