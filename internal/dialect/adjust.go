package dialect

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

// An Adjustment spells a request in another way, for a server that refuses the usual one.
// It never changes what the spec says to send.
type Adjustment struct {
	// Note tells a user what is done, and why. No two adjustments have the same.
	Note  string
	Apply func(Request) Request
}

// adjustments are each for one dialect, and for the servers whose error says so.
var adjustments = []struct {
	dialect Dialect
	says    *regexp.Regexp
	Adjustment
}{
	{
		Messages,
		regexp.MustCompile(`(?is)bound to a different|block_binding|prefix.mismatch|thinking.*prefix|prefix.*thinking`),
		Adjustment{"ties thinking to all that came before it, so it is dropped where that has changed", dropStale},
	},
	{
		Completions,
		regexp.MustCompile(`(?i)role .?user.? after role .?tool|roles must alternate`),
		Adjustment{"refuses a user's turn after a tool's, so a short assistant's turn is put between", alternate},
	},
	{
		Completions,
		regexp.MustCompile(`must have either content or tool_calls`),
		Adjustment{"refuses an empty turn of the assistant's, so that is sent as " + nothing, fillTurns},
	},
	{
		Completions,
		regexp.MustCompile(`(?i)missing (a |the )?.?thought.?signature`),
		Adjustment{"wants a signature on calls that came with none, so those get Gemini's stand-in", signCalls},
	},
	{
		Completions,
		regexp.MustCompile(`\bstream_options\b`),
		Adjustment{"refuses stream_options, so a stream has usage only if the server adds it unasked", unaskUsage},
	},
}

// Adjustments gives those that an error may call for, the likeliest first.
func Adjustments(d Dialect, req Request, e Error) (found []Adjustment) {
	for _, row := range adjustments {
		if row.dialect == d && row.says.MatchString(e.Message) {
			found = append(found, row.Adjustment)
		}
	}
	for _, name := range returnedFields(req.Messages) {
		if refusesField.MatchString(e.Message) && quotes(e.Message, name) {
			note := "refuses the field " + name + " of its own replies, so that is not sent back"
			found = append(found, Adjustment{note, func(req Request) Request { return withoutField(req, name) }})
		}
	}
	return found
}

var refusesField = regexp.MustCompile(`(?i)unsupported|unrecognized|unknown|not permitted|not allowed`)

// quotes reports whether a message names a field, in quotes or at the end of a path.
func quotes(message, name string) bool {
	return regexp.MustCompile("[.'\"`]" + regexp.QuoteMeta(name) + `(?:$|[^\w.\[]|\.\s|\.$)`).MatchString(message)
}

// dropStale has the server drop the thinking that no longer fits. It keeps the rest.
func dropStale(req Request) Request {
	kind := stringOf(fieldsOf(req.Params["thinking"])["type"])
	if kind != "" && kind != "adaptive" && kind != "enabled" {
		// No other kind of thinking takes the setting.
		return changeTurns(req, func(m *chat.Message) { m.Thinking = nil })
	}
	asked := encode(object{"type": "adaptive", "block_binding": object{"prefix_mismatch_behavior": "drop_block"}})
	params := Fields{}
	maps.Copy(params, req.Params)
	params["thinking"] = Overlay(asked, req.Params["thinking"])
	req.Params = params
	req.Header = http.Header{"Anthropic-Beta": {"thinking-binding-controls-2026-08-01"}}
	return req
}

// betweenTurns is what the assistant is made to say between a tool's turn and a user's.
const betweenTurns = "I have the results."

func alternate(req Request) Request {
	var turns []chat.Message
	for _, m := range moveResultImages(req.Messages) {
		if m.Role == chat.User && len(turns) > 0 && turns[len(turns)-1].Role == chat.Result {
			turns = append(turns, chat.Message{Role: chat.Assistant, Content: betweenTurns})
		}
		turns = append(turns, m)
	}
	req.Messages = turns
	return req
}

func fillTurns(req Request) Request {
	return changeTurns(req, func(m *chat.Message) {
		if m.Content == "" && len(m.Calls) == 0 {
			m.Content = nothing
		}
	})
}

// signCalls signs the first call of a turn, which is the only one that Gemini signs.
func signCalls(req Request) Request {
	const standIn = `{"extra_content":{"google":{"thought_signature":"skip_thought_signature_validator"}}}`
	return changeTurns(req, func(m *chat.Message) {
		if len(m.Calls) > 0 {
			m.Calls[0].Extra = string(Overlay([]byte(standIn), []byte(m.Calls[0].Extra)))
		}
	})
}

func unaskUsage(req Request) Request {
	req.StreamUsage = false
	return req
}

// changeTurns changes copies of the assistant's turns and of their calls.
func changeTurns(req Request, change func(*chat.Message)) Request {
	req.Messages = slices.Clone(req.Messages)
	for i := range req.Messages {
		if m := &req.Messages[i]; m.Role == chat.Assistant {
			m.Calls = slices.Clone(m.Calls)
			change(m)
		}
	}
	return req
}

// returnedFields names the fields that go back to the server only because they came from it.
func returnedFields(turns []chat.Message) []string {
	fields := Fields{}
	for _, m := range turns {
		maps.Copy(fields, fieldsOf(m.Thinking))
		for _, p := range placesOf(m.Thinking) {
			maps.Copy(fields, fieldsOf(p.Extra))
		}
		for _, c := range m.Calls {
			maps.Copy(fields, fieldsOf(c.Extra))
			maps.Copy(fields, fieldsOf(fieldsOf(c.Extra)["function"]))
		}
	}
	// These only hold such fields, and a name that is no plain word has no place in a note.
	return slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool {
		return name == "function" || name == "content" || len(name) > 64 || notInNames.MatchString(name)
	})
}

func withoutField(req Request, name string) Request {
	return changeTurns(req, func(m *chat.Message) {
		if strings.HasPrefix(string(m.Thinking), "{") {
			m.Thinking = []byte(extraOf(fieldsOf(m.Thinking), name))
		} else if places := placesOf(m.Thinking); places != nil {
			for i := range places {
				places[i].Extra = []byte(extraOf(fieldsOf(places[i].Extra), name))
			}
			m.Thinking = encode(places)
		}
		for i, c := range m.Calls {
			extra := fieldsOf(c.Extra)
			extra["function"] = []byte(extraOf(fieldsOf(extra["function"]), name))
			m.Calls[i].Extra = extraOf(extra, name)
		}
	})
}
