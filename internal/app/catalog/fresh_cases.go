package catalog

import (
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/store"
)

// keptForGate withholds a run that played a gate's cases outside that gate, and left them fresh for it.
// No stamp would tell of a candidate that was written from them.
func (s *Snapshot) keptForGate(r *Run) *Withheld {
	for _, played := range originOf(r).runs {
		if w := s.playedAheadOfGate(played, r); w != nil {
			return w
		}
	}
	return nil
}

// playedAheadOfGate is [Snapshot.keptForGate] for one of the runs whose plays r has.
func (s *Snapshot) playedAheadOfGate(played, r *Run) *Withheld {
	const instead = "To read an arm's replies, run it on development cases, which no gate uses."
	if played.Kind == ledger.Pilot {
		return &Withheld{Why: "A pilot's cases belong to its gate", Explanation: []string{
			"A pilot plays the cases that a gate keeps for testing candidates, so they are not shown.", instead,
		}}
	}
	if !s.leavesCasesFresh(played) {
		return nil
	}
	for _, lock := range s.Workshop.locks.under(s.Workshop.Dir) {
		_, isOpen := s.openGate(lock.path, lock.ID, lock.Attempts)
		// The folder of the run that played may be gone, and that of a rescored one names its cases too.
		if isOpen && (hasCasesOf(played, lock.Lock) || r != played && hasCasesOf(r, lock.Lock)) {
			return &Withheld{Why: "Its cases belong to a gate", Explanation: []string{
				lock.path + " has attempts left, and keeps these cases for testing candidates. " +
					"This run did not use them up, so they are not shown.", instead,
			}}
		}
	}
	return nil
}

// leavesCasesFresh is true of a run without a gate that the workshop's ledger does not count against a later one:
// the incumbent played alone, every arm was simulated, or the ledger lacks the run, as on another branch.
func (s *Snapshot) leavesCasesFresh(r *Run) bool {
	if r.Lock() != "" || r.playedNoCell() {
		return false
	}
	return r.Start == nil || s.isRehearsal(r) || len(r.Start.Candidates) == 0 && r.Kind != ledger.Develop
}

func (s *Snapshot) isRehearsal(r *Run) bool { return r.Ledger != nil && r.Ledger != s.Ledgers[0] }

// mayLeaveRealCasesFresh reports whether some of a run's plays may be real ones that left their cases fresh.
func (s *Snapshot) mayLeaveRealCasesFresh(r *Run) bool {
	o := originOf(r)
	return o.unknown || slices.ContainsFunc(o.runs, func(played *Run) bool {
		return s.leavesCasesFresh(played) && !s.isRehearsal(played)
	})
}

// hasCasesOf reports whether a run has the same scenes as a lock, or the same cases in some scene.
func hasCasesOf(r *Run, lock *gates.Lock) bool {
	if lock.Standard.ScenesHash() == r.Hash("scenes") {
		return true
	}
	if r.Dir == "" {
		return false
	}
	outline := store.ReadHeader(r.Dir).Outline
	if outline == nil {
		return false
	}
	for _, parts := range lock.Standard.Scenes {
		if slices.Contains(outline.Cases, parts["cases"]) {
			return true
		}
	}
	return false
}
