// Package ablate finds the sections of a guide that an agent can do without.
//
// Start with [Open]. All that it measures is a diagnostic, on half of the units. Only the gate that it writes,
// on the other half, can accept the shorter file.
package ablate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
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

// An Outcome is what an ablation measured and wrote.
type Outcome struct {
	Verdict verdict.Verdict `json:"verdict"`
	Reason  string          `json:"reason"`
	Next    string          `json:"next"`
	Stamps  []string        `json:"stamps"`
	// Warnings were also given as notes, as soon as they were known.
	Warnings []string `json:"warnings"`

	File          string  `json:"file"`
	Margin        float64 `json:"margin"`
	UnitsPlayed   int     `json:"units_played"`
	UnitsSetAside int     `json:"units_set_aside"`

	Sections []Section `json:"sections"`
	// Together are the trials without several sections at once, in the order of play.
	Together []Trial `json:"together"`
	// Written is nil if no section can go.
	Written *Written `json:"written"`
}

// A Section is one that could be dropped, with the trial without it alone.
type Section struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Tokens int    `json:"tokens"` // estimated from its length
	Trial
	Dropped bool `json:"dropped"` // from the shorter file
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
		return nil, fault.At(text.Path(spec.Path), "has no axis by which to tell whether quality holds in both halves").
			Hint(`give a scene a check, such as axes: correct: equals: "{{answer}}", and enough cases`)
	}
	a.subject, err = findSubject(a.played.Arms[0], file)
	if err != nil {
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
		return fault.At(spec.Gate.Place, "ablate would show the results of this gate's cases, and so close it").
			Hint("copy the spec without its gate, and with other cases if you still mean to run that gate")
	case spec.Half != 0:
		return fault.At(text.Path(spec.Path), "has half, and ablate needs all the units to divide them itself").
			Hint("remove half")
	case incumbent.Ref != "":
		return fault.At(incumbent.Place, "has a ref, so its files are git's").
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

func (a *Ablation) shorten(ctx context.Context, alone []Trial) error {
	o := &a.outcome
	uninformative, err := a.couldShowNoLoss()
	if err != nil || uninformative {
		return err
	}
	c := chooser{known: slices.Clone(alone)}
	c.try = func(without []int) (Trial, error) {
		trials, err := a.play(ctx, without)
		if err != nil {
			return Trial{}, err
		}
		o.Together = append(o.Together, trials[0])
		return trials[0], nil
	}
	if err := c.add(longestFirst(o.Sections)); err != nil {
		return err
	}
	if len(c.chosen.Without) == 0 {
		o.Reason = "no section was shown to be one that can go, so nothing was written"
		o.Next = "keep the file"
		if slices.ContainsFunc(alone, func(t Trial) bool { return t.Finding == Unclear }) {
			o.Next += "; to settle an unclear section, add cases or seeds, or accept a larger loss with --margin"
		}
		return nil
	}
	a.chosen = c.chosen
	return a.propose(ctx)
}

// couldShowNoLoss reports whether even dropping every section could not have cost more than the margin,
// on some axis. Each would then pass for needless, though the run says nothing of it.
func (a *Ablation) couldShowNoLoss() (bool, error) {
	o := &a.outcome
	if axes := a.quality.withNoRoomToFall(a.runs[0].Record.Rules); axes != nil {
		o.Reason = "the incumbent scores so poorly on " + text.List(axes, 5) +
			" that no loss could show, so nothing was written"
		o.Next = "use cases that the incumbent can do, or mend or remove what checks them"
		o.doubtSections()
		return true, nil
	}
	if a.subject.skill == nil {
		return false, nil
	}
	if !a.played.Arms[0].Traits().GivesCalls {
		a.warn("the command has no through, so it is not known whether it ever loaded the skill")
		return false, nil
	}
	loaded, cells, err := loadsOf(a.runs[0], a.subject.skill.Name)
	if err != nil || float64(loaded) > a.opt.Margin*float64(cells) {
		return false, err
	}
	o.Reason = fmt.Sprintf("the incumbent loaded the skill in only %d of %s, so no loss could show, "+
		"and nothing was written", loaded, text.Count(cells, "cell"))
	o.Next = "use cases that call for the skill, or mend its description"
	o.doubtSections()
	return true, nil
}

// doubtSections takes back the findings that no loss was seen.
func (o *Outcome) doubtSections() {
	for i, s := range o.Sections {
		if s.Finding == WithinMargin {
			o.Sections[i].Finding = Unclear
		}
	}
}

// longestFirst lists the sections that can go alone. Of two that cover for each other, the shorter then stays.
func longestFirst(sections []Section) (numbers []int) {
	byLength := func(a, b Section) int { return cmp.Compare(b.Tokens, a.Tokens) }
	for _, s := range slices.SortedStableFunc(slices.Values(sections), byLength) {
		if s.Finding.MayGo() {
			numbers = append(numbers, s.Number)
		}
	}
	return numbers
}

func (a *Ablation) propose(ctx context.Context) error {
	o, chosen := &a.outcome, a.chosen
	p := proposal{
		spec: a.spec, subject: a.subject, aside: a.aside,
		shorter: a.subject.without(chosen.Without...),
		folder:  folderFor(a.subject, a.played, a.aside),
	}
	tokens, countsTokens := rowOn(chosen.Effects, cell.Tokens)
	p.countsTokens = countsTokens
	switch {
	case !countsTokens:
		a.warn("the arm does not say how many tokens it takes, so the gate tests only that quality holds")
	case tokens.High == nil || *tokens.High >= 0:
		a.warn("tokens were not shown to fall on the units that were played, " +
			"so the gate is unlikely to accept the shorter file without more cases")
	}
	if len(chosen.Without) == len(o.Sections) {
		a.warn("no section was needed, so check that the agent reads " + o.File + " at all")
	}
	written, err := p.write()
	if err != nil {
		return err
	}
	unlike, err := p.check(ctx, written, a.opt)
	if err != nil {
		return err
	}
	a.warn(unlike...)
	o.Written = &Written{File: text.Path(written.File), Spec: text.Path(written.Spec), Gate: text.Path(written.Gate)}
	for _, number := range chosen.Without {
		o.Sections[number-1].Dropped = true
	}
	o.Reason = fmt.Sprintf("%s leaves out %d of %d sections, and has about %d tokens in place of %d\n"+
		"On these cases any loss was within the margin. Read what is left out, and let the gate decide",
		o.Written.File, len(chosen.Without), len(o.Sections),
		compress.Tokens(p.shorter), compress.Tokens(a.subject.without()))
	o.Next = text.Command("freeze", o.Written.Spec) + ", then " + text.Command("run", o.Written.Spec)
	return nil
}
