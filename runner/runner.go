// Package runner is the line: the stages of a run, in order.
//
// Start with [Run]. It stops at the first stage that holds, checks all that can
// be known without a model before the first call, and leaves a record however
// it ends. The same call resumes an unfinished run and repeats a finished one.
package runner

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cast"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Options shape how a run is made. None can loosen a check: exceptions stand
// in the spec, where a reviewer sees them.
type Options struct {
	Out        string // replaces the workshop's runs folder
	Diagnostic bool   // ignore the gate, and decide nothing
	// Relabel has the judge replace every label. That stamps the run, and after
	// a verdict makes it DIAGNOSTIC.
	Relabel bool
	// Carrier, if set, takes the cells to workers on other machines.
	Carrier cell.Carrier

	// These may be nil. None is called concurrently with itself.
	Note      func(string)
	Progress  func(done, total int) // of cells
	Labelling func(done, total int) // of labels
}

// A Result is how a run ended.
type Result struct {
	Record *results.Record
	Dir    string // holds the record and the Arrow files
	// Repeated is set when the verdict was reached earlier and nothing was played.
	Repeated bool
}

// Run takes the spec at path down the line. A hold is a verdict and no error.
// If ctx is cancelled, the Result of the held run comes with the context's error.
func Run(ctx context.Context, path string, opt Options) (*Result, error) {
	spec, err := specs.Load(path)
	if err != nil {
		return nil, err
	}
	return RunSpec(ctx, spec, opt)
}

// RunSpec is [Run] for a spec that has been read, and perhaps given other arms.
func RunSpec(ctx context.Context, spec *specs.Spec, opt Options) (*Result, error) {
	l, err := load(spec, opt)
	if err != nil {
		return nil, err
	}
	defer l.close()
	return l.run(ctx)
}

// A line is one run on its way through the stages.
type line struct {
	*plan.Plan
	opt  Options
	kind string // of its start in the ledger

	diagnostic bool
	dry        bool        // it must write nothing
	gate       *specs.Gate // nil when the run decides nothing
	lock       *gates.Lock
	lockErr    error // why a gate has no lock
	unit       specs.Unit
	inherited  []string    // the stamps of the run that this one rescores
	closes     *specs.Gate // the gate that a diagnostic run passes by

	id, dir string
	ledger  *ledger.Ledger
	journal *results.Journal
	cast    *cast.Cast

	// The stages settle these.
	grid        plan.Grid
	rules       []gates.Rule
	tried       ledger.Inputs
	triedCases  int
	seenCases   int
	nonstandard bool
	opened      bool           // the arms are ready to play
	green       bool           // the setpoints have been seen to be
	purse       *purse         // nil without a budget
	selfJudged  bool           // as a server has shown
	reopened    bool           // its labels changed after a verdict, so it can reach no other
	final       *ledger.End    // the verdict already reached, if any
	board       *board         // set once the checks have passed
	header      results.Header // the journal's, also before the run has started
}

func load(spec *specs.Spec, opt Options) (*line, error) {
	p, err := plan.Of(spec, opt.Out)
	if err != nil {
		return nil, err
	}
	if opt.Relabel && (p.Judge == nil || p.Judge.Human()) {
		return nil, fault.At(text.Path(p.Spec.Path), "has no model that judges, so --relabel has none to ask").Hint("people replace labels with masterwork label RUN --relabel")
	}
	l := newLine(p, opt, ledger.Run)
	l.diagnostic = opt.Diagnostic || p.Spec.Purpose.Kind == "diagnostic"
	if p.Spec.Purpose.Kind == specs.Development {
		l.kind, l.diagnostic = ledger.Develop, true
	}
	gate, err := p.Gate()
	if gate != nil {
		l.unit = gate.Unit
	}
	switch {
	case l.diagnostic:
		l.closes = gate // always open, so even a broken gate does not stop it
	case err != nil:
		return nil, err
	case gate != nil:
		if l.gate = gate; disk.Exists(gates.LockPath(gate.Path)) {
			l.lock, l.lockErr = gates.ReadLock(gates.LockPath(gate.Path))
		}
	}
	return l, l.open()
}

