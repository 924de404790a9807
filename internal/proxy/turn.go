package proxy

import (
	"context"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/seal"
)

// A carrier takes one request for a turn to the server, and its reply back to the agent.
// There is one for a request that goes on as it is, and one for a request that is translated.
type carrier interface {
	// Model is the server, as the harness sees it.
	chat.Model
	// deliver sends the agent all of the reply that it has not had.
	deliver(chat.Reply)
	// given is the server's latest response, if that is in the agent's dialect.
	given() provider.Response
}

type carrierKey struct{}

// behindHarness is the model that a cell's one harness wraps. It hands each request to its own carrier.
type behindHarness struct{}

func (behindHarness) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	return ctx.Value(carrierKey{}).(carrier).Reply(ctx, req)
}

// takeTurn answers a request for the model's next turn.
func (c *call) takeTurn(passed *dialect.Passed) {
	s := c.session
	switch {
	case passed.Background:
		c.cannot("the agent asked for a reply in the background, which the proxy cannot count",
			"have the agent wait for each reply, or stream it")
		return
	case passed.Continues && s.harness.Acts():
		c.cannot("the agent has its server keep the conversation, so the arm's harness cannot see it",
			"have the agent send the whole conversation with each request, or remove the harness")
		return
	}
	if s.model.Name != "" {
		s.tally.want(passed.Model)
	}
	digest := passed.Digest()
	open, model := c.openForwarded, s.harnessed
	if !s.forwarder.Speaks(passed.Dialect) {
		open, model = c.openTranslated, s.translating
	}
	carry, req, ok := open(passed)
	if !ok {
		return
	}
	if name := s.harness.Clash(req.Tools); name != "" {
		c.cannot("the agent has a tool named "+name+", and so has the arm's memory", "remove memory from the harness")
		return
	}

	c.topic = topicOf(passed)
	s.failures.asked(c.body)
	if passed.OffersTools() {
		s.offeredTools.Store(true)
	}
	thread := s.transcript.arrive(digest, passed.Backwards())
	if s.skillWatch != nil {
		s.transcript.loaded(thread, s.skillWatch.loadsIn(passed, c.body, s.transcript.lastCalls(thread)))
	}
	var giveBack func()
	req.Seed, giveBack = s.seeds.take(digest)
	req.Log = func(aside chat.Aside) { s.transcript.aside(thread, aside) }
	req.Side = s.task.isSide(thread, req, s.job.Input, s.system)
	req.Redrawn = s.failures.redrawn
	req.Rehearse = s.job.Rehearse

	reply, err := model.Reply(context.WithValue(s.upstream, carrierKey{}, carry), req)
	if err != nil {
		giveBack()
		s.transcript.unanswered(digest, thread)
		c.fail(err, carry.given())
		return
	}
	if reply.Finish == chat.Overflowed {
		s.transcript.unanswered(digest, thread)
	} else {
		s.transcript.answer(thread, reply)
	}
	if !c.noteIfAbandoned() {
		s.failures.delivered(c.topic, reply)
	}
	carry.deliver(reply)
}

// topicOf goes by the last thing said, which an agent keeps when it drops a field or shortens its history.
func topicOf(passed *dialect.Passed) seal.Digest {
	for m := range passed.Backwards() {
		if m.Role != chat.System {
			return seal.Sum(m.Role, m.CallID, m.Content)
		}
	}
	return seal.Digest{}
}
