package provider

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
)

// finishOf is how a reply ends under each outcome. Any other of the arm's own is [chat.Stopped].
var finishOf = map[outcome]chat.Finish{cutOff: chat.CutOff, refused: chat.Refused, overflowed: chat.Overflowed}

// settle completes a reply whose text and calls have been read, by its finish reason.
func settle(r *chat.Reply, found outcome, reason string) {
	if found == badCall {
		r.Calls = append(r.Calls, malformedCall(unnamed, "", "the server ended the turn with "+reason))
	}
	// With some text, the request did fit, and the reply was cut off.
	if r.Finish == chat.Overflowed && (!blank(r.Text) || r.Calls != nil) {
		r.Finish = chat.CutOff
	}
}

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
func (r remote) unfinished(body []byte) *setback {
	field, server := r.expects()
	said := text.Head(r.keys.FromError(string(body)), 200)
	s := &setback{tries: triesBroken}
	s.Cause = fmt.Sprintf("%s answered 200 without a finished reply (%s): %s", r.url, field, said)
	s.Kind = "the server answered 200 without a finished reply"
	s.Way = "check that the endpoint is " + server

	reason := finishReasonIn(body)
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

func finishReasonIn(body []byte) string {
	var reply struct {
		Stop    string `json:"stop_reason"`
		Choices []struct {
			Finish string `json:"finish_reason"`
		}
	}
	_ = json.Unmarshal(body, &reply) // a body that is no reply has none
	if len(reply.Choices) > 0 {
		return reply.Choices[0].Finish
	}
	return reply.Stop
}
