package catalog

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
)

// An OpenGate is one that has attempts left, or else a run that can be extended.
type OpenGate struct {
	Gate string // from the workshop
	Lock string // the start of its id
	Left int
	// Rehearsed is set if the run was a rehearsal, which spends none of those.
	Rehearsed bool
	// Unsure is set if nothing shows whether the run has any of its cases.
	Unsure bool
}

// Remaining is a sentence on what the gate can still decide.
func (g OpenGate) Remaining() string {
	if g.Left > 0 && g.Rehearsed {
		return g.Gate + " has " + text.Count(g.Left, "real attempt") + " left, since a rehearsal spends none."
	}
	if g.Left > 0 {
		return g.Gate + " has " + text.Count(g.Left, "attempt") + " left."
	}
	return g.Gate + " has a run that can be carried on. Do not pick the cases that you add to it by any result."
}

// openGate goes by the workshop's own ledger, since a rehearsal spends no attempt. A standing gate allows 0.
func (s *Snapshot) openGate(gate, lock string, allowed int) (g OpenGate, isOpen bool) {
	const enough = 12
	spent, _ := s.Ledgers[0].Spent(lock, "")
	return OpenGate{Gate: gate, Lock: text.Prefix(lock, enough), Left: allowed - spent}, allowed > spent
}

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

// OpenGates are those that have attempts left, and that may test a candidate on some of these runs' cases.
func (s *Snapshot) OpenGates(runs ...*Run) (open []OpenGate) {
	for _, r := range runs {
		for _, g := range s.openGatesOf(r) {
			if !slices.Contains(open, g) {
				open = append(open, g)
			}
		}
	}
	return open
}

func (s *Snapshot) openGatesOf(r *Run) (open []OpenGate) {
	add := func(g OpenGate) {
		g.Rehearsed = s.isRehearsal(r.played())
		if !slices.ContainsFunc(open, func(listed OpenGate) bool { return listed.Lock == g.Lock }) {
			open = append(open, g)
		}
	}
	for _, gated := range slices.Concat([]*Run{r}, s.Runs) {
		if gated.Record == nil || gated.Lock() == "" || gated != r && gated.Start == nil {
			continue
		}
		g, isOpen := s.openGate(gated.Record.Gate, gated.Lock(), gated.Record.Attempts)
		mayGoOn := gated.Record.Attempts > 0 && len(conclude.Unsettled(gated.Record)) > 0
		if !isOpen && !mayGoOn || gated != r && !mayShareCases(r, gated) {
			continue
		}
		if mayGoOn || !s.hasFreshAttempts(gated, r) {
			add(g)
		}
	}
	// A lock does not list its cases, so any that are still fresh may be among them.
	if s.mayLeaveRealCasesFresh(r) {
		for _, lock := range s.Workshop.locks.under(s.Workshop.Dir) {
			g, isOpen := s.openGate(lock.path, lock.ID, lock.Attempts)
			g.Unsure = true
			if isOpen {
				add(g)
			}
		}
	}
	return open
}

// hasFreshAttempts reports whether r is a real attempt under the lock of gated, and the next will play other cases.
func (s *Snapshot) hasFreshAttempts(gated, r *Run) bool {
	played := r.played()
	if played.Lock() != gated.Lock() || played.Ledger != s.Ledgers[0] {
		return false
	}
	lock, err := gates.ReadLock(gates.LockPath(filepath.Join(s.Workshop.Dir, filepath.FromSlash(gated.Record.Gate))))
	return err == nil && lock.ID == gated.Lock() && lock.FreshAttempts
}

// warning is nil if the reader has read it for each of the run's open gates.
func (s *Snapshot) warning(r *Run, read []string) *Withheld {
	open := s.OpenGates(r)
	if !slices.ContainsFunc(open, func(g OpenGate) bool { return !slices.Contains(read, g.Lock) }) {
		return nil
	}
	w := &Withheld{Why: "These cases can still test a candidate"}
	var left []string
	for _, g := range open {
		w.Locks = append(w.Locks, g.Lock)
		left = append(left, g.Remaining())
	}
	// Those that are sure come first.
	if open[0].Unsure {
		w.Why = "A gate may have some of these cases"
		left = append(left, "This run did not use its cases up, so they stay fresh for any gate that has them too. "+
			"If none has, you lose nothing.")
	}
	w.Explanation = []string{
		strings.Join(left, " "),
		"A candidate that you write from a gate's cases loses the gate's promise. It may do better on them and on " +
			"no others, and still pass. In simulation 10% of such candidates passed, where the promise is 2.5%.",
		"Only fresh cases restore the promise. To keep it, read failures on development cases, which no gate uses.",
	}
	return w
}
