package runner

import (
	"cmp"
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

func checkBias(_ context.Context, r *run) error { return noteBias(r, decide.Unbiased(r.evidence())) }

func checkEarlierAudits(_ context.Context, r *run) error {
	held := decide.NeverShownBiased(r.evidence())
	if held != nil {
		// The hold rests on the earlier figures, and today's would seem to clear the judge.
		r.audits = nil
	}
	return noteBias(r, held)
}

// noteBias passes on a hold for the judge's bias, if there is one, and notes it in the journal.
func noteBias(r *run, held error) error {
	journal, judge := r.files.Journal, r.terms.Plan.Judge.Hash
	if held == nil || r.command != running || journal.Audit.Biased == judge {
		return held
	}
	return cmp.Or(journal.Add(results.BiasEntry(judge)), held)
}

// awaitsFirstVerdict is true of a run with a judge whose labels could still decide it.
func awaitsFirstVerdict(r *run) bool {
	return mayHaveBeenAudited(r) && r.ledger.LastVerdict(r.files.Journal.ID()) == nil
}

// isNewUnderLock is true of a run with a judge that has yet to spend its attempts.
func isNewUnderLock(r *run) bool {
	return r.terms.Plan.Judge != nil && r.terms.Lock != nil && !r.files.Started()
}

// replacesBiasedJudge is true when a run that was held for a bias is about to get other labels.
func replacesBiasedJudge(r *run) bool {
	return awaitsFirstVerdict(r) && r.files.Journal.Audit.Biased != "" && (r.opt.Relabel || r.terms.Plan.Judge.Human())
}

func keepAuditedLabels(_ context.Context, r *run) error {
	return decide.KeepsAuditedLabels(r.evidence(), r.opt.Relabel)
}

// voidLooks undoes the looks, stops and turns that rest on a biased judge's labels. The cells stay.
func voidLooks(_ context.Context, r *run) error {
	if r.command == forecasting {
		// A forecast writes nothing, and must still count the cells beyond the old stops.
		r.files.Journal.Looks = nil
		return nil
	}
	return r.files.Journal.Add(results.VoidEntry())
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
		blank.Judge = r.terms.Plan.Judge.Hash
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
