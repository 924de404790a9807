package admit

import (
	"slices"

	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/results"
)

// Policy returns the spec's on_failure as a journal keeps it. It is empty for the default, which holds the run.
// failures says whether a cell of this journal has failed.
//
// A policy is late if it was chosen once failures had been seen: in this run, or in an earlier one under the same lock.
// Whoever chose it may have known which arm it would favour.
func Policy(t *Terms, journal *results.Journal, l *ledger.Ledger, failures bool) results.Policy {
	now := t.Exceptions().OnFailure
	switch now {
	case "", "hold":
		return results.Policy{}
	case journal.Policy.OnFailure:
		return journal.Policy
	}
	// The first release kept the policy only in a run's endings.
	last := l.LastEnd(journal.ID())
	unchanged := journal.Policy.OnFailure == "" && last != nil && last.Record.Exceptions.OnFailure == now
	late := failures && !unchanged || failedUnderOtherPolicy(t, l, journal.ID())
	// An incumbent that plays alone is compared with nothing.
	return results.Policy{OnFailure: now, Late: late && len(t.Plan.Candidates()) > 0}
}

// StoredPolicy is the one that a stored run ended under.
// For a run of the first release, only its earlier endings show whether that was late.
func StoredPolicy(journal *results.Journal, l *ledger.Ledger, record *results.Record) results.Policy {
	if record.Counting > 0 || record.Exceptions.OnFailure != "worst" {
		return journal.Policy
	}
	late := slices.ContainsFunc(l.Ends, func(e *ledger.End) bool {
		return e.Journal == journal.ID() && e.Record.Cells.Failed > 0 && e.Record.Exceptions.OnFailure != "worst"
	})
	return results.Policy{OnFailure: "worst", Late: late && len(journal.Header.Arms) > 1}
}

func failedUnderOtherPolicy(t *Terms, l *ledger.Ledger, journal string) bool {
	return slices.ContainsFunc(l.Ends, func(e *ledger.End) bool {
		failed := e.Record.Cells.Failed > 0 && e.Record.Exceptions.OnFailure != t.Exceptions().OnFailure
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
