package dialect

import (
	"encoding/json"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

// A place is one block or item of an assistant's turn: a stretch of its text, its next call, or
// something such as thinking that goes back unchanged.
//
// In Responses and Messages, a turn's Thinking is the list of its places, since servers refuse
// thinking that has been changed or moved.
type place struct {
	Text string `json:"text,omitempty"`
	// AllText stands for the turn's text, where that came in one stretch.
	AllText bool `json:"all_text,omitempty"`
	// Extra are the other fields that came with the text.
	Extra json.RawMessage `json:"extra,omitempty"`
	Call  bool            `json:"call,omitempty"`
	Block json.RawMessage `json:"block,omitempty"`
}

// A turnReader gathers the blocks or items of one turn.
type turnReader struct {
	said     strings.Builder
	thoughts []string
	calls    []chat.Call
	places   []place
	// needed is set once the text and the calls alone would not give the turn back.
	needed bool
}

func (t *turnReader) addText(text, extra string) {
	t.said.WriteString(text)
	t.places = append(t.places, place{Text: text, Extra: json.RawMessage(extra)})
	t.needed = t.needed || extra != ""
}

func (t *turnReader) addCall(call chat.Call) {
	t.calls = append(t.calls, call)
	t.places = append(t.places, place{Call: true})
}

func (t *turnReader) addBlock(block json.RawMessage, reasoning string) {
	if reasoning != "" {
		t.thoughts = append(t.thoughts, reasoning)
	}
	t.places = append(t.places, place{Block: block})
	t.needed = true
}

// reply holds all that was gathered.
func (t *turnReader) reply() chat.Reply {
	r := chat.Reply{Text: t.said.String(), Calls: t.calls}
	r.Reasoning = strings.TrimSpace(strings.Join(t.thoughts, "\n\n"))
	if !t.needed {
		return r
	}
	for i, p := range t.places {
		// The text keeps its fields when compress shortens it, and is not counted twice.
		if len(p.Extra) > 0 && p.Text != "" && p.Text == r.Text {
			t.places[i] = place{AllText: true, Extra: p.Extra}
		}
	}
	r.Thinking = encode(t.places)
	return r
}

// placesOf gives none for a turn of chat completions, whose Thinking is an object.
func placesOf(thinking json.RawMessage) (places []place) {
	if len(thinking) > 0 {
		_ = json.Unmarshal(thinking, &places)
	}
	return places
}

// A step is a place with its content filled in. It has a call, a block, or else a text.
type step struct {
	text, extra string
	call        *chat.Call
	block       json.RawMessage
}

// stepsOf lays out an assistant's turn in the order in which it came.
func stepsOf(m chat.Message) (steps []step) {
	said, calls := m.Content, m.Calls
	say := func(length int, extra json.RawMessage) {
		steps = append(steps, step{text: said[:length], extra: string(extra)})
		said = said[length:]
	}
	for _, p := range placesOf(m.Thinking) {
		switch {
		case p.Block != nil:
			steps = append(steps, step{block: p.Block})
		case p.Call && len(calls) > 0:
			steps = append(steps, step{call: &calls[0]})
			calls = calls[1:]
		case p.AllText, !strings.HasPrefix(said, p.Text): // a struck key or compress may have changed it
			say(len(said), p.Extra)
		default:
			say(len(p.Text), p.Extra)
		}
	}
	say(len(said), nil)
	for i := range calls {
		steps = append(steps, step{call: &calls[i]})
	}
	return steps
}
