// Package runner takes a spec through the stages of a run, to a verdict.
//
// Start with [Run]. It stops at the first stage that holds, checks all that can
// be known without a model before the first call, and leaves a record however
// it ends. The same call resumes an unfinished run and repeats a finished one,
// but under a standing gate a program that has no version is played anew.
package runner

import (
	"context"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/reuse"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// Options shape how a run is made. None can loosen a check: exceptions stand
// in the spec, where a reviewer sees them.
type Options struct {
	Out        string // replaces the workshop's runs folder
	Diagnostic bool   // ignore the gate, and decide nothing
	// Relabel has the judge replace every label. That stamps the run, and after
	// a verdict makes it DIAGNOSTIC.
	Relabel bool
	// Continue has a candidate play on, within its attempt, that futility: "predict" stopped.
	// So does one whose acceptance by the running test did not survive a recount.
	Continue bool
	// Fresh plays a new run, which uses no stored play and replaces none. A gate refuses it.
	Fresh bool
	// RunNote is one line by which to find the run again, such as "shorter prompt". It is no part of the run's id.
	// A resumed run takes it in place of the one it had. A repeated verdict keeps its own.
	RunNote string
	// Carrier, if set, takes the cells to workers on other machines.
	Carrier Carrier

	// These may be nil. None is called concurrently with itself.
	Note      func(string)
	Progress  func(done, total int) // of cells
	Labelling func(done, total int) // of labels
	Spending  func(results.Expense) // all that the run has paid so far, before each Progress
}

func (opt Options) withDefaults() Options {
	if opt.Note == nil {
		opt.Note = func(string) {}
	}
	if opt.Progress == nil {
		opt.Progress = func(int, int) {}
	}
	if opt.Labelling == nil {
		opt.Labelling = func(int, int) {}
	}
	return opt
}

// A Result is how a run ended.
type Result struct {
	Record *results.Record
	Dir    string // holds the record and the Arrow files
	// Repeated is set when the verdict was reached earlier and nothing was played.
	Repeated bool
}

// Run takes the spec at path through every stage. A hold is a verdict and no error.
// If ctx is cancelled, the Result of the held run comes with the context's error.
func Run(ctx context.Context, path string, opt Options) (*Result, error) {
	spec, err := specs.Load(path)
	if err != nil {
		return nil, err
	}
	return RunSpec(ctx, spec, opt)
}

// RunSpec is [Run] for a spec that has been read, and perhaps given other arms. It does not change the spec.
func RunSpec(ctx context.Context, spec *specs.Spec, opt Options) (*Result, error) {
	r, err := openSpec(ctx, running, spec, opt)
	if err != nil {
		return nil, err
	}
	defer r.terms.Plan.Release()
	defer r.close()
	stopped := r.takeStages(ctx)
	terms, armsRan := r.terms, r.playing.players != nil
	// This stops the servers, which may write as they go.
	result, err := r.end(ctx, stopped)
	reuse.Index(r.files.Dir, r.files.Journal)
	// If this fails the run is played anew, which is no reason to lose its result now.
	_ = excuseOutput(terms, armsRan)
	return result, err
}

// Pilot plays the incumbent of the spec at path alone, on seeds of its own, and
// unless that is held, saves its scores in the file named to. With seeds 0 it
// plays as many as the spec has, and at least two. It spends no attempt and
// closes no gate, and like [Run] it resumes.
func Pilot(ctx context.Context, path, to string, seeds int, opt Options) (*Result, error) {
	p, err := plan.LoadToPlay(ctx, path, opt.Out)
	if err != nil {
		return nil, err
	}
	defer p.Release()
	r, err := openPilot(running, p, seeds, opt)
	if err != nil {
		return nil, err
	}
	defer r.close()
	result, err := r.end(ctx, r.takeStages(ctx))
	if err != nil || result.Record.Verdict.Held() {
		return result, err
	}
	return result, results.WritePilot(to, r.files.Journal, result.Record, result.Record.Hashes["scenes"])
}

func openPilot(c command, p *plan.Plan, seeds int, opt Options) (*run, error) {
	if err := p.AsPilot(seeds); err != nil {
		return nil, err
	}
	return openRequest(c, admit.ToPilot(p), opt)
}

func openSpec(ctx context.Context, c command, spec *specs.Spec, opt Options) (*run, error) {
	p, err := plan.ToPlay(ctx, spec, opt.Out)
	if err != nil {
		return nil, err
	}
	flags := admit.Flags{Diagnostic: opt.Diagnostic, Relabel: opt.Relabel, Continue: opt.Continue, Fresh: opt.Fresh}
	request, err := admit.ToRun(p, flags)
	if err != nil {
		return nil, err
	}
	return openRequest(c, request, opt)
}

// openRequest opens the folder of the run that is asked for, which may be new.
func openRequest(c command, request admit.Request, opt Options) (*run, error) {
	p := request.Plan()
	request, dir := request.Locate(opt.withDefaults().Note)
	files, err := store.Open(dir, p.Workshop, p.Ledger)
	if err != nil {
		return nil, err
	}
	return newRun(c, request, files, home{files.Dir, files.Ledger}, opt), nil
}
