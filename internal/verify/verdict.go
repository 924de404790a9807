package verify

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/results"
)

// CheckVerdict reaches a run's verdict again, and notes where that is not the ledger's record of it.
//
// More attempts may have been spent since, which changes the error rate. So each
// number that could have been spent then is tried, until one gives the same record.
//
// A run of the first release is held to the rules of counting that it had. lateOnFailure is what today's would say.
func (f *Findings) CheckVerdict(e *decide.Evidence, record *results.Record, lateOnFailure bool) error {
	then := *e
	if record.Counting == 0 {
		then = *e.WithoutCharge()
	}
	var differences []differ.Difference
	for then.Attempts = min(record.Attempts, e.Attempts); then.Attempts <= e.Attempts; then.Attempts++ {
		again, err := recordAgain(&then, record)
		if err != nil {
			return err
		}
		differences = differ.Values(decided(record), decided(again), "stamps", "run")
		if differences == nil || !e.Terms.SpendsAttempts() {
			break
		}
	}
	for _, d := range differences {
		f.Fault("ledger: %s is %s, and comes out as %s", d.Field, d.Found, d.Expected)
	}
	if record.Counting >= decide.Counting || differences != nil {
		return nil
	}
	today := *e
	today.Attempts = min(then.Attempts, e.Attempts)
	f.Corrections.applyTo(today.Board)
	today.Board.SetLateOnFailure(lateOnFailure)
	return f.compareWithToday(&today, record)
}

func recordAgain(e *decide.Evidence, stored *results.Record) (*results.Record, error) {
	again, err := decide.Record(e)
	if err == nil && e.Terms.Gate != nil {
		conclude.Sign(again, stored.Signatures)
		conclude.Gated(again, "")
	}
	return again, err
}

// compareWithToday notes each candidate to which today's rules of counting would give another verdict.
func (f *Findings) compareWithToday(e *decide.Evidence, stored *results.Record) error {
	today, err := recordAgain(e, stored)
	if err != nil {
		return err
	}
	for n, row := range today.Rules[:min(len(today.Rules), len(stored.Rules))] {
		if was := stored.Rules[n].ArmVerdict; row.ArmVerdict != was {
			f.Today = append(f.Today, fmt.Sprintf("%s would be %s and not %s", row.Arm, row.ArmVerdict, was))
		}
	}
	f.Today = slices.Compact(f.Today)
	return nil
}

// decided is a record's verdict and its rows, each under a name such as "new/better/correct".
func decided(record *results.Record) map[string]any {
	named := map[string]any{"verdict": record.Verdict, "chosen": record.Chosen, "choice": record.Choice}
	for _, s := range record.Slices {
		named[strings.Join([]string{s.Arm, s.Axis, conclude.SliceName(s.Column, strconv.Quote(s.Value))}, "/")] = s
	}
	named["preferences"], named["audits"] = record.Preferences, record.Audits
	for _, row := range slices.Concat(record.Rules, record.Ungated) {
		// A verdict that differs is then named once, and not for every row.
		row.Verdict, row.Chosen = "", ""
		parts := []string{row.Arm, row.Rule, row.Axis, row.Where}
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
		named[strings.Join(parts, "/")] = row
	}
	return named
}
