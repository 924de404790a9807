package catalog

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/conclude"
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
	return g.Gate + " has a run that can be continued. Do not pick the cases that you add to it by any result."
}

// openGate goes by the workshop's own ledger, since a rehearsal spends no attempt. A standing gate allows 0.
func (s *Snapshot) openGate(gate, lock string, allowed int) (g OpenGate, isOpen bool) {
	const enough = 12
	spent, _ := s.Ledgers[0].Spent(lock, "")
	return OpenGate{Gate: gate, Lock: text.Prefix(lock, enough), Left: allowed - spent}, allowed > spent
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
			"If no gate has them, you lose nothing.")
	}
	w.Explanation = []string{
		strings.Join(left, " "),
		"A candidate that you write from a gate's cases may do better on only those cases, and still pass. " +
			"A gate promises to pass at most 2.5% of candidates that are no better. " +
			"In simulation 10% of such candidates passed.",
		"Only fresh cases restore the promise. To keep it, read failures on development cases, which no gate uses.",
	}
	return w
}
