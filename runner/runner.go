// Package runner is the line: the stages of a run, in order.
//
// Start with [Run]. It stops at the first stage that holds, checks all that can
// be known without a model before the first call, and leaves a record however
// it ends. The same call resumes an unfinished run and repeats a finished one.
package runner

import (
	"context"
	"errors"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cast"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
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
