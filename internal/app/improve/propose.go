package improve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/seal"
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
	if err := s.spending.Afford(s.proposer, prompt); err != nil {
		return nil, err
	}
	req := s.proposer.Request(prompt, draw)
	req.Rehearse = func(bool) (chat.Message, error) { return s.rehearse(parent, round) }
	reply, err := s.ask(ctx, req)
	if err != nil {
		return nil, err
	}
	p := &ledger.Proposal{
		Search:    s.id,
		Develop:   s.dev.Standard().ScenesHash(),
		Round:     round,
		Parent:    parent.proposal.Round,
		Incumbent: s.dev.Arms[0].Hash,
		Usage:     s.spending.Taken(s.proposer, prompt, reply),
	}
	p.Dropped = s.vet(p, parent, reply)
	if p.Dropped != "" {
		p.Changes, p.Why, p.Arm = nil, "", ""
	}
	return p, s.ledger.AddProposal(s.name, p)
}

// ask keeps a launched proposer up only for one call, since the arms' server may need the room.
func (t *terms) ask(ctx context.Context, req chat.Request) (chat.Reply, error) {
	defer t.proposer.Pool.Close()
	return t.proposer.Ask(ctx, req, proposer.Ways{
		Again: "run the same command again; finished rounds are kept",
		Other: "name a proposer that has one, which starts a new search",
	})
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
