package serve

import (
	"errors"
	"path/filepath"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// admitArm returns a plan's one arm, with its seal checked. If it must have
// been accepted, it also returns the record that accepted it.
func admitArm(p *plan.Plan, spec string, mustBeAccepted bool) (*arm.Arm, *results.Record, error) {
	l, err := ledger.Read(p.Ledger)
	if err != nil {
		return nil, nil, err
	}
	if due := admit.Due(p); len(due) > 0 {
		return nil, nil, hold.Because(verdict.HeldAtSeal, "%s does not exist", text.Path(due[0].Path)).
			Next("restore it, or make it: " + text.Command("ceremony", spec))
	}
	sealed, _, err := admit.Sealed(p, l)
	if err != nil || !mustBeAccepted {
		return sealed.Arms[0], nil, err
	}
	accepted, err := acceptance(l, sealed, spec)
	return sealed.Arms[0], accepted, err
}

// acceptance goes by the arm's hash, so any change to what was measured loses it.
func acceptance(l *ledger.Ledger, p *plan.Plan, spec string) (*results.Record, error) {
	const restore = "restore a version that was accepted; or "
	a := p.Arms[0]
	judgements := l.Judgements(a.Hash)
	if a.HasUnlisted() {
		// One hash can stand for another program at each commit.
		judgements = ledger.JudgementsAt(l, a.Hash, a.Pinned())
	}
	record, err := store.Accepted(l, judgements)
	switch {
	case errors.Is(err, store.ErrNeverDecided):
		return nil, hold.Because(verdict.HeldAtGate,
			"the ledger shows no acceptance of the arm %s as it now is", a.Name).
			Next(restore + "put this one through a gate: " + firstTest(l, p, spec) +
				"\nonly a candidate that played can be accepted; " +
				"serve an incumbent, or an arm that passed unchanged, without --require")
	case errors.Is(err, store.ErrRejected):
		return nil, hold.Because(verdict.HeldAtGate, "the arm %s was REJECTED in %s, and no run has accepted it",
			a.Name, record.Run).
			Next(restore + "change the arm, then " + store.TestAgain(l, record))
	case errors.Is(err, store.ErrSimulated):
		return nil, hold.Because(verdict.HeldAtGate, "the arm %s was accepted only in %s, which was simulated",
			a.Name, record.Run).
			Next(store.TestForReal(l, record, p.Workshop))
	case a.Unversioned() && stamp.Has(record.Stamps, stamp.Standing):
		// This comes before a hold on that acceptance, as lifting the hold would not get the arm served.
		// Under any other gate a version would cost an attempt, so there the arm is served with a note.
		return nil, hold.Because(verdict.HeldAtGate, "the arm %s has no version, "+
			"so nothing shows that it is still the program which a standing gate accepted in %s", a.Name, record.Run).
			Next(`give the arm a version: "...", and change that whenever its program changes; then ` +
				text.Command("run", spec))
	case err == nil:
		return record, admit.SamePrices(record, p, filepath.Join(p.Workshop, record.Dir), func(string) {})
	}
	return record, err
}

// firstTest says how to put an arm through the spec's gate, which may have no lock yet, or no attempt left.
func firstTest(l *ledger.Ledger, p *plan.Plan, spec string) string {
	run := text.Command("run", spec)
	gate := p.Spec.Gate.Path
	if gate == "" {
		return "name one in the spec, then " + hold.Freeze(spec, false) + ", then " + run
	}
	lock, err := gates.ReadLock(gates.LockPath(gate))
	if err != nil {
		return hold.Freeze(spec, false) + ", then " + run
	}
	if spent, _ := l.Spent(lock.ID, ""); lock.Standing() || spent < lock.Attempts {
		return run
	}
	return hold.NewGate{Spec: spec, Pilot: lock.Pilot != ""}.Way() + ", then " + run
}

// servedAs gives the names under which an arm's server answered in a run.
func servedAs(r *results.Record, hash string) []string {
	for name, served := range r.Served {
		if r.Hashes["arms."+name] == hash {
			return served
		}
	}
	return nil
}
