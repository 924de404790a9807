// Package admit decides whether a run may go ahead, and on what terms.
//
// It reads the plan, the lock, the ledger and the journal, and gives [Terms] or
// a [verdict.Hold]. It calls no model and writes nothing. Each check is a method
// of [Check]; their order stands in package runner.
package admit

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/reuse"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Terms are all that is settled before a cell is played. They are never written
// to: what is learnt later, as by a ceremony, makes new ones.
type Terms struct {
	// Plan's arms have the names that the journal knows, and their pieces' texts.
	Plan *plan.Plan
	// Kind is that of the run's start in the ledger, such as [ledger.Pilot].
	Kind string
	Dir  string

	// Gate is nil when the run decides nothing. Lock is nil too while the gate is not frozen.
	Gate *specs.Gate
	Lock *gates.Lock
	// Rules are the lock's, fitted to the grid.
	Rules []gates.Rule
	// SliceTests come from the gate's slices. By are the columns by which the run is only described.
	SliceTests []SliceTest
	By         []specs.Column
	// Diagnostic is set when the run passes its gate by. IgnoredGate is that gate, if there is one.
	Diagnostic  bool
	IgnoredGate *specs.Gate

	Unit  specs.Unit
	Grid  plan.Grid
	Units Units
	// Tried are the inputs that --try has shown, which the grid leaves out.
	Tried       ledger.Inputs
	TriedCases  int
	SeenCases   int
	Nonstandard bool

	// Reuse says which stored plays the run may use. Store is what the ledger keeps of that: see [ledger.Start].
	Reuse reuse.Terms
	Store string
	// Fresh is set when the command asks for a new run, which reuses nothing.
	Fresh bool

	// Pieces are those whose seals were checked, by the name of their arm.
	Pieces map[string]seal.Piece
	// Origins say, by arm, where recorded results come from. Any other arm's is nil.
	Origins        []*results.Origin
	JudgeQualified bool
	// Inherited are the stamps of the stored run that is being scored again.
	Inherited []string

	// Final is the verdict that the run has already reached, or nil.
	Final *ledger.End
	// CarriedFrom is the verdict that the run goes on from, or nil, and UnderWay are the extensions by which it does.
	// Continued is the one among them that --continue asks for, which the ledger does not have yet.
	CarriedFrom *ledger.End
	UnderWay    []*ledger.Extension
	Continued   *ledger.Extension
	// Reopened is set when labels changed after a verdict, so that the run can reach no other.
	// FirstVerdict is then what it had ended as.
	Reopened     bool
	FirstVerdict verdict.Verdict
}

// Name is the run's, such as "trial-1f0c9a52b7de".
func (t *Terms) Name() string { return filepath.Base(t.Dir) }

// Exceptions are the spec's.
func (t *Terms) Exceptions() specs.Exceptions { return t.Plan.Spec.Exceptions }

// LockID is empty for a run under no lock.
func (t *Terms) LockID() string {
	if t.Lock == nil {
		return ""
	}
	return t.Lock.ID
}

// Looks is 1 for a run that is tested only at its end.
func (t *Terms) Looks() int {
	if t.Lock == nil {
		return 1
	}
	return max(t.Lock.Looks, 1)
}

// Standing reports whether the run is under a standing gate.
func (t *Terms) Standing() bool { return t.Gate != nil && t.Gate.Standing }

// SpendsAttempts reports whether the run's candidates count against the gate's attempts.
func (t *Terms) SpendsAttempts() bool { return t.Lock != nil && !t.Standing() }

// AttemptsLeft says how many the gate has left once so many are spent.
func (t *Terms) AttemptsLeft(spent int) string {
	left := max(0, t.Lock.Attempts-spent)
	return fmt.Sprintf("the gate has %d of %s left", left, text.Count(t.Lock.Attempts, "attempt"))
}

// UngatedVerdict is how the run ends if it decides nothing.
func (t *Terms) UngatedVerdict() verdict.Verdict {
	if t.Diagnostic {
		return verdict.Diagnostic
	}
	return verdict.Complete
}

// Unchanged reports whether a candidate under a standing gate is the incumbent in all but name.
// An opaque arm may depend on things that nobody listed, so it never is.
func Unchanged(t *Terms, arm int) bool {
	a := t.Plan.Arms[arm]
	return t.Standing() && arm > 0 && !a.Traits().Opaque && a.Hash == t.Plan.Arms[0].Hash
}

// AllUnchanged reports whether no candidate differs from the incumbent, under a standing gate.
func AllUnchanged(t *Terms) bool {
	for arm := 1; arm < len(t.Plan.Arms); arm++ {
		if !Unchanged(t, arm) {
			return false
		}
	}
	return t.Standing()
}

// PassesUnplayed reports whether a rule is true of a candidate because it is the incumbent.
func (t *Terms) PassesUnplayed(arm int, r gates.Rule) bool {
	return Unchanged(t, arm) && r.Measure != nil && r.Measure.Test == verdict.HoldsWithin
}

// idle says, by arm, which need not play.
func (t *Terms) idle() []bool {
	idle := make([]bool, len(t.Plan.Arms))
	for arm := 1; arm < len(idle); arm++ {
		// A signature needs a run in the ledger to sign, so under such a rule the candidate plays.
		needsPlay := func(r gates.Rule) bool { return r.Question != "" || !t.PassesUnplayed(arm, r) }
		idle[arm] = Unchanged(t, arm) && !slices.ContainsFunc(t.Rules, needsPlay)
	}
	// A floor on a pairwise axis is tested, and there is no pair without the incumbent.
	needsPairs := func(r gates.Rule) bool {
		return r.Measure != nil && r.Measure.Axis.Pairwise && r.Measure.Test != verdict.HoldsWithin
	}
	idle[0] = AllUnchanged(t) && !slices.ContainsFunc(t.Rules, needsPairs)
	return idle
}
