package conclude

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Brief is what a row's [Sentence] says that a table of its numbers does not. It names neither the arm nor the rule.
func Brief(rec *results.Record, r results.Row) string {
	isRefused := slices.ContainsFunc(rec.Signatures, func(s results.Signature) bool {
		return s.Arm == r.Arm && s.Rule == r.Rule && s.Refused
	})
	stop := rec.StopOf(r.Arm)
	stoppedShort := r.Look < r.Looks || stop != nil && stop.Futile
	switch {
	case r.Test == verdict.Slices && r.Outcome == verdict.Accepted:
		return ""
	case r.Estimate == nil || isRefused:
		// No table says what it does.
	case r.Outcome == verdict.Accepted:
		return ""
	case r.Outcome == verdict.Rejected:
		return rejection(r)
	case r.Outcome == verdict.Unresolved && r.Test != verdict.Slices && !stoppedShort:
		unsettled := text.Count(r.Units, "unit") + " could not settle " + RowAsks(r) + "."
		if slices.Contains(rec.KeptByRedraws, r.Arm) {
			return unsettled
		}
		return unsettled + " " + Settling(rec, r)
	}
	return strings.TrimPrefix(Sentence(rec, r), About(r.Arm, r.Rule))
}

// About opens a sentence on some arms under a rule.
func About(arms, rule string) string { return arms + ", rule " + rule + ": " }

// StopSentence is the line that says where a row's arm ended, if a record's reason has one.
func StopSentence(rec *results.Record, r results.Row) string {
	return r.Arm + ": " + stopped(rec, r.Arm, r.ArmVerdict)
}
