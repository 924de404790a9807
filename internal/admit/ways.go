package admit

import (
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
)

const (
	runAgain = "run the same command again"
	// toKeepCases follows the way to a new gate.
	toKeepCases = "\nto keep the cases, a person may accept the stamp cases_seen, " +
		`with their reason in the spec as allow_seen: "..."`
)

// Ways words what must follow a change that a hold asks for. That depends on the gate, and on what it has spent.
type Ways struct {
	Terms *Terms
	// Spent counts the attempts under the lock, with this run's own.
	Spent int
}

// WaysNow reads the ledger anew, since this very command may have spent attempts.
func WaysNow(t *Terms) Ways {
	l, err := ledger.Read(t.Plan.Ledger)
	if err != nil {
		// The way that assumes the worst works in any case.
		return Ways{t, math.MaxInt32}
	}
	spent, _ := l.Spent(t.LockID(), "")
	return Ways{t, spent}
}

// OutOfAttempts reports whether the gate has too few left to play the candidates in a new run.
func (w Ways) OutOfAttempts() bool {
	t := w.Terms
	return t.SpendsAttempts() && t.Lock.Attempts-w.Spent < len(t.Plan.Candidates())
}

// AfterArmChange ends a next step that changes an arm.
func (w Ways) AfterArmChange() string { return w.toBeSeen() + w.toNewRun() }

// toNewRun ends a next step that gives an arm a new identity.
func (w Ways) toNewRun() string {
	t := w.Terms
	switch {
	case !t.SpendsAttempts() || w.Spent == 0:
		return "Then " + runAgain
	case InTurn(t) && w.Spent < t.Lock.Attempts:
		return "Take the candidates that come earlier in the list out of the spec, then " + runAgain +
			". That is a new run, and " + t.AttemptsLeft(w.Spent)
	case w.OutOfAttempts():
		return "That is a new run, and " + t.AttemptsLeft(w.Spent) + ". So " + w.newGate()
	}
	return "Then " + runAgain + ". That is a new run, in which each candidate spends another attempt; " +
		t.AttemptsLeft(w.Spent)
}

// toBeSeen says how a change to an opaque arm makes a new run, where it would not by itself.
func (w Ways) toBeSeen() string {
	t := w.Terms
	playsAnew := t.Standing() && len(unversioned(t.Plan)) > 0
	needsNewGate := w.Spent > 0 && w.OutOfAttempts()
	if playsAnew || needsNewGate || !slices.ContainsFunc(t.Plan.Arms, (*arm.Arm).HasUnlisted) {
		return ""
	}
	return `If the change is to a file that is not listed, or moves a ref, give that arm a new version: "..." ` +
		"(or, if it has no ref, list the file in files). "
}

// AfterTestChange ends a next step that changes a scene, the judge or the gate.
func (w Ways) AfterTestChange() string {
	t := w.Terms
	switch {
	case t.Lock == nil:
		return "Then " + runAgain
	case t.Standing():
		return "If that changes a check, a world, the cases or the judge, a person records why: " +
			hold.Amend(t.Plan.Spec.Path) + ", and " + runAgain +
			"\na range or a rule cannot be amended, so " + w.newGate()
	case w.Spent == 0:
		return "Then " + hold.Freeze(t.Plan.Spec.Path, w.hasPilot()) + ", and " + runAgain + ". No attempt is spent"
	}
	return "A run has started under the lock, so " + w.newGate() + toKeepCases
}

func (w Ways) newGate() string {
	gate := hold.NewGate{Spec: w.Terms.Plan.Spec.Path, Standing: w.Terms.Standing(), Pilot: w.hasPilot()}
	return gate.Way() + ", and " + runAgain
}

func (w Ways) hasPilot() bool { return w.Terms.Gate.Pilot.Path != "" }

// RelabelStep says how to have every label of the run replaced.
func RelabelStep(t *Terms) string {
	p := t.Plan
	if p.Judge.Human() {
		return text.Command("label", text.Path(t.Dir), "--relabel")
	}
	if t.Kind != ledger.Run {
		// band and improve have no --relabel. Their runs decide nothing, so they may be played anew.
		return "delete " + text.Path(t.Dir) + " and " + runAgain + ", which plays its cells again"
	}
	// Without the flags that it began with, the command would make another run.
	flags := []string{"--relabel"}
	if t.IgnoredGate != nil {
		flags = append(flags, "--diagnostic")
	}
	if t.Fresh && !p.Spec.Fresh {
		flags = append(flags, "--fresh")
	}
	return Command(t, "run", flags...)
}
