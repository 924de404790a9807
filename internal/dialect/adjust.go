package dialect

import (
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
)

// An Adjustment spells a request in another way, for a server that refuses the usual one.
// It never changes what the spec says to send.
type Adjustment struct {
	// Note tells a user what is done, and why. No two adjustments have the same.
	Note  string
	Apply func(Request) Request
	// Drops is set if it leaves out fields of the conversation. Guess is set if the error did not ask for it.
	Drops, Guess bool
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
		Adjustment{
			Note:  "ties thinking to all that came before it, so it is dropped where that has changed",
			Apply: dropStale,
		},
	},
	{
		Completions,
		regexp.MustCompile(`(?i)role .?user.? after role .?tool|roles must alternate`),
		Adjustment{
			Note:  "refuses a user's turn after a tool's, so a short assistant's turn is put between",
			Apply: alternate,
		},
	},
	{
		Completions,
		regexp.MustCompile(`must have either content or tool_calls`),
		Adjustment{
			Note:  "refuses an empty turn of the assistant's, so that is sent as " + nothing,
			Apply: fillTurns,
		},
	},
	{
		Completions,
		regexp.MustCompile(`(?i)missing (a |the )?.?thought.?signature`),
		Adjustment{
			Note:  "wants a signature on calls that came with none, so those get Gemini's stand-in",
			Apply: signCalls,
		},
	},
	{
		Completions,
		regexp.MustCompile(`\bstream_options\b`),
		Adjustment{
			Note:  "refuses stream_options, so a stream has usage only if the server adds it unasked",
			Apply: unaskUsage,
		},
	},
}

// Adjustments gives those that an error may call for, the likeliest first.
func Adjustments(d Dialect, req Request, e Error) (found []Adjustment) {
	for _, row := range adjustments {
		if row.dialect == d && row.says.MatchString(e.Message) {
			found = append(found, row.Adjustment)
		}
	}
	return append(found, fieldsToDrop(d, req, e)...)
}

// dropStale has the server drop the thinking that no longer fits. It keeps the rest.
func dropStale(req Request) Request {
	kind := stringOf(fieldsOf(req.Params["thinking"])["type"])
	if kind != "" && kind != "adaptive" && kind != "enabled" {
		// No other kind of thinking takes the setting.
		return changeTurns(req, func(m *chat.Message) { m.Thinking = nil })
	}
	asked := encode(object{"type": "adaptive", "block_binding": object{"prefix_mismatch_behavior": "drop_block"}})
	// The limit is fixed first, since adaptive thinking would raise it for this arm alone.
	params := Fields{"max_tokens": encode(maxTokens(req.Params))}
	maps.Copy(params, without(req.Params))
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
