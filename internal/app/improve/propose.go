package improve

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

var errFlawless = errors.New("no development cell fails")

// proposal returns a round's proposal from the ledger. If there is none yet, it asks
// for a revision of each member of the front in turn, and records what came.
func (s *search) proposal(ctx context.Context, round int) (*ledger.Proposal, error) {
	if p := s.ledger.Proposed(s.id, round); p != nil {
		return p, nil
	}
	front := s.axes.front(s.entrants)
	parent := front[round%len(front)]
	draw := seal.Sum(s.id, strconv.Itoa(round)).Short()
	prompt, err := s.prompt(parent, draw)
	if err != nil {
		return nil, err
	}
	if err := s.spending.affordProposal(s.proposer, prompt); err != nil {
		return nil, err
	}
	reply, err := s.ask(ctx, chat.Request{
		Messages: []chat.Message{{Role: chat.User, Content: s.pool.Keys.FromReply(prompt)}},
		Seed:     int(draw%(1<<31-1)) + 1,
		Rehearse: func(bool) (chat.Message, error) { return s.rehearse(parent, round) },
	})
	if err != nil {
		return nil, err
	}
	p := &ledger.Proposal{
		Search:    s.id,
		Develop:   s.dev.Standard().ScenesHash(),
		Round:     round,
		Parent:    parent.proposal.Round,
		Incumbent: s.dev.Arms[0].Hash,
		Usage:     reply.Usage,
	}
	if s.spending.limit.Set() {
		// A reply that does not say what it took must not be free.
		guess := estimate(s.proposer, prompt)
		p.Usage = chat.Usage{Tokens: cmp.Or(p.Usage.Tokens, guess.Tokens), Cost: cmp.Or(p.Usage.Cost, guess.Cost)}
	}
	p.Dropped = s.vet(p, parent, reply)
	if p.Dropped != "" {
		p.Changes, p.Why, p.Arm = nil, "", ""
	}
	return p, s.ledger.AddProposal(s.name, p)
}

// ask words the ways in which the proposer can give no answer.
func (t *terms) ask(ctx context.Context, req chat.Request) (chat.Reply, error) {
	const again = "run the same command again; finished rounds are kept"
	reply, err := t.call(ctx, req)
	switch {
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case errors.Is(err, provider.ErrFlood):
		return chat.Reply{Finish: chat.CutOff}, nil
	case err != nil:
		next := hold.AfterLoss(err, again)
		return reply, hold.Because(verdict.HeldAtCompleteness, "the proposer gave no answer: %v", err).Next(next)
	case reply.Finish == chat.Overflowed:
		return reply, hold.Because(verdict.HeldAtCompleteness, "the failed cells do not fit the proposer's context").
			Next("give its server a larger context, then " + again +
				"\nor name a proposer that has one, which starts a new search")
	}
	return reply, nil
}

// call keeps a launched proposer up only for one call, since the arms' server may need the room.
func (t *terms) call(ctx context.Context, req chat.Request) (chat.Reply, error) {
	defer t.pool.Close()
	model, err := t.pool.Open(ctx, t.proposer)
	if err != nil {
		return chat.Reply{}, err
	}
	timed, cancel := limit.WithTimeout(ctx, t.spec.Timeout)
	defer cancel()
	return model.Reply(timed, req)
}

// rehearse changes the first field of the surface for the sake of changing it.
func (t *terms) rehearse(parent *entrant, round int) (chat.Message, error) {
	name := t.spec.Improve.Surface[0]
	current, _ := t.current(parent, name)
	var value any
	switch v := current.(type) {
	case bool:
		value = !v
	case *bool:
		value = !*v
	case string:
		value = fmt.Sprintf("%s\nThis line is rehearsal %d.", v, round)
	case *string:
		value = fmt.Sprint("Rehearsal ", round)
	default:
		value = round + 1
	}
	data, err := json.Marshal(map[string]any{why: "A rehearsal.", name: value})
	return chat.Message{Content: string(data)}, err
}
