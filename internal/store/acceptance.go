package store

import (
	"errors"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Why [Accepted] finds no acceptance. Each command has its own words for them, and its own way on.
var (
	ErrNeverDecided = errors.New("the ledger shows no acceptance of the arm")
	ErrRejected     = errors.New("the arm was rejected, and never accepted")
	ErrSimulated    = errors.New("the arm was accepted only in a simulated run")
)

// Upheld recounts the attempts under a record's lock. It returns a [verdict.Hold] if the arm's
// acceptance does not survive that. An empty arm stands for every candidate.
func Upheld(l *ledger.Ledger, record *results.Record, arm string) error {
	own := *record
	if arm != "" {
		own.Rules = slices.DeleteFunc(slices.Clone(own.Rules), func(row results.Row) bool { return row.Arm != arm })
	}
	spent, _ := l.Spent(own.Hashes["lock"], "")
	err := gates.Recount(&own, spent)
	if h, held := errors.AsType[*verdict.Hold](err); held {
		h.Next = "do not act on that candidate's verdict; to test it again, " + newGateAfter(l, record).Way()
		if record.Running {
			h.Next += "\nor continue the run until it meets the stricter level, " +
				"within the same attempt: " + continueAfter(l, record)
		}
	}
	return err
}

// Accepted returns the latest record among an arm's judgements whose acceptance may be acted on.
// If there is none, the error is a [verdict.Hold] or one of this package's.
// With [ErrRejected] and [ErrSimulated] the record is the one that they speak of.
func Accepted(l *ledger.Ledger, judgements []ledger.Judgement) (*results.Record, error) {
	var record *results.Record
	why := ErrNeverDecided
	for _, j := range judgements {
		_, held := errors.AsType[*verdict.Hold](why)
		hasRealAcceptance := why == nil || held
		switch {
		case j.Verdict == verdict.Accepted && !j.Simulated():
			if err := Stands(l, j.End, j.Arm); err == nil || why != nil {
				record, why = j.Record, err
			}
		case hasRealAcceptance:
			// Stands has weighed the rejections.
		case j.Verdict == verdict.Accepted:
			record, why = j.Record, ErrSimulated
		case j.Rejects():
			record, why = j.Record, ErrRejected
		}
	}
	return record, why
}

// Stands holds an arm's acceptance that the recount does not uphold, or that a rejection contradicts.
func Stands(l *ledger.Ledger, accepted *ledger.End, arm string) error {
	if err := Upheld(l, accepted.Record, arm); err != nil {
		return err
	}
	var findings, commands []string
	for _, j := range contradicting(l, accepted, arm) {
		findings = append(findings, j.Record.Run+" ("+strings.Join(j.Stamps(), ", ")+"): "+j.Reason())
		commands = append(commands, DecideCommand(l, j.Record, j.Arm, Overrule))
	}
	if len(findings) == 0 {
		return nil
	}
	return hold.Because(verdict.HeldAtGate,
		"the arm %s was ACCEPTED in %s, but a rejection of the same arm stands:\n%s",
		arm, accepted.Record.Run, strings.Join(findings, "\n")).
		Next("keep the incumbent; or, if the rejection does not apply to this use of the arm, a person records why:\n" +
			strings.Join(slices.Compact(commands), "\n"))
}

// contradicting returns the rejections that count against an acceptance. Their gates and incumbents do not matter,
// or one could look for a gate that passes the arm. Only one for want of gain gives way to a later acceptance.
// Nor does the commit matter, but within the accepting run, where two commits played as two arms.
func contradicting(l *ledger.Ledger, accepted *ledger.End, arm string) (rejections []ledger.Judgement) {
	isLater := false
	for _, j := range l.Judgements(accepted.Record.Hashes["arms."+arm]) {
		isLater = isLater || j.Journal == accepted.Journal
		if j.Journal == accepted.Journal && j.Commit(j.Arm) != accepted.Commit(arm) {
			continue
		}
		if j.Rejects() && (isLater || !j.OnlyShortOfGain()) {
			rejections = append(rejections, j)
		}
	}
	return rejections
}

// MayHaveChanged is the note for acting on a run of an opaque arm that has no version.
func MayHaveChanged(arm string, record *results.Record) string {
	return "the arm " + arm + " has no version, and may read files that are not listed, " +
		"so its program may have changed since " + record.Run + " measured it"
}
