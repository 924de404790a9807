package proposer

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Spending keeps a command's steps together under the spec's budget.
type Spending struct {
	Limit   budget.Limit
	Account budget.Account
	// Work is what a hold calls the steps, such as "search". Again says how that goes on once the budget is raised.
	Work, Again string
}

// LeftAfter returns the budget that would remain after so much more, or a hold if that is nothing.
func (s *Spending) LeftAfter(more chat.Usage) (specs.Budget, error) {
	left, ok := s.Limit.Less(budget.AmountOf(s.Account.Spent().Plus(more)))
	if !ok {
		return specs.Budget{}, s.OutOfBudget("")
	}
	return specs.Budget(left), nil
}

// OutOfBudget adds detail, which may be empty, to its reason.
func (s *Spending) OutOfBudget(detail string) *verdict.Hold {
	spent := budget.AmountOf(s.Account.Spent())
	var parts []string
	if s.Limit.Tokens > 0 {
		parts = append(parts, fmt.Sprintf("%.0f of %.0f tokens", spent.Tokens, s.Limit.Tokens))
	}
	if s.Limit.USD > 0 {
		parts = append(parts, "$"+text.Number(spent.USD)+" of $"+text.Number(s.Limit.USD))
	}
	return hold.Because(verdict.HeldAtBudget, "the %s's finished steps took %s, and the next step could exceed that%s",
		s.Work, strings.Join(parts, " and "), detail).
		Next("raise the budget in the spec, and " + s.Again)
}

// Afford holds a call that could cross the budget, or whose cost could not be counted.
func (s *Spending) Afford(p Proposer, prompt string) error {
	if s.Limit.USD > 0 && p.Price == nil {
		return hold.Because(verdict.HeldAtBudget, "%s: what the proposer spends cannot be counted", p.Place).
			Next("give it a price: {input, output}, in dollars for a million tokens, or zeros if it is free")
	}
	_, err := s.LeftAfter(Estimate(p, prompt))
	return err
}

// Estimate is generous: three bytes a token, and an answer as long as the question unless the params bound it.
func Estimate(p Proposer, prompt string) chat.Usage {
	input := float64(len(prompt)) / 3
	output, bounded := p.MostTokens()
	if !bounded {
		output = input
	}
	return chat.Usage{Tokens: new(input + output), Cost: p.ColdCost(input, output)}
}

// Taken is what a reply counts for. Under a budget, one that does not say what it took must not be free.
func (s *Spending) Taken(p Proposer, prompt string, reply chat.Reply) chat.Usage {
	if !s.Limit.Set() {
		return reply.Usage
	}
	guess := Estimate(p, prompt)
	return chat.Usage{Tokens: cmp.Or(reply.Usage.Tokens, guess.Tokens), Cost: cmp.Or(reply.Usage.Cost, guess.Cost)}
}

// Run plays a spec on what is left of the budget. It does not charge the run.
func (s *Spending) Run(ctx context.Context, spec *specs.Spec, opt runner.Options) (*runner.Result, error) {
	left, err := s.LeftAfter(chat.Usage{})
	if err != nil {
		return nil, err
	}
	limited := *spec
	limited.Budget = left
	result, err := runner.RunSpec(ctx, &limited, opt)
	if err != nil {
		return nil, err
	}
	rec := result.Record
	switch {
	case rec.Verdict != verdict.HeldAtBudget:
		return result, nil
	case budget.IsUncountable(rec.Reason):
		return nil, hold.Because(rec.Verdict, "%s", rec.Reason).Next(rec.Next)
	}
	return nil, s.OutOfBudget("\nof what was left, " + rec.Run + " says: " + rec.Reason)
}

// ChargeRun goes by the journal, since an older masterwork's record leaves out the cells that failed or were lost.
func (s *Spending) ChargeRun(result *runner.Result) error {
	journal, err := results.ReadJournal(result.Dir)
	if err != nil {
		return err
	}
	s.Account.Charge(budget.Run(result.Record.Run), journal.Spent())
	return journal.Close()
}
