package proxy

import (
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/provider"
)

// A forwarded request goes on in the agent's own words, and its reply comes back in the server's.
type forwarded struct {
	*call
	passed *dialect.Passed
	// ownTools counts the agent's tools. Any after them are the harness's.
	ownTools int

	// These are the server's latest.
	response provider.Response
	reply    chat.Reply
}

// openForwarded reads the conversation only if a harness needs it.
func (c *call) openForwarded(passed *dialect.Passed) (_ carrier, req chat.Request, ok bool) {
	if c.session.system != "" {
		passed.PutFirst(c.session.system)
	}
	if c.session.harness.Acts() {
		req = passed.Conversation()
	}
	// A harness part that may keep a turn back takes this off, and the stream then waits until it is whole.
	req.Hear = func(chat.Delta) bool { return false }
	return &forwarded{call: c, passed: passed, ownTools: len(req.Tools)}, req, true
}

func (f *forwarded) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	s := f.session
	sent := f.forwardOf(f.bodyFor(req))
	sent.Turn = true
	sent.ManyChoices = f.passed.ManyChoices
	sent.DropUsage = !f.passed.StreamUsage
	if req.Hear != nil {
		sent.Live = f.out.passNow
	}
	reply, err := f.ask(ctx, &model{name: s.nameFor(f.passed.Model)}, func(ctx context.Context) (chat.Reply, error) {
		reply, response, err := s.forwarder.Forward(ctx, sent)
		f.response = response
		return reply, err
	})
	f.reply = reply
	f.reply.Calls = slices.Clone(reply.Calls) // the harness may mend them in place
	return reply, err
}

func (f *forwarded) bodyFor(req chat.Request) dialect.Body {
	s := f.session
	var body dialect.Body
	if !s.harness.Acts() {
		body = f.passed.Body()
	} else {
		body = f.passed.Retell(req, f.ownTools)
	}
	if s.model.Name != "" {
		body.SetModel(s.model.Name)
	}
	if f.passed.Stream {
		body.AskForUsage()
	}
	body.SetSeed(req.Seed)
	s.model.ParamsInto(body, f.passed.Dialect)
	return body
}

func (f *forwarded) given() provider.Response { return f.response }

// deliver writes the reply anew only if the harness has changed its calls.
func (f *forwarded) deliver(reply chat.Reply) {
	if slices.Equal(reply.Calls, f.reply.Calls) {
		f.out.pass(f.response)
		return
	}
	asked := dialect.Request{Model: reply.Served, Stream: f.passed.Stream, StreamUsage: f.passed.StreamUsage}
	f.out.begin(asked.Stream)
	f.passed.Dialect.NewWriter(f.out.w, asked, "").End(reply)
}
