package admit

import (
	"slices"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// SpecAtRefs holds a run whose spec is not at an arm's ref. That arm would have today's
// model and command, so a change to those would be compared with itself.
func SpecAtRefs(c *Check) error {
	t := &c.terms
	decidesNothing := t.Diagnostic || t.Kind == ledger.Try
	reachedSo := t.Final != nil && slices.Contains(t.Final.Record.Stamps, stamp.PartialRef)
	for _, missing := range t.Plan.NotAtRef {
		next := "point the ref at a commit that has the spec, but not the change that you are testing"
		switch {
		case missing.Lacks != nil && decidesNothing:
			return fault.Within("the arm "+missing.Arm+" at "+missing.Ref, missing.Lacks)
		case missing.Lacks != nil:
			next += ". There is no other way, as " + fault.FirstLine(missing.Lacks)
		case decidesNothing || reachedSo || t.Exceptions().AllowPartialRef:
			continue
		default:
			next += "; or compare the arm's files alone, with allow_partial_ref: true in the spec"
		}
		return hold.Because(verdict.HeldAtMeasurement, "%s was not found at %s, the ref of the arm %s, "+
			"so a change of model or command would be compared with itself",
			text.Path(t.Plan.Spec.Path), missing.Ref, missing.Arm).Next(next)
	}
	return nil
}

// SameCommits holds an attempt whose opaque arm now comes from another commit. Its hash may be the same,
// but the attempt's cells are not that commit's. A verdict still speaks for its candidate if only the incumbent moved.
func SameCommits(c *Check) error {
	t := &c.terms
	if !t.SpendsAttempts() {
		return nil
	}
	for _, a := range t.Plan.Arms {
		played := commitPlayed(c, a.Name)
		if a.Pinned() == "" || played == "" || played == a.Pinned() {
			continue
		}
		if !a.Candidate() && (t.Final != nil || t.Reopened) {
			c.note("this verdict is against the incumbent at " + played + ", and its ref now names another commit; " +
				"to compare with that commit, give the incumbent a new version")
			continue
		}
		return hold.Because(verdict.HeldAtMeasurement,
			"the ref of the arm %s names a different commit from the one that played in this run", a.Name).
			Next(`to go on with this run, write ref: "` + played + `"; ` +
				"or give the arm a new version. " + WaysNow(t).toNewRun())
	}
	return nil
}

// commitPlayed is the one that an arm's ref named in this run so far, or empty.
func commitPlayed(c *Check, arm string) string {
	if end := c.ledger.LastEnd(c.journal.ID()); end != nil {
		return end.Commit(arm)
	}
	// A run that was killed has no ending.
	if start := c.ledger.StartOf(c.journal.ID()); start != nil {
		return start.Commits[arm]
	}
	return ""
}
