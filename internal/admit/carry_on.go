package admit

import (
	"crypto/rand"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/scene"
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

// findExtensions settles whether the run goes on from its verdict, and by which extensions.
func findExtensions(c *Check, end *ledger.End) {
	t := &c.terms
	t.UnderWay = ledger.UnderWay(c.ledger, c.journal.ID())
	if len(t.UnderWay) == 0 && c.continues && c.journal.Matches(end.Mark) {
		arms := mayContinue(c.ledger, end.Record)
		if len(arms) == 0 {
			c.note(`no candidate was stopped early by futility: "predict" or by the running test, ` +
				"so --continue has nothing to play")
			return
		}
		t.Continued = newExtension(c, end, arms)
		t.UnderWay = []*ledger.Extension{t.Continued}
	}
	if len(t.UnderWay) > 0 {
		t.CarriedFrom = end
	}
}

// extensionIsLost holds a run whose journal was carried on by an entry that the ledger no longer has.
func extensionIsLost(c *Check) error {
	if c.terms.Lock == nil || !c.inLedger() {
		// A ledger that has lost the whole run, as a standing gate's may, takes it anew.
		return nil
	}
	known := ledger.ExtensionsOf(c.ledger, c.journal.ID())
	for _, look := range c.journal.Looks {
		isEntry := func(x *ledger.Extension) bool { return x.ID == look.Extension.ID }
		if look.Extension != nil && !slices.ContainsFunc(known, isEntry) {
			return hold.Because(verdict.HeldAtGate, "this run was continued, but %s has no entry that records it",
				text.Path(c.ledger.Dir)).
				Next("restore the run's later entries there, perhaps from a stash or another branch; or " +
					WaysNow(&c.terms).newGate())
		}
	}
	return nil
}

// UnseenChanges warns of the arms that could be edited between a verdict and its extension, with nothing to show it.
// It is empty if there are none.
func UnseenChanges(t *Terms) string {
	names := unversioned(t.Plan)
	if len(names) == 0 {
		return ""
	}
	return "a run can continue only with the same arms, and masterwork cannot see a change to an unlisted file of " +
		text.List(names, 3) + ". If you changed a program, give its arm a version. That makes the arm a new candidate"
}

// WayToMoreUnits says where units come from once the reserve is used up.
func WayToMoreUnits(w Ways) string {
	t := w.Terms
	if t.Plan.Recorded() != nil || !slices.ContainsFunc(t.Plan.Scenes, (*scene.Scene).HasCases) {
		// No case can be added to these, and seeds cannot be.
		return "test it again, with a larger reserve: " + w.newGate()
	}
	return "add fresh cases (do not pick them by any result), and continue within the same attempt: " +
		Command(t, "extend")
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
		unresolved := slices.Contains(conclude.Unsettled(record), stop.Arm)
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

// HasRunToContinue holds --continue where it would start a run, and so spend an attempt.
func HasRunToContinue(c *Check) error {
	if !c.continues || c.inLedger() {
		return nil
	}
	return hold.Because(verdict.HeldAtGate, "there is no run of these arms and scenes for --continue to resume").
		Next("restore the arms and the run's folder as they were; or, for a new run, leave out --continue")
}

// CanCarryOn is false where the same command would play a new run, as a standing gate does with unversioned arms.
func CanCarryOn(t *Terms) bool { return !MayReplay(t) || len(unversioned(t.Plan)) == 0 }

// Command is a command on the run's spec, with the flag that it needs to find the run's folder.
func Command(t *Terms, name string, flags ...string) string {
	p := t.Plan
	args := append([]string{name, text.Path(p.Spec.Path)}, flags...)
	if p.Runs != filepath.Join(p.Workshop, workshop.Runs) {
		args = append(args, "--runs-dir", text.Path(p.Runs))
	}
	return text.Command(args...)
}
