package improve

import (
	"context"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// spending keeps a search under the spec's budget, which covers the proposer,
// the rounds and the finalists' run together.
type spending struct{ proposer.Spending }

// run plays a spec on what is left of the budget. It does not charge the run.
func (s *spending) run(ctx context.Context, spec *specs.Spec, opt runner.Options) (*runner.Result, error) {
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

// chargeRun goes by the journal, since an older masterwork's record leaves out the cells that failed or were lost.
func (s *spending) chargeRun(result *runner.Result) error {
	journal, err := results.ReadJournal(result.Dir)
	if err != nil {
		return err
	}
	s.Account.Charge(budget.Run(result.Record.Run), journal.Spent())
	return journal.Close()
}

// ceremonyOf is what making an arm's piece took, as far as its transcript says.
func ceremonyOf(a specs.Arm) chat.Usage {
	var t ceremony.Transcript
	_ = disk.ReadJSON(ceremony.TranscriptOf(a.Piece.File.Path), 1, &t) // it may have none
	return t.Usage
}
