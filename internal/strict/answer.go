package strict

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
)

// An Answer is a reply in no dialect's words, or an error.
type Answer struct {
	Text string
	// Thought is signed by every vendor but Chat. Gemini hides it, and signs the first call whatever it thought.
	Thought string
	Calls   []chat.Call
	Finish  chat.Finish // Stopped, CutOff or Refused
	// Unfinished leaves out the reason for finishing, and the events that end a stream.
	Unfinished bool
	Usage      Usage
	Error      *Error
}

// Usage counts tokens. Each dialect reports them in its own way.
type Usage struct {
	Input           int // includes Cached and Written
	Cached, Written int
	WrittenForHour  int // a part of Written, which only Messages reports
	Output          int // includes Reasoning
	Reasoning       int
}

// An Error is sent in the vendor's own form.
type Error struct {
	// Status is 0 for an error that follows a 200. In a stream, that comes after the rest of its [Answer].
	Status int
	// Kind is the error's type, or Gemini's status. If it is empty, it follows from Status.
	Kind    string
	Message string
	// Wait goes in Retry-After, except that Gemini gives it only in the body.
	Wait time.Duration

	code, param string
	detail      object // of Mistral's 422
}

// InOrder gives one answer to each request, and then repeats the last.
func InOrder(answers ...Answer) func(Request) Answer {
	return func(r Request) Answer { return answers[min(r.Number, len(answers)-1)] }
}

// A reply is an answer with all that the server adds to it.
type reply struct {
	Answer
	vendor Vendor
	// tag tells it from other replies, and is the same whenever a conversation is repeated.
	tag        string
	signature  string
	phase      string
	novel      bool
	dropped    []object // the thinking blocks that Messages took out of the request
	wantsUsage bool
	fragment   int
}

// compose completes an answer, and remembers it so as to demand it back.
func (s *Server) compose(h *hearing, answer Answer) reply {
	prefix := h.prefix()
	r := reply{
		Answer: answer, vendor: s.Vendor, novel: s.Novel, fragment: cmp.Or(s.Fragment, 5),
		dropped: h.dropped, wantsUsage: h.wantsUsage,
		tag: digest(prefix, answer.Thought, answer.Text, encode(answer.Calls)),
	}
	signed := answer.Thought != "" && s.Vendor != Chat
	if s.Vendor == Gemini {
		r.Thought = ""
		signed = len(answer.Calls) > 0
	}
	if signed {
		// Real signatures are base64, so this has the characters that careless escaping would change.
		r.signature = "Eq+/" + r.tag + "=="
	}
	if s.Vendor == Responses && answer.Text != "" {
		r.phase = "final_answer"
		if len(answer.Calls) > 0 {
			r.phase = "commentary"
		}
	}
	if !s.Forget {
		s.written.add(r, prefix)
	}
	return r
}

// The fields that Server.Novel adds.
const (
	novelOnTurn = "x_turn_state"
	novelOnCall = "x_call_state"
)

// turnState is the value of the turn's novel field, or nil if it has none.
func (r reply) turnState() any {
	hasPlace := r.Text != "" || r.vendor.API() == Chat.API()
	if !r.novel || !hasPlace {
		return nil
	}
	return object{"token": r.tag, "hops": []int{1, 2}}
}

// callState is the value of a call's novel field, or nil if it has none.
func (r reply) callState(index int) any {
	if !r.novel {
		return nil
	}
	return object{"token": r.tag + "-" + strconv.Itoa(index)}
}

// fragments splits a text for a stream. JSON cannot hold half of a character, so none is split.
func (r reply) fragments(text string) (pieces []string) {
	for piece := range slices.Chunk([]rune(text), r.fragment) {
		pieces = append(pieces, string(piece))
	}
	return pieces
}
