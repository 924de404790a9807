// Package ablate finds the sections of a guide that an agent can do without.
//
// Start with [Open]. All that it measures is a diagnostic, on half of the units. Only the gate that it writes,
// on the other half, can accept the shorter file.
package ablate

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/harness/compress"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// DefaultMargin is the loss that a shorter file may bring, as a share of each axis's range.
const DefaultMargin = 0.1

const widestMargin = 0.5

// Options shape an ablation.
type Options struct {
	runner.Options
	Margin float64
}

// An Ablation is ready to play, and has made no call.
type Ablation struct {
	player
	opt           Options
	played, aside half
	chosen        Trial // has no sections until some are shown to be able to go
	outcome       Outcome
}

// Open reads the spec and the file, and sets half of the units aside. The caller closes it.
func Open(ctx context.Context, specPath, file string, opt Options) (*Ablation, error) {
	spec, err := specs.Load(specPath)
	if err != nil {
		return nil, err
	}
	if err := vet(spec, opt.Margin); err != nil {
		return nil, err
	}
	a := &Ablation{opt: opt}
	a.played, err = loadHalf(ctx, *spec, playedHalf, opt)
	if err != nil {
		return nil, err
	}
	a.aside, err = loadHalf(ctx, *spec, asideHalf, opt)
	if err != nil {
		return nil, err
	}
	if len(a.played.quality) == 0 || len(a.aside.quality) == 0 {
		return nil, fault.At(text.Path(spec.Path), "has no axis that measures quality in both halves").
			Hint(`give a scene a check, such as axes: correct: equals: "{{answer}}", and enough cases`)
	}
	a.subject, err = findSubject(a.played.Arms[0], file)
	if err != nil {
		return nil, err
	}
	if err := a.subject.vetWorkdirs(spec); err != nil {
		return nil, err
	}
	a.outcome = Outcome{
		Verdict: verdict.Diagnostic, Warnings: []string{}, Together: []Trial{},
		File: text.Path(a.subject.path), Margin: opt.Margin,
		UnitsPlayed: a.played.grid.CountUnits(), UnitsSetAside: a.aside.grid.CountUnits(),
	}
	if err := a.foresee(); err != nil {
		return nil, err
	}
	a.warn(a.subject.shownByGit(spec)...)
	a.spec, a.quality, a.options = spec, a.played.quality, opt.Options
	a.options.Diagnostic = true
	a.spending = proposer.Spending{
		Limit: budget.Limit(spec.Budget), Work: "ablation", Again: "the same command resumes",
	}
	a.dir, err = os.MkdirTemp("", "masterwork-ablate-")
	return a, err
}

// Close removes the versions that were played.
func (a *Ablation) Close() error { return os.RemoveAll(a.dir) }

func vet(spec *specs.Spec, margin float64) error {
	incumbent := spec.Arms[0]
	switch {
	case !(margin > 0 && margin <= widestMargin):
		return fault.New("--margin cannot be %g", margin).
			Hint("give a share of an axis's range, above 0 and up to %g, such as %g", widestMargin, DefaultMargin)
	case spec.Gate.Path != "":
		return fault.At(spec.Gate.Place, "ablate would show the results of this gate's cases, "+
			"and the gate could then no longer use them").
			Hint("copy the spec without its gate, and with other cases if you still mean to run that gate")
	case spec.Half != 0:
		return fault.At(text.Path(spec.Path), "has half, and ablate needs all the units to divide them itself").
			Hint("remove half")
	case incumbent.Ref != "":
		return fault.At(incumbent.Place, "has a ref, so its files come from git").
			Hint("check out that revision, and remove the ref")
	}
	return nil
}

// foresee says, before any call, what would keep the gate from deciding or make the ablation dear.
func (a *Ablation) foresee() error {
	a.opt.Note(fmt.Sprintf("%d units are set aside for the gate, and each section is tried on the other %d",
		a.outcome.UnitsSetAside, a.outcome.UnitsPlayed))
	seen, err := a.aside.seen(a.played)
	a.warn(slices.Concat(a.aside.tooFew(), unevenScenes(a.played, a.aside), seen)...)
	if a.played.Arms[0].Unversioned() {
		a.opt.Note("the incumbent has no version, so it is played again for each set that is tried together")
	}
	return err
}

func (a *Ablation) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(a.outcome.Warnings, warning) {
			a.outcome.Warnings = append(a.outcome.Warnings, warning)
			a.opt.Note("warning: " + warning)
		}
	}
}

// eachAlone has a set for each section.
func (a *Ablation) eachAlone() (sets [][]int) {
	for _, p := range a.subject.sections() {
		sets = append(sets, []int{p.section})
	}
	return sets
}

// DryRun forecasts the run that drops each section in turn. What follows it depends on its results.
func (a *Ablation) DryRun(ctx context.Context) (*runner.Forecast, error) {
	spec, err := a.specFor(a.eachAlone())
	if err != nil {
		return nil, err
	}
	return runner.DryRun(ctx, spec, a.options)
}

// Run plays the incumbent without each section, then without all that can go, and writes the shorter file.
func (a *Ablation) Run(ctx context.Context) (*Outcome, error) {
	o := &a.outcome
	alone, err := a.play(ctx, a.eachAlone()...)
	if err != nil {
		return nil, err
	}
	for i, p := range a.subject.sections() {
		title, tokens := text.Squeeze(p.title), compress.Tokens(p.heading+p.body)
		o.Sections = append(o.Sections, Section{Number: p.section, Title: title, Tokens: tokens, Trial: alone[i]})
	}
	if err := a.shorten(ctx, alone); err != nil {
		return nil, err
	}
	for _, run := range a.runs {
		a.warn(a.warningsOf(run.Record)...)
		for _, ofRun := range run.Record.Stamps {
			// A count is true of one run, and stands in that run's record.
			o.Stamps = stamp.Add(o.Stamps, stamp.Name(ofRun))
		}
	}
	return o, nil
}

// warningsOf leaves out those about a version that was not chosen. Its poor scores are a finding, and no fault.
func (a *Ablation) warningsOf(rec *results.Record) []string {
	return slices.DeleteFunc(slices.Clone(rec.Warnings), func(warning string) bool {
		arm, _, _ := strings.Cut(warning, ": ")
		_, isArm := rec.Hashes["arms."+arm]
		isChosen := rec.Run == a.chosen.Run && arm == armName(a.chosen.Without)
		return isArm && arm != specs.Incumbent && !isChosen
	})
}
