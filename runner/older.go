package runner

import (
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/verify"
)

// hasOlderScores reports whether a run that has ended keeps the scores of an earlier version's checks.
// New labels give a run a later record, but its checks' scores stay those of its verdict.
func hasOlderScores(r *run) bool {
	if r.terms.Final == nil {
		return false
	}
	isOlderVerdict := func(e *ledger.End) bool {
		return e.Journal == r.terms.Final.Journal && e.Record.Counting < decide.Counting && !e.Record.Verdict.Held()
	}
	return r.terms.Final.Record.Counting < decide.Counting || slices.ContainsFunc(r.ledger.Ends, isOlderVerdict)
}

// warnOfCorrections keeps a verdict from being repeated in silence when today's checks would not give its scores.
func warnOfCorrections(_ context.Context, r *run) error {
	corrections, err := verify.CorrectionsIn(r.terms.Plan, r.files.Journal)
	if warning := corrections.Warning(r.terms.Dir); warning != "" {
		r.opt.Note("warning: " + warning)
	}
	return err
}
