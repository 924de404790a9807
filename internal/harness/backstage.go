package harness

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
)

// A backstage holds what passed between a part and the model before each turn
// that the part let through. The caller never saw that and cannot send it back,
// so it is found again by the conversation up to that turn.
type backstage struct {
	turns *cache[seal.Digest, []chat.Message]
}

func newBackstage() backstage { return backstage{newCache[seal.Digest, []chat.Message]()} }

// after extends the digest of a conversation. It overlooks the spelling that a client may change.
func after(before seal.Digest, m chat.Message) seal.Digest {
	said := cmp.Or(m.Asked, m.Content)
	if m.Role == chat.Assistant {
		_, said = chat.SplitReasoning(said) // some clients send reasoning back in the text
	}
	parts := []string{string(before[:]), m.Role, strings.TrimSpace(said), m.CallID}
	for _, c := range m.Calls {
		parts = append(parts, c.ID, c.Name, seal.Canonical([]byte(c.Arguments)))
	}
	for _, image := range m.Images {
		parts = append(parts, image.URL)
	}
	return seal.Sum(parts...)
}

func bytesOf(turns []chat.Message) (bytes int) {
	for _, m := range turns {
		bytes += entryBytes + len(m.Content) + len(m.Thinking)
		for _, c := range m.Calls {
			bytes += entryBytes + len(c.ID) + len(c.Name) + len(c.Arguments) + len(c.Extra)
		}
	}
	return bytes
}

// restore gives the conversation as the model had it, and its digest as the caller has it.
func (b backstage) restore(req chat.Request) (messages []chat.Message, at seal.Digest) {
	messages, at = slices.Clone(req.Messages[:req.Start]), seal.Sum(req.Thread)
	for _, m := range req.Messages[req.Start:] {
		at = after(at, m)
		if whole, known := b.turns.get(at); known {
			messages = append(messages, whole...)
		} else {
			messages = append(messages, m)
		}
	}
	return messages, at
}

// keep has whole stand for the reply in later requests. With none, the reply stands for itself.
func (b backstage) keep(at seal.Digest, reply chat.Reply, whole []chat.Message) {
	at = after(at, reply.Turn())
	if len(whole) > 0 {
		b.turns.add(at, whole, bytesOf(whole))
	} else {
		b.turns.remove(at)
	}
}

// A referee answers some calls itself.
type referee interface {
	// ask gets the model's next turn. round counts those that were kept back before it.
	ask(ctx context.Context, req chat.Request, round int) (chat.Reply, error)
	// answer returns nil for a call that is to go on to the caller.
	answer(ctx context.Context, req chat.Request, call chat.Call, round int) (*chat.Aside, error)
}

// converse asks until the model gives a turn that is not wholly the referee's to answer.
func (b backstage) converse(ctx context.Context, req chat.Request, r referee) (chat.Reply, error) {
	var at seal.Digest
	req.Messages, at = b.restore(req)
	req.Hear = nil // a turn may be kept back, which is known only once it is whole
	known := len(req.Messages)
	for round := 0; ; round++ {
		reply, err := r.ask(ctx, req, round)
		if err != nil {
			return reply, err
		}
		var own, rest []chat.Call
		var answers []chat.Aside
		said := []chat.Message{reply.Turn()}
		for _, call := range reply.Calls {
			a, err := r.answer(ctx, req, call, round)
			if err != nil {
				return reply, err
			}
			if a == nil {
				rest = append(rest, call)
				continue
			}
			a.Tool = call.Name
			own = append(own, call)
			answers = append(answers, *a)
			result := chat.Message{Role: chat.Result, CallID: call.ID, Content: a.Text, Bad: a.Bad, By: a.Part}
			result.Verbatim = a.Verbatim
			said = append(said, result)
		}
		last := len(rest) > 0 || len(own) == 0
		if !last {
			req.Log(chat.Aside{Turn: &reply})
		} else if len(own) > 0 {
			req.Log(chat.Aside{Calls: own})
		}
		for _, a := range answers {
			req.Log(a)
		}
		if !last || len(own) > 0 || round > 0 {
			req.Messages = append(req.Messages, said...)
		}
		if last {
			reply.Calls = rest
			b.keep(at, reply, slices.Clone(req.Messages[known:]))
			return reply, nil
		}
	}
}

// withoutOwnCalls drops, and logs, the calls to a part's tools while those are withdrawn. The caller has no such tools.
func withoutOwnCalls(req chat.Request, calls []chat.Call, part string, isOwn func(chat.Call) bool) []chat.Call {
	for _, call := range calls {
		if isOwn(call) {
			req.Log(chat.Aside{Part: part, Calls: []chat.Call{call}, Tool: call.Name, Text: "dropped", Bad: true})
		}
	}
	return slices.DeleteFunc(calls, isOwn)
}
