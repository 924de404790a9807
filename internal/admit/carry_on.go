package admit

import (
	"crypto/rand"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A verdict stays as it was reached. Only a futile stop or a running test can be carried on, by an
// extension: an entry in the ledger, which the run then copies into its journal.

// LooksOf returns a journal's looks, and after them the extensions that it has yet to be given.
func LooksOf(t *Terms, journal *results.Journal) []results.Look {
	looks := slices.Clip(journal.Looks)
	for _, x := range t.UnderWay {
		isKept := func(look results.Look) bool { return look.Extension != nil && look.Extension.ID == x.ID }
		if !slices.ContainsFunc(looks, isKept) {
			looks = append(looks, x.Look())
		}
	}
	return looks
}

// isCarriedOn reports whether the run goes on from its verdict, and settles the extensions by which it does.
func isCarriedOn(c *Check, end *ledger.End) bool {
	t := &c.terms
	t.UnderWay = ledger.UnderWay(c.ledger, c.journal.ID())
	if len(t.UnderWay) > 0 || !c.resume || !c.journal.Matches(end.Mark) {
		return len(t.UnderWay) > 0
	}
	arms := mayContinue(c.ledger, end.Record)
	if len(arms) == 0 {
		c.note(`no candidate was stopped early by futility: "predict" or by the running test, ` +
			"so --continue has nothing to play")
		return false
	}
	t.Continued = newExtension(c, end, arms)
	t.UnderWay = []*ledger.Extension{t.Continued}
	return true
}

func newExtension(c *Check, end *ledger.End, arms []string) *ledger.Extension {
	return &ledger.Extension{
		ID:      rand.Text(),
		Run:     c.terms.Name(),
		Journal: end.Journal,
		Lock:    c.terms.Lock.ID,
		After:   end.Mark,
		Arms:    arms,
	}
}

// mayContinue names the candidates that can play on with the units that the run already has.
func mayContinue(l *ledger.Ledger, record *results.Record) (arms []string) {
	for _, stop := range record.Stops {
		unresolved := armVerdict(record, stop.Arm) == verdict.Unresolved
		// More attempts may have been counted between a running test's stop and its verdict.
		stoppedShort := stop.Futile || record.Running && stop.Units < stop.Planned
		if unresolved && stoppedShort || isNotUpheld(l, record, stop.Arm) {
			arms = append(arms, stop.Arm)
		}
	}
	return arms
}

// isNotUpheld reports whether a running test's acceptance fell to a recount. It may play on to the stricter level.
func isNotUpheld(l *ledger.Ledger, record *results.Record, arm string) bool {
	return record.Running && store.Upheld(l, record, arm) != nil
}

func armVerdict(record *results.Record, arm string) verdict.Verdict {
	for _, row := range record.Rules {
		if row.Arm == arm {
			return row.ArmVerdict
		}
	}
	return ""
}

// HasRunToContinue holds --continue where it would start a run, and so spend an attempt.
func HasRunToContinue(c *Check) error {
	if !c.resume || c.inLedger() {
		return nil
	}
	return hold.Because(verdict.HeldAtGate, "there is no run of these arms and scenes for --continue to carry on").
		Next("restore the arms and the run's folder as they were; or, for a new run, leave out --continue")
}

// CanCarryOn is false where the same command would play a new run, as a standing gate does with unversioned arms.
func CanCarryOn(t *Terms) bool { return !MayReplay(t) || len(unversioned(t.Plan)) == 0 }

// Command is a command on the run's spec, with the flag that it needs to find the run's folder.
func Command(t *Terms, name string, flags ...string) string {
	p := t.Plan
	args := append([]string{name, text.Path(p.Spec.Path)}, flags...)
	if p.Runs != filepath.Join(p.Workshop, workshop.Runs) {
		args = append(args, "--out", text.Path(p.Runs))
	}
	return text.Command(args...)
}
