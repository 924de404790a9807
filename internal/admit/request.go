package admit

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A Request is what a command asks for, before anything is checked.
type Request struct {
	terms Terms
	// lockErr is why a gate's lock could not be read. It is reported when the lock's turn comes.
	lockErr error
	relabel bool
	// continues is set by --continue.
	continues bool
	// stored is set when the cells were played earlier, and are only read again.
	stored bool
	// replay counts the earlier runs of the same arms that [Request.Locate] passed over.
	replay int
}

func newRequest(p *plan.Plan, kind string) Request {
	t := Terms{Plan: p, Kind: kind, Unit: plan.ByCase}
	// A search's development scenes need not have the spec's columns.
	if kind == ledger.Run && p.Spec.Purpose.Kind != specs.Development {
		t.By = p.Spec.By
	}
	return Request{terms: t}
}

// Flags are how a run is asked for, beyond its spec.
type Flags struct {
	Diagnostic bool // the gate is passed by
	Relabel    bool // the judge replaces every label
	Continue   bool // a candidate that stopped early plays on
	Fresh      bool // a new run is played, and no stored play is used
}

// ToRun reads a plan's gate and lock.
func ToRun(p *plan.Plan, flags Flags) (Request, error) {
	if flags.Relabel && (p.Judge == nil || p.Judge.Human()) {
		return Request{}, fault.At(text.Path(p.Spec.Path), "has no model as judge, so --relabel has no model to ask").
			Hint("people replace labels with masterwork label RUN --relabel")
	}
	r := newRequest(p, ledger.Run)
	r.relabel = flags.Relabel
	r.continues = flags.Continue
	t := &r.terms
	t.Diagnostic = flags.Diagnostic || p.Spec.Purpose.Kind == "diagnostic"
	if p.Spec.Purpose.Kind == specs.Development {
		t.Kind = ledger.Develop
		t.Diagnostic = true
	}
	gate, err := p.Gate()
	if gate != nil {
		t.Unit = gate.Unit
	}
	decides := gate != nil && !t.Diagnostic
	if decides && flags.Fresh {
		return r, fault.At(text.Path(gate.Path), "refuses --fresh, "+
			"since an arm could then be played again and again until it passed").
			Hint("leave out --fresh. Under a gate, only the gate's reuse setting decides what is played again")
	}
	// A search finds its rounds again by their ids, so with reuse: false it only reuses nothing.
	t.Fresh = !decides && t.Kind == ledger.Run && (flags.Fresh || p.Spec.Fresh)
	if t.Diagnostic {
		// A diagnostic run is always open, so even a broken gate does not stop it.
		t.IgnoredGate = gate
		return r, nil
	}
	if err != nil || gate == nil {
		return r, err
	}
	t.Gate = gate
	if path := gates.LockPath(gate.Path); disk.Exists(path) {
		t.Lock, r.lockErr = gates.ReadLock(path)
	}
	if t.Lock != nil {
		plan.SetAsideAdded(p, t.Lock)
	}
	return r, nil
}

// ToPilot asks to play the plan of a pilot.
func ToPilot(p *plan.Plan) Request {
	r := newRequest(p, ledger.Pilot)
	r.terms.Diagnostic = true
	return r
}

// ToTry asks to play the first cases of each scene. With fresh, it uses no stored play.
func ToTry(p *plan.Plan, fresh bool) (Request, error) {
	if a := p.Recorded(); a != nil {
		return Request{}, fault.At(a.Spec.Place, "is recorded, so --try cannot play it").
			Hint("check the spec with --dry-run, or look at results with masterwork compare")
	}
	r := newRequest(p, ledger.Try)
	r.terms.Grid = p.TryGrid()
	r.terms.Fresh = fresh
	return r, nil
}

// ofStored starts the request for a run that was played earlier. p is from [plan.LoadStored].
func ofStored(p *plan.Plan, record *results.Record) Request {
	r := newRequest(p, ledger.Run)
	r.stored = true
	r.terms.Unit = cmp.Or(record.Unit, plan.ByCase)
	r.terms.Inherited = stamp.Lasting(record.Stamps)
	return r
}

// ToVerify asks to reach an ending again. gate and lock are those that it was
// reached under, or nil for a run that decided nothing.
func ToVerify(p *plan.Plan, end *ledger.End, gate *specs.Gate, lock *gates.Lock) Request {
	if p.Judge != nil && lock != nil {
		// A lock names no judge when the spec named none, and so an arm's own model judged.
		judge, judged := *p.Judge, *p
		judge.Own = lock.Standard.Judge == ""
		judged.Judge = &judge
		p = &judged
	}
	r := ofStored(p, end.Record)
	r.terms.Final = end
	r.terms.Diagnostic = slices.Contains(end.Record.Stamps, stamp.Diagnostic)
	r.terms.Gate = gate
	r.terms.Lock = lock
	r.terms.By = describedBy(end.Record)
	return r
}

// ToRescore asks to score a stored run's plays with the plan's axes, which decides nothing.
func ToRescore(p *plan.Plan, record *results.Record, relabel bool) Request {
	r := ofStored(p, record)
	r.relabel = relabel
	r.terms.Diagnostic = true
	r.terms.Inherited = stamp.Add(r.terms.Inherited, stamp.Rescored)
	return r
}

// ToReconsider asks to end a run anew whose labels were replaced after its verdict.
func ToReconsider(p *plan.Plan, record *results.Record) Request {
	r := ofStored(p, record)
	r.terms.Diagnostic = true
	r.terms.Reopened = true
	r.terms.By = describedBy(record)
	return r
}

// Plan is the one that was asked for.
func (r Request) Plan() *plan.Plan { return r.terms.Plan }

// RunID is alike for every request to play the same arms on the same scenes under the same lock,
// unless they are played anew.
func (r Request) RunID() string {
	if r.replay == 0 {
		return firstID(&r.terms)
	}
	return seal.Hash(firstID(&r.terms), strconv.Itoa(r.replay))[:12]
}

func firstID(t *Terms) string {
	switch {
	case t.Gate != nil && t.Lock == nil:
		return t.Plan.ID("unfrozen")
	case t.Fresh:
		return t.Plan.ID("fresh")
	case t.Kind == ledger.Develop:
		return t.Plan.ID(t.Kind)
	}
	return t.Plan.ID(t.LockID())
}
