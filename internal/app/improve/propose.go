package improve

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

var errFlawless = errors.New("no development cell fails")

// propose asks for a revision of each member of the front in turn, and records what came.
func (s *search) propose(ctx context.Context, round int) (*ledger.Proposal, error) {
	front := s.front(s.entrants)
	parent := front[round%len(front)]
	draw := seal.Sum(s.id, strconv.Itoa(round)).Short()
	prompt, err := s.prompt(parent, draw)
	if err == nil {
		err = s.afford(prompt)
	}
	if err != nil {
		return nil, err
	}
	reply, err := s.ask(ctx, chat.Request{
		Messages: []chat.Message{{Role: chat.User, Content: s.pool.Keys.FromReply(prompt)}}, Seed: int(draw%(1<<31-1)) + 1,
		Rehearse: func(bool) (chat.Message, error) { return s.rehearse(parent, round) },
	})
	if err != nil {
		return nil, err
	}
	p := &ledger.Proposal{
		Search: s.id, Develop: s.dev.Standard().ScenesHash(), Round: round, Parent: parent.proposal.Round,
		Incumbent: s.dev.Arms[0].Hash, Usage: reply.Usage,
	}
	if guess := s.estimate(prompt); s.purse.limit.Tokens+s.purse.limit.USD > 0 {
		p.Usage = chat.Usage{Tokens: cmp.Or(p.Usage.Tokens, guess.Tokens), Cost: cmp.Or(p.Usage.Cost, guess.Cost)}
	}
	if p.Dropped = s.vet(p, parent, reply); p.Dropped != "" {
		p.Changes, p.Why, p.Arm = nil, "", ""
	}
	return p, s.ledger.AddProposal(s.name, p)
}

// ask keeps a launched proposer up only for its call, since the arms' server may need the room.
func (s *search) ask(ctx context.Context, req chat.Request) (reply chat.Reply, err error) {
	defer s.pool.Close()
	model, err := s.pool.Open(ctx, s.proposer)
	if err == nil {
		timed, cancel := limit.WithTimeout(ctx, s.spec.Timeout)
		defer cancel()
		reply, err = model.Reply(timed, req)
	}
	const again = "run the same command again; finished rounds are kept"
	switch loss, lost := errors.AsType[*chat.Loss](err); {
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case errors.Is(err, provider.ErrFlood):
		return chat.Reply{Finish: chat.CutOff}, nil
	case lost && loss.Way != "":
		return reply, held(verdict.HeldAtCompleteness, loss.Way+", then "+again, "the proposer gave no answer: %v", err)
	case err != nil:
		return reply, held(verdict.HeldAtCompleteness, again, "the proposer gave no answer: %v", err)
	case reply.Finish == chat.Overflowed:
		return reply, held(verdict.HeldAtCompleteness, "give it a larger context, then "+again, "the failed cells do not fit the proposer's context")
	}
	return reply, nil
}

// rehearse changes the first field of the surface for the sake of changing it.
func (s *search) rehearse(parent *entrant, round int) (chat.Message, error) {
	name := s.spec.Improve.Surface[0]
	var value any = round + 1
	switch now, _ := s.current(parent, name); v := now.(type) {
	case bool:
		value = !v
	case *bool:
		value = !*v
	case string:
		value = fmt.Sprintf("%s\nThis line is rehearsal %d.", v, round)
	case *string:
		value = fmt.Sprint("Rehearsal ", round)
	}
	data, err := json.Marshal(map[string]any{why: "A rehearsal.", name: value})
	return chat.Message{Content: string(data)}, err
}
