package improve

import (
	"context"
	"fmt"
	"strings"

	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// spending keeps a search under the spec's budget, which covers the proposer,
// the rounds and the finalists' run together.
type spending struct {
	limit   budget.Limit
	account budget.Account
}

// leftAfter returns the budget that would remain after so much more, or a hold if that is nothing.
func (s *spending) leftAfter(more chat.Usage) (specs.Budget, error) {
	left, ok := s.limit.Less(budget.AmountOf(s.account.Spent().Plus(more)))
	if !ok {
		return specs.Budget{}, s.outOfBudget("")
	}
	return specs.Budget(left), nil
}

// outOfBudget adds detail, which may be empty, to its reason.
func (s *spending) outOfBudget(detail string) *verdict.Hold {
	spent := budget.AmountOf(s.account.Spent())
	var parts []string
	if s.limit.Tokens > 0 {
		parts = append(parts, fmt.Sprintf("%.0f of %.0f tokens", spent.Tokens, s.limit.Tokens))
	}
	if s.limit.USD > 0 {
		parts = append(parts, "$"+text.Number(spent.USD)+" of $"+text.Number(s.limit.USD))
	}
	return hold.Because(verdict.HeldAtBudget, "the search's finished steps took %s, and the next could cross that%s",
		strings.Join(parts, " and "), detail).
		Next("raise the budget in the spec, and the same command resumes")
}

// affordProposal holds a proposal that could cross the budget, or whose cost could not be counted.
func (s *spending) affordProposal(proposer *provider.Model, prompt string) error {
	if s.limit.USD > 0 && proposer.Price == nil {
		return hold.Because(verdict.HeldAtBudget, "%s: what the proposer spends cannot be counted", proposer.Place).
			Next("give it a price: {input, output}, in dollars for a million tokens, or zeros if it is free")
	}
	_, err := s.leftAfter(estimate(proposer, prompt))
	return err
}

// estimate is generous: three bytes a token, and an answer as long as the question unless the params bound it.
func estimate(proposer *provider.Model, prompt string) chat.Usage {
	input := float64(len(prompt)) / 3
	output, bounded := proposer.MostTokens()
	if !bounded {
		output = input
	}
	return chat.Usage{Tokens: new(input + output), Cost: proposer.ColdCost(input, output)}
}

// run plays a spec on what is left of the budget. It does not charge the run.
func (s *spending) run(ctx context.Context, spec *specs.Spec, opt runner.Options) (*runner.Result, error) {
	left, err := s.leftAfter(chat.Usage{})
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
	return nil, s.outOfBudget("\nof what was left, " + rec.Run + " says: " + rec.Reason)
}

// chargeRun goes by the journal, since an older masterwork's record leaves out the cells that failed or were lost.
func (s *spending) chargeRun(result *runner.Result) error {
	journal, err := results.ReadJournal(result.Dir)
	if err != nil {
		return err
	}
	s.account.Charge(budget.Run(result.Record.Run), journal.Spent())
	return journal.Close()
}

// ceremonyOf is what making an arm's piece took, as far as its transcript says.
func ceremonyOf(a specs.Arm) chat.Usage {
	var t ceremony.Transcript
	_ = disk.ReadJSON(ceremony.TranscriptOf(a.Piece.File.Path), 1, &t) // it may have none
	return t.Usage
}
