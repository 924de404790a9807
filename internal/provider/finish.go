package provider

import (
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/text"
)

// finishOf is how a reply ends under each outcome. Any other of the arm's own is [chat.Stopped].
var finishOf = map[outcome]chat.Finish{cutOff: chat.CutOff, refused: chat.Refused, overflowed: chat.Overflowed}

// settle completes a reply by its finish reason.
// Its calls count whatever that reason says, since vLLM ends a named call with "stop".
func settle(given dialect.Reply, found outcome) chat.Reply {
	r := given.Reply
	r.Finish = finishOf[found]
	if r.Finish != chat.Stopped && given.CutArguments != "" {
		r.Calls[len(r.Calls)-1].Arguments = given.CutArguments
	}
	if r.Refusal != "" && found != cutOff {
		r.Finish = chat.Refused
	}
	if r.Finish == chat.Refused && blank(r.Text) {
		r.Text = r.Refusal
	}
	if given.Reason == brokeSchema {
		r.Text, r.Calls, r.Thinking = "", nil, nil
	}
	if found == badCall {
		r.Calls = append(r.Calls, malformedCall(dialect.Unnamed, "", "the server ended the turn with "+given.Reason))
	}
	// With some text, the request did fit, and the reply was cut off.
	if r.Finish == chat.Overflowed && (!blank(r.Text) || r.Calls != nil) {
		r.Finish = chat.CutOff
	}
	return r
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

// isUnknown reports whether a finish reason is one that the table of outcomes says nothing of.
func isUnknown(reason string) bool {
	_, listed := finishes[strings.ToLower(reason)]
	return reason != "" && !listed && outcomeOfFinish(reason) == doubtfulRedraw
}

// outcomeOf lets a spec name its server's own finish reasons. It cannot change what a known one means.
func (m *Model) outcomeOf(reason string) outcome {
	if slices.Contains(m.FinishReasons, reason) && isUnknown(reason) {
		return answered
	}
	return outcomeOfFinish(reason)
}

// unfinished is the setback of a 200 that does not say that the reply is whole.
func (r remote) unfinished(body []byte, reason string) *setback {
	facts := r.Dialect().Facts()
	said := text.Head(r.keys.FromError(string(body)), 200)
	s := &setback{tries: triesBroken}
	s.Cause = fmt.Sprintf("%s answered 200 without a finished reply (%s): %s", r.url, facts.FinishField, said)
	s.Kind = "the server answered 200 without a finished reply"
	s.Way = "check that the endpoint is " + facts.Server

	quoted := text.Excerpt(r.keys.FromError(reason))
	switch {
	case isUnknown(reason) && r.outcomeOf(reason) != answered:
		s.Way = "if that is this server's word for a whole reply, add finish_reasons: [" + quoted + "] to the model"
		s.Cause = fmt.Sprintf("%s ended a reply with the unknown finish reason %s", r.url, quoted)
	case reason != "" && r.outcomeOf(reason) == doubtfulRedraw:
		s.Way = "wait for the server to recover"
	}
	return s
}
