package distill

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

const onDevelopmentCases = "run the incumbent on development cases, which no gate uses, and distill that run"

// mayBeRead holds a run whose cases the viewer would not show, or that a gate with attempts left is known to have.
// Where a gate only may have some, it warns: the ledger will hold that gate if it does.
func mayBeRead(run *store.Run, note func(string)) error {
	shop, err := catalog.Open(run.Workshop, filepath.Dir(run.Dir))
	if err != nil {
		return err
	}
	now, err := shop.Now()
	if err != nil {
		return err
	}
	listed := now.Find(filepath.Base(run.Dir))
	if listed == nil {
		return fault.At(text.Path(run.Dir), "is not among its workshop's runs").Hint("give the run's own folder")
	}
	var unsure []string
	for _, g := range now.OpenGates(listed) {
		if g.Unsure {
			unsure = append(unsure, g.Lock)
		}
	}
	if w := now.Withheld(listed, unsure); w != nil {
		return withheld(listed, w)
	}
	if listed.Record == nil {
		return fault.At(text.Path(run.Dir), "has not ended").Hint("give the command that began it again")
	}
	if len(unsure) > 0 {
		note("any gate with attempts left will be held if distill shows one of its cases. " +
			"Only the gate of --spec is protected")
	}
	return nil
}

func withheld(r *catalog.Run, w *catalog.Withheld) error {
	next := onDevelopmentCases
	if unfinished := cmp.Or(w.Waiting, r); unfinished.Open() {
		next = "finish " + unfinished.Name + ", and run the same command again; or " + next
	}
	return hold.Because(verdict.HeldAtGate, "the cases of %s are withheld: %s\n%s",
		r.Name, strings.ToLower(w.Why), w.Explanation[0]).Next(next)
}

// outsideGate leaves out the failures whose cases the spec's own gate still needs.
func outsideGate[T any](spec *specs.Spec, from string, failed []T, kept func(T) bool, note func(string)) ([]T, error) {
	failures := len(failed)
	failed = slices.DeleteFunc(failed, kept)
	switch gate := text.Path(spec.Gate.Path); {
	case failures > 0 && len(failed) == 0:
		return nil, hold.Because(verdict.HeldAtGate,
			"every failure of %s is on a case that %s keeps for testing candidates", from, gate).
			Next(onDevelopmentCases)
	case len(failed) < failures:
		note(gate + " keeps " + text.Count(failures-len(failed), "failed case") + ", which no role is shown")
	}
	return failed, nil
}

// keptByGate has the prints that would hold the spec's gate, if that is frozen and has attempts left.
func keptByGate(spec *specs.Spec) (ledger.Inputs, error) {
	if spec.Gate.Path == "" || !disk.Exists(gates.LockPath(spec.Gate.Path)) {
		return nil, nil
	}
	lock, err := gates.ReadLock(gates.LockPath(spec.Gate.Path))
	if err != nil || lock.Attempts == 0 {
		return nil, err
	}
	alone := *spec
	alone.Arms = spec.Arms[:1]
	p, err := plan.Of(&alone, "")
	if err != nil {
		return nil, err
	}
	defer p.Release()
	l, err := ledger.Read(p.Ledger)
	if err != nil {
		return nil, err
	}
	if spent, _ := l.Spent(lock.ID, ""); spent >= lock.Attempts {
		return nil, nil
	}
	gate, err := p.Gate()
	if err != nil {
		return nil, err
	}
	grid, err := p.Grid(gate.Unit, "")
	var prints []uint64
	for _, task := range grid {
		prints = append(prints, plan.SoughtPrints(task, gate.Unit)...)
	}
	return ledger.Inputs{}.Union(prints), err
}
