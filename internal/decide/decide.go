// Package decide takes a run's terms and its board to a record, or to a hold.
//
// It is pure: it calls no model, writes nothing and reads no clock, so the same
// [Evidence] always gives the same answer. run, verify and rescore all call [Record].
package decide

import (
	"fmt"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Evidence is all that a decision rests on.
type Evidence struct {
	Terms *admit.Terms
	// Board is nil for a run that was held before its grid.
	Board *board.Board

	// Header is the journal's. It is nil until the run has started: until a cell is done.
	Header    *results.Header
	Setpoints []string // that last passed
	Judging   results.Judging
	Failures  int // of plays, even if their cells were then played again
	Account   *budget.Account
	Prices    map[string]results.Price   // by arm
	Redraws   map[string]results.Redraws // by arm
	// ModelPrices are by arm, and then by model.
	ModelPrices map[string]map[string]results.Price
	// JudgeIsAnArm is set once a server has shown that the judge is an arm's model.
	JudgeIsAnArm bool
	// AuditLabels are the journal's. Audits are what [Audits] made of them, once the run has come so far.
	AuditLabels results.AuditIndex
	Audits      []results.Audit
	// Endings are the ledger's, of every run.
	Endings []*ledger.End

	// Attempts counts those spent under the lock, and EarlierAttempts those spent before this run's own.
	Attempts, EarlierAttempts int
	// Revised are the hashes of the candidates that first started after another had ended under the lock.
	Revised []string
	Now     time.Time
	// Folder is the run's, as a person would type it. The advice in a record names it.
	Folder string

	uncharged bool // see [Evidence.WithoutCharge]
}

func (e *Evidence) started() bool { return e.Header != nil }

// Record is the ending of a run whose grid is complete.
func Record(e *Evidence) (*results.Record, error) {
	if e.Terms.Reopened {
		e = withoutRules(e)
	}
	t, record := e.Terms, describeRun(e)
	ungated, err := ungatedRows(e, record.Stamps)
	if err != nil {
		return nil, err
	}
	if err := describeFindings(e, record); err != nil {
		return nil, err
	}
	if t.Gate == nil || t.Reopened {
		record.Verdict = t.UngatedVerdict()
		record.Rules = ungated
		record.Reason, record.Next = whyNothingIsDecided(e)
		stampAudits(record)
		conclude.Stamp(record)
		return record, nil
	}
	record.Ungated = ungated
	record.Rules, err = gatedRows(e, record.Stamps)
	if err != nil {
		return nil, err
	}
	record.KeptByRedraws, err = keptByRedraws(e, record.Rules)
	if err != nil {
		return nil, err
	}
	withholdAcceptance(e, record.Rules)
	describeStops(e, record)
	stampAudits(record)
	record.Choice = choice(e, record.Rules)
	// A person's answer to a verdict that was carried on stands, and so does a refusal.
	if t.CarriedFrom != nil {
		conclude.Sign(record, t.CarriedFrom.Record.Signatures)
	}
	conclude.Gated(record, e.Folder)
	waysToCarryOn(e, record)
	notAccepted := record.Verdict == verdict.Unresolved || record.Verdict == verdict.Rejected
	if notAccepted && t.SpendsAttempts() {
		record.Next += "\nfor a changed candidate, " + t.AttemptsLeft(e.Attempts)
	}
	return record, nil
}

// describeFindings adds what the cells show beside the rows.
func describeFindings(e *Evidence, record *results.Record) (err error) {
	record.Slices, err = allSlices(e, record.Stamps)
	if err != nil {
		return err
	}
	record.Warnings = slices.Concat(record.Warnings, earlierBiases(e), voidedTurns(e))
	return describePairs(e, record)
}

func withoutRules(e *Evidence) *Evidence {
	terms, changed := *e.Terms, *e
	terms.Rules = nil
	changed.Terms = &terms
	return &changed
}

func whyNothingIsDecided(e *Evidence) (reason, next string) {
	t := e.Terms
	if t.Reopened {
		reason = fmt.Sprintf("the run ended %s, and then labels were replaced, so it now decides nothing",
			t.FirstVerdict)
		return reason, "to decide, run a gate on fresh cases"
	}
	reason = board.Progress(e.Board) + ". No rule was frozen for this run, so it measures and decides nothing"
	if t.IgnoredGate != nil {
		return reason, "to decide, run the gate on fresh cases and without the diagnostic setting"
	}
	return reason, "to decide, point a spec at fresh cases and freeze a gate for it; " +
		"masterwork band on that spec suggests one"
}

// Held is the ending of a run that met a hold.
func Held(e *Evidence, h *verdict.Hold) *results.Record {
	record := describeRun(e)
	record.Verdict = h.Verdict
	record.Reason = h.Reason
	record.Next = h.Next
	if e.Board != nil && IsAudited(e.Terms) {
		// People may have yet to label, and the other warnings give results, or quote replies beside their arms' names.
		record.Warnings = e.Terms.Plan.Warnings
	}
	stampAudits(record)
	conclude.Stamp(record)
	return record
}
