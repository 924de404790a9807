package ablate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/harness/compress"
	"github.com/masterwork/masterwork/internal/text"
)

// shorten chooses the sections that can go together, and writes the file without them.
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
	mayGo := longestFirst(o.Sections)
	if len(mayGo) > 0 {
		unread, err := a.mayGoUnread(&c)
		if err != nil || unread {
			return err
		}
	}
	if err := c.add(mayGo); err != nil {
		return err
	}
	if len(c.chosen.Without) == 0 {
		o.Reason = "no section was shown to be safe to drop, so nothing was written"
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
		o.Next = "use cases that the incumbent can do, or fix or remove their checks"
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
	o.Next = "use cases that call for the skill, or fix its description"
	o.doubtSections()
	return true, nil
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

// propose writes the shorter file with its test, and says what to do next.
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
		a.warn("no section was needed, so check that the cases call for what " + o.File + " says")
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
