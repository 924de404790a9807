package runner

import (
	"context"

	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/results"
)

// The stages in which people check the judge.

func isAudited(r *run) bool { return decide.IsAudited(r.terms) }

// auditMayHold is false for a run that was reopened, which decides nothing whatever its audit shows.
func auditMayHold(r *run) bool { return isAudited(r) && notReopened(r) && needsWholeGrid(r) }

// mayHaveBeenAudited is also true of a spec from which audit has since been taken out.
func mayHaveBeenAudited(r *run) bool {
	return r.terms.Plan.Judge != nil && notReopened(r) && r.files.Started()
}

// wasHeldByAudit leaves out a verdict, whose audits are verified with its rows.
func wasHeldByAudit(r *run) bool { return !endedWithVerdict(r) && len(r.terms.Final.Record.Audits) > 0 }

func compareLabels(_ context.Context, r *run) (err error) {
	r.audits, err = decide.Audits(r.evidence())
	return err
}

func checkEarlierAudits(_ context.Context, r *run) error {
	err := decide.NeverShownBiased(r.evidence(), r.ledger.Ends)
	if err != nil {
		// The hold rests on the earlier figures, and today's would seem to clear the judge.
		r.audits = nil
	}
	return err
}

// askPeople notes in the journal which labels the audit needs, so that masterwork label can do without the gate.
func askPeople(_ context.Context, r *run) error {
	due, _, err := decide.AuditLabelsDue(r.evidence())
	if err != nil {
		return err
	}
	journal := r.files.Journal
	for _, blank := range due {
		if journal.Audit.AsksFor(blank) {
			continue
		}
		if err := journal.Add(results.AuditEntry(blank)); err != nil {
			return err
		}
	}
	return nil
}

func verifyAudits(_ context.Context, r *run) error {
	record := r.terms.Final.Record
	named := func(audits []results.Audit) any { return map[string]any{"audits": audits} }
	for _, d := range differ.Values(named(record.Audits), named(r.audits)) {
		r.verifier.Fault("ledger: %s is %s, and comes out as %s", d.Field, d.Found, d.Expected)
	}
	return nil
}
