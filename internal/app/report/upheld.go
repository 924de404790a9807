package report

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// notUpheld follows the verdict of a pass that fails the recount, so that no format takes it for a pass.
const notUpheld = ", not upheld"

// Recounted is a record as a report shows it: a pass that the ledger's recount does not uphold reads as such.
func Recounted(l *ledger.Ledger, rec *results.Record) *results.Record {
	r := &Run{Record: rec}
	r.withdraw(store.NotUpheld(l, rec))
	return r.Record
}

// notInLedger follows a verdict that only a record.json has.
const notInLedger = ", not in the ledger"

// OutsideLedger is the record of a run that no ledger has. A verdict that a ledger should have reads as such.
func OutsideLedger(stored *results.Record) *results.Record {
	if stored.Verdict.Held() || stored.Verdict == verdict.Diagnostic {
		return stored
	}
	rec := *stored
	rec.Verdict += notInLedger
	rec.Chosen = ""
	rec.Next = "do not act on it until the ledger has it: pull its entries, or restore them from git"
	rec.Rules = slices.Clone(rec.Rules)
	for i, row := range rec.Rules {
		if row.Rule != "" {
			rec.Rules[i].ArmVerdict += notInLedger
			rec.Rules[i].Outcome += notInLedger
		}
	}
	return &rec
}

// Contradictions has a note for each arm that a journal's run accepted, and against which a rejection stands.
func Contradictions(l *ledger.Ledger, journal string) (notes []string) {
	end := l.LastVerdict(journal)
	if end == nil {
		return nil
	}
	for _, c := range candidates(end.Record) {
		// A pass that fails the recount has a note of its own.
		if c.Verdict != verdict.Accepted || store.Upheld(l, end.Record, c.Arm) != nil {
			continue
		}
		if h, held := errors.AsType[*verdict.Hold](store.Stands(l, end, c.Arm)); held {
			notes = append(notes, h.Reason+"\n"+h.Next)
		}
	}
	return notes
}

// withdraw makes a report say of an arm's pass that the recount does not uphold it. The stored record stays as it is.
func (r *Run) withdraw(holds map[string]*verdict.Hold) {
	if len(holds) == 0 {
		return
	}
	stored, rec := r.Record, *r.Record
	r.Record = &rec
	rec.Rules = slices.Clone(rec.Rules)
	var untrue, reasons, steps []string
	for i, row := range stored.Rules {
		if holds[row.Arm] == nil {
			continue
		}
		untrue = append(untrue, conclude.Sentence(stored, row), conclude.StopSentence(stored, row))
		rec.Rules[i].ArmVerdict += notUpheld
		rec.Rules[i].Outcome += notUpheld
	}
	for _, arm := range slices.Sorted(maps.Keys(holds)) {
		reasons = append(reasons, holds[arm].Reason)
		steps = append(steps, arm+": "+holds[arm].Next)
		r.Notes = append(r.Notes, "Counting all the attempts in the ledger "+
			"overturns the pass of "+arm+". Do not act on it.")
	}
	lostChosen := holds[rec.Chosen] != nil
	if lostChosen {
		untrue = append(untrue, conclude.Choosing(stored)...)
		rec.Chosen = ""
	}
	stillGivesVerdict := func(row results.Row) bool { return row.ArmVerdict == stored.Verdict }
	if lostChosen || !slices.ContainsFunc(rec.Rules, stillGivesVerdict) {
		rec.Verdict += notUpheld
	}
	if rec.Chosen == "" {
		rec.Next = strings.Join(steps, "\n")
	}
	isUntrue := func(line string) bool { return slices.Contains(untrue, line) }
	kept := slices.DeleteFunc(strings.Split(rec.Reason, "\n"), isUntrue)
	rec.Reason = strings.Join(append(reasons, kept...), "\n")
}
