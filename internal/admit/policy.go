package admit

import (
	"slices"

	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/results"
)

// Policy returns the spec's on_failure as a journal keeps it. It is empty for the default, which holds the run.
//
// A policy is late if it was chosen once failures had been seen: in this run, or in an earlier one under the same lock.
// Whoever chose it may have known which arm it would favour.
func Policy(t *Terms, journal *results.Journal, l *ledger.Ledger) results.Policy {
	now := t.Exceptions().OnFailure
	switch {
	case now == "" || now == "hold":
		return results.Policy{}
	case now == journal.Policy.OnFailure:
		return journal.Policy
	case len(t.Plan.Candidates()) == 0:
		// An incumbent that plays alone is compared with nothing.
		return results.Policy{OnFailure: now}
	}
	failedHere := journal.Failures > 0 && !endedUnder(now, journal, l)
	return results.Policy{OnFailure: now, Late: failedHere || failedUnderOtherPolicy(t, l, journal.ID())}
}

// endedUnder reports whether a journal of the first release, which notes no policy, last ended under this one.
func endedUnder(policy string, journal *results.Journal, l *ledger.Ledger) bool {
	last := l.LastEnd(journal.ID())
	return journal.Policy.OnFailure == "" && last != nil && last.Record.Exceptions.OnFailure == policy
}

// showsFailures also reads a record of the first release, which counts only the cells that are still failed.
func showsFailures(record *results.Record) bool {
	return record.Failures > 0 || record.Cells.Failed > 0
}

// StoredPolicy is the one that a stored run ended under.
// For a run of the first release, only its earlier endings show whether that was late.
func StoredPolicy(journal *results.Journal, l *ledger.Ledger, record *results.Record) results.Policy {
	if record.Counting > 0 || record.Exceptions.OnFailure != "worst" {
		return journal.Policy
	}
	late := slices.ContainsFunc(l.Ends, func(e *ledger.End) bool {
		return e.Journal == journal.ID() && showsFailures(e.Record) && e.Record.Exceptions.OnFailure != "worst"
	})
	return results.Policy{OnFailure: "worst", Late: late && len(journal.Header.Arms) > 1}
}

func failedUnderOtherPolicy(t *Terms, l *ledger.Ledger, journal string) bool {
	return slices.ContainsFunc(l.Ends, func(e *ledger.End) bool {
		failed := showsFailures(e.Record) && e.Record.Exceptions.OnFailure != t.Exceptions().OnFailure
		return failed && (e.Journal == journal || sharesLock(t, l.StartOf(e.Journal)))
	})
}

// sharesLock reports whether a run's failures say something of this one's.
// A standing gate outlasts any number of changes, so there that takes the same arms.
func sharesLock(t *Terms, s *ledger.Start) bool {
	if s == nil || t.Lock == nil || s.Lock != t.Lock.ID {
		return false
	}
	isOurs := func(hash string) bool { return slices.Contains(t.Plan.CandidateHashes(), hash) }
	return !t.Standing() || s.Incumbent == t.Plan.Arms[0].Hash && slices.ContainsFunc(s.Candidates, isOurs)
}
