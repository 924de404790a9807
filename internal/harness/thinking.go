package harness

import (
	"bytes"
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
)

// thinking puts back each turn as the model's server gave it. A client in another dialect has no place
// for its signatures, and any client may drop them, or send back reasoning that a run would not.
type thinking struct {
	inner chat.Model
	turns *cache[seal.Digest, givenTurn]
}

// WithThinking wraps a model for callers that may send back less of a turn than its server needs.
func WithThinking(model chat.Model) chat.Model {
	return thinking{model, newCache[seal.Digest, givenTurn]()}
}

// A givenTurn is the latest turn that a conversation was given.
type givenTurn struct {
	chat.Message
	// shared is set once another client with the same conversation got the same words, with other thinking.
	shared bool
}

func (t thinking) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	at := seal.Sum(req.Thread)
	req.Messages = slices.Clone(req.Messages)
	for i := req.Start; i < len(req.Messages); i++ {
		sent := req.Messages[i]
		at = after(at, sent)
		// Of a turn that is shared, only the client's own copy is sure to be its own.
		if given, known := t.turns.get(at); known && (!given.shared || !carries(sent)) {
			req.Messages[i] = given.Message
		}
	}
	reply, err := t.inner.Reply(ctx, req)
	if turn := reply.Turn(); err == nil && (carries(turn) || reply.Reasoning != "") {
		at = after(at, turn)
		earlier, known := t.turns.get(at)
		shared := known && (earlier.shared || !sameCarried(earlier.Message, turn))
		t.turns.add(at, givenTurn{turn, shared}, bytesOf([]chat.Message{turn}))
	}
	return reply, err
}

// carries reports whether a turn has anything that only the model's server reads.
func carries(m chat.Message) bool {
	return m.Thinking != nil || slices.ContainsFunc(m.Calls, func(c chat.Call) bool { return c.Extra != "" })
}

func sameCarried(a, b chat.Message) bool {
	sameExtra := func(x, y chat.Call) bool { return x.Extra == y.Extra }
	return bytes.Equal(a.Thinking, b.Thinking) && slices.EqualFunc(a.Calls, b.Calls, sameExtra)
}
