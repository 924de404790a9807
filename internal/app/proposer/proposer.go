// Package proposer has what improve and distill share: showing cells to the spec's improve.proposer,
// asking it within the budget, and vetting what it writes.
//
// Start with [Load]. The proposer may be a stranger, so what it is shown is redacted, and what it writes is only data.
package proposer

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A Proposer is the model of a spec's improve.
type Proposer struct {
	*provider.Model
	// Pool keeps a launched server up until it is closed. It opens that again when it is next asked.
	Pool *provider.Pool
	// Format is a response_format to which its replies are bound, if its server takes that. It may be nil.
	Format  json.RawMessage
	timeout time.Duration
}

// Load contacts nothing. The spec must have an improve, and keys are all the secrets that it names.
func Load(spec *specs.Spec, keys provider.Keys, note func(string)) (Proposer, error) {
	model, err := provider.Load(*spec.Improve.Proposer)
	pool := &provider.Pool{Keys: keys, Concurrency: 1, Say: note}
	return Proposer{Model: model, Pool: pool, timeout: spec.Timeout}, err
}

// Ways are a command's own words for going on after the proposer gave no answer.
type Ways struct {
	Again string // with the same proposer
	Other string // with one that has a larger context
}

// Ask words the ways in which the proposer can give no answer.
func (p Proposer) Ask(ctx context.Context, req chat.Request, ways Ways) (chat.Reply, error) {
	reply, err := p.call(ctx, req)
	switch {
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case errors.Is(err, provider.ErrFlood):
		return chat.Reply{Finish: chat.CutOff}, nil
	case err != nil:
		next := hold.AfterLoss(err, ways.Again)
		return reply, hold.Because(verdict.HeldAtCompleteness, "the proposer gave no answer: %v", err).Next(next)
	case reply.Finish == chat.Overflowed:
		return reply, hold.Because(verdict.HeldAtCompleteness, "the failed cells do not fit the proposer's context").
			Next("give its server a larger context, then " + ways.Again + "\nor " + ways.Other)
	}
	return reply, nil
}

func (p Proposer) call(ctx context.Context, req chat.Request) (chat.Reply, error) {
	if p.Format == nil {
		return p.callAs(ctx, p.Model, req)
	}
	if bound, ok := p.WithFormat(p.Format); ok {
		reply, err := p.callAs(ctx, bound, req)
		if !provider.RefusesFormat(err) {
			return reply, err
		}
	}
	return p.callAs(ctx, p.Model, req)
}

func (p Proposer) callAs(ctx context.Context, m *provider.Model, req chat.Request) (chat.Reply, error) {
	model, err := p.Pool.Open(ctx, m)
	if err != nil {
		return chat.Reply{}, err
	}
	timed, cancel := limit.WithTimeout(ctx, p.timeout)
	defer cancel()
	return model.Reply(timed, req)
}

// Request puts one prompt, with the spec's keys struck out, in a context of its own. draw gives its seed.
func (p Proposer) Request(prompt string, draw uint64) chat.Request {
	return chat.Request{
		Messages: []chat.Message{{Role: chat.User, Content: p.Pool.Keys.FromReply(prompt)}},
		Seed:     int(draw%(1<<31-1)) + 1,
	}
}