func newLine(p *plan.Plan, opt Options, kind string) *line {
	if opt.Note == nil {
		opt.Note = func(string) {}
	}
	if opt.Progress == nil {
		opt.Progress = func(int, int) {}
	}
	if opt.Labelling == nil {
		opt.Labelling = func(int, int) {}
	}
	for _, note := range p.Notes {
		opt.Note(note)
	}
	return &line{Plan: p, opt: opt, kind: kind, unit: plan.ByCase}
}

// lockID is empty for a run under no lock.
func (l *line) lockID() string {
	if l.lock == nil {
		return ""
	}
	return l.lock.ID
}

func (l *line) open() (err error) {
	if l.id = l.ID(l.lockID()); l.gate != nil && l.lock == nil {
		l.id = l.ID("unfrozen")
	} else if l.kind == ledger.Develop {
		l.id = l.ID(l.kind)
	}
	l.dir = filepath.Join(l.Runs, l.Spec.Name+"-"+l.id)
	// A name is no part of a run, so a renamed spec finds its folder.
	folders, _ := os.ReadDir(l.Runs) // none yet, if it cannot be listed
	for _, f := range folders {
		if strings.HasSuffix(f.Name(), "-"+l.id) && !disk.Exists(l.dir) {
			l.dir = filepath.Join(l.Runs, f.Name())
		}
	}
	// The journal is locked first, so that the ledger read is at least as new.
	if l.journal, err = results.OpenJournal(l.dir); err != nil {
		return err
	}
	if l.ledger, err = ledger.Read(l.Ledger); err != nil {
		return errors.Join(err, l.journal.Close())
	}
	l.journal.Adopt(func(id string) bool { return l.ledger.StartOf(id) != nil })
	l.cast = cast.New(l.Plan, l.ledger, l.opt.Note)
	l.cast.Run, l.cast.Carrier = l.dir, l.opt.Carrier
	l.keepNames()
	return nil
}

// keepNames gives renamed arms the names under which their cells are stored.
func (l *line) keepNames() {
	if l.journal.Header == nil {
		return
	}
	free := map[string]string{} // name -> hash
	for _, stored := range l.journal.Header.Arms[1:] {
		free[stored.Name] = stored.Hash
	}
	var renamed []int
	for i, a := range l.Candidates() {
		if free[a.Name] == a.Hash {
			delete(free, a.Name)
		} else {
			renamed = append(renamed, i)
		}
	}
	for _, i := range renamed {
		a := l.Candidates()[i]
		for _, stored := range l.journal.Header.Arms[1:] {
			if free[stored.Name] == a.Hash {
				l.opt.Note("the arm " + a.Name + " began this run as " + stored.Name + ", and keeps that name in it")
				a.Name = stored.Name
				delete(free, stored.Name)
				break
			}
		}
	}
}

func (l *line) close() {
	l.cast.Close()
	l.rise()
	_ = l.journal.Close() // every line that matters has been written and synced
}

// check runs the stages that need no model.
func (l *line) check(ctx context.Context) error {
	for _, stage := range []func() error{
		l.purpose, l.measurement, l.frozen, l.admitted, l.provenance, l.comparable, l.impartial, l.affordable,
		func() error { return l.setpointsFirst(ctx) }, l.sealed, l.resumed,
	} {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

func (l *line) run(ctx context.Context) (*Result, error) {
	err := l.check(ctx)
	if err == nil && l.final != nil {
		return l.repeat()
	}
	if err == nil {
		err = l.playLooks(ctx)
	}
	l.cast.Close()
	if err != nil && ctx.Err() != nil {
		result, err := l.hold(l.interrupted())
		if err != nil {
			return nil, err
		}
		return result, ctx.Err()
	}
	if h, held := errors.AsType[*verdict.Hold](err); held {
		return l.hold(h)
	} else if err != nil {
		return nil, err
	}
	if l.final = l.standingVerdict(); l.final != nil {
		l.opt.Note("the judge gave no label, so none was replaced")
		return l.repeat()
	}
	return l.decide()
}
