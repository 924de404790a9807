package improve

import (
	"context"
	"fmt"

	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
)

// DryRun makes the checks of [Search] that need no model, and counts the calls that are left if no round is dropped.
// A refusal is a [verdict.Hold].
func DryRun(ctx context.Context, path string, opt runner.Options) (*runner.Forecast, error) {
	t, err := readTerms(ctx, path, opt)
	if err != nil {
		return nil, err
	}
	s := &search{terms: t}
	s.ledger, err = ledger.Read(t.dev.Ledger)
	if err != nil {
		return nil, err
	}
	ended := s.ledger.Searched(t.id)
	switch {
	case roundsRemain(t, ended):
		return s.forecastRounds(ctx)
	case len(ended.Finalists) == 0:
		return &runner.Forecast{Run: s.name, Arms: []runner.Outlay{}, Stamps: ended.Stamps}, nil
	}
	trial, err := s.finalistsSpec(ended)
	if err != nil {
		return nil, err
	}
	return runner.DryRun(ctx, trial, opt)
}

func (s *search) forecastRounds(ctx context.Context) (*runner.Forecast, error) {
	holdout, err := s.gateIsOpen(ctx)
	if err != nil {
		return nil, err
	}
	known, err := s.callsOfKnownArms(ctx)
	if err != nil {
		return nil, err
	}
	perRevision, err := s.callsToDevelop(ctx, s.standIn())
	if err != nil {
		return nil, err
	}
	if piece := s.dev.Arms[0].Piece; piece != nil && piece.Corpus != nil {
		perRevision += ceremony.Turns(piece.Corpus)
	}
	rounds := s.roundsToPropose()
	spent, _ := s.ledger.Spent(s.lock, "")
	finalists := min(s.attempts-spent, s.spec.Improve.Rounds)

	f := &runner.Forecast{Run: s.name, Stamps: holdout.Stamps}
	add := func(who string, calls int, basis string) {
		f.Arms = append(f.Arms, runner.Outlay{Arm: who, Calls: calls, Basis: basis})
		f.Calls += calls
	}
	add(specs.Incumbent, known, "the development scenes, with any round that was interrupted")
	add(budget.Proposer.Name, rounds, "one call in each round")
	add("revisions", rounds*perRevision, fmt.Sprintf("%d in each of %s", perRevision, text.Count(rounds, "round")))
	add("finalists", callsOfFinalists(holdout, finalists),
		"up to "+text.Count(finalists, "finalist")+" and the incumbent, on the spec's own scenes")
	return f, nil
}

func (s *search) roundsToPropose() (rounds int) {
	for round := 1; round <= s.spec.Improve.Rounds; round++ {
		if s.ledger.Proposed(s.id, round) == nil {
			rounds++
		}
	}
	return rounds
}

// callsOfKnownArms counts what the incumbent, and the revisions that are proposed already, still need in development.
func (s *search) callsOfKnownArms(ctx context.Context) (total int, err error) {
	arms := []specs.Arm{s.spec.Arms[0]}
	for round := 1; round <= s.spec.Improve.Rounds; round++ {
		p := s.ledger.Proposed(s.id, round)
		if p == nil || p.Dropped != "" {
			continue
		}
		a, err := s.armOf(p)
		if err != nil {
			return 0, err
		}
		arms = append(arms, a)
	}
	for _, a := range arms {
		calls, err := s.callsToDevelop(ctx, a)
		if err != nil {
			return 0, err
		}
		total += calls
	}
	return total, nil
}

func (s *search) callsToDevelop(ctx context.Context, a specs.Arm) (int, error) {
	f, err := runner.DryRun(ctx, s.developing(a), runner.Options{Out: s.opt.Out})
	if err != nil {
		return 0, err
	}
	if f.Record != nil && f.Record.Verdict.Held() {
		return 0, hold.Because(f.Record.Verdict, "on the development scenes: %s", f.Record.Reason).Next(f.Record.Next)
	}
	return f.Calls, nil
}

// callsOfFinalists scales the forecast for one finalist. The incumbent plays once, however many there are.
func callsOfFinalists(one *runner.Forecast, finalists int) int {
	once := one.CeremonyCalls
	for _, o := range one.Arms {
		if o.Arm == specs.Incumbent {
			once += o.Calls
		}
	}
	return once + finalists*(one.Calls-once)
}
