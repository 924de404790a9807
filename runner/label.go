package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/cast"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// The labels are the truth, and a cell's judged scores derive from them.

// applyLabels fills in a play's judged scores from the labels that hold for it.
func (l *line) applyLabels(s *scene.Scene, play cell.Play, scores []cell.Score) {
	for _, r := range s.Rubrics {
		n := slices.IndexFunc(scores, func(score cell.Score) bool { return score.Axis == r.Axis.Name })
		if n < 0 || !judge.Labelled(play) {
			continue
		}
		stored, _ := l.journal.Label(play.Key, r.Axis.Name)
		scores[n] = cell.Score{Axis: r.Axis.Name}
		if label, known := r.Find(stored.Label); known && judge.Holds(stored, judge.Blank(s, r, play)) {
			scores[n] = cell.Score{Axis: r.Axis.Name, Value: &label.Score, Label: label.Name, Why: stored.Reason}
		}
	}
}

// settle brings a cell's stored scores up to its labels.
func (l *line) settle(i int) (cell.Play, error) {
	play, before, err := l.journal.Cell(l.board.key(i))
	if err != nil || before == nil {
		return play, err
	}
	scores := slices.Clone(before)
	l.applyLabels(l.board.task(i).Scene, play, scores)
	return play, l.saveScores(i, before, scores)
}

// A want is a label to be asked for.
type want struct {
	cell   int
	rubric *scene.Rubric
	ticket string
}

// wanted lists the labels that are missing, empty or stale, or with all set
// every one, shuffled. foreign counts those of another judge.
func (l *line) wanted(all bool) (wants []want, foreign int, err error) {
	for _, i := range l.cellsWhere(func(c summary) bool { return c.status == cell.Done }) {
		s := l.board.task(i).Scene
		if len(s.Rubrics) == 0 {
			continue
		}
		play, err := l.settle(i)
		if err != nil {
			return nil, 0, err
		}
		for _, r := range s.Rubrics {
			blank := judge.Blank(s, r, play)
			stored, _ := l.journal.Label(play.Key, r.Axis.Name)
			holds := judge.Holds(stored, blank)
			if holds && stored.Judge != l.Judge.Hash {
				foreign++
			}
			if judge.Labelled(play) && (all || !holds) {
				wants = append(wants, want{i, r, judge.Ticket(blank)})
			}
		}
	}
	slices.SortFunc(wants, func(a, b want) int { return cmp.Compare(a.ticket, b.ticket) })
	return wants, foreign, nil
}

// label asks the judge, if that is a model, for the labels that are wanted.
func (l *line) label(ctx context.Context) error {
	if l.Judge == nil {
		return nil
	}
	wants, foreign, err := l.wanted(l.opt.Relabel)
	if err == nil && len(wants) > 0 && l.Judge.Model != nil && (foreign == 0 || l.opt.Relabel) {
		if err = l.ask(ctx, wants); err == nil {
			l.opt.Relabel = false // once, however many looks follow
			_, foreign, err = l.wanted(false)
		}
	}
	if short, ok := errors.AsType[shortfall](err); ok {
		return l.outOfBudget(short)
	} else if loss, lost := errors.AsType[*chat.Loss](err); lost {
		return held(verdict.HeldForLabelling, cmp.Or(loss.Way, "see to the judge")+", then run the same command again; the cells and their labels are kept",
			"labelling stopped, as %s", loss.Cause)
	} else if err == nil && foreign > 0 {
		return held(verdict.HeldForLabelling, "put that judge back in the spec; or replace them all, and take the stamp relabelled: "+l.relabelCommand(),
			"%s came from another judge than the spec now names", text.Count(foreign, "label"))
	}
	return cmp.Or(err, l.impartial())
}

func (l *line) relabelCommand() string {
	if l.Judge.Human() {
		return text.Command("label", text.Path(l.dir), "--relabel")
	}
	return text.Command("run", text.Path(l.Spec.Path), "--relabel")
}

func (l *line) served() []string { return slices.Concat(l.board.served...) }

func (l *line) ask(ctx context.Context, wants []want) error {
	l.selfJudged = l.selfJudged || l.cast.SelfJudged(ctx, l.realServed())
	if err := l.impartial(); err != nil {
		return err
	}
	j, err := l.cast.OpenJudge(ctx)
	if err != nil {
		return err
	}
	g, blind, order := &pass{line: l}, cast.Blind(l.journal.Header.Arms, l.served()), make([]int, len(wants))
	for n := range order {
		order[n] = n
	}
	l.opt.Labelling(0, len(wants))
	return g.each(ctx, order, func(ctx context.Context, n int) error {
		w, s := wants[n], l.board.task(wants[n].cell).Scene
		g.mu.Lock()
		play, _, err := l.journal.Cell(l.board.key(w.cell))
		_, earlier := l.journal.Label(play.Key, w.rubric.Axis.Name)
		g.mu.Unlock()
		if err != nil {
			return err
		}
		item := blind.Item(s, w.rubric, play)
		pay, err := l.purse.reserve(len(l.Arms), sizeOf(item.Fields))
		if err != nil {
			return err
		}
		answer, err := j.Ask(ctx, item, earlier)
		pay(answer.Usage, err == nil)
		loss, lost := errors.AsType[*chat.Loss](err)
		if err != nil && !lost {
			return err
		} else if lost {
			answer.Reason = loss.Cause
		}
		blank := judge.Blank(s, w.rubric, play)
		answer.Key, answer.Axis, answer.Cell, answer.Rubric = blank.Key, blank.Axis, blank.Cell, blank.Rubric
		return g.saveLabel(w.cell, answer, loss, len(wants))
	})
}

func sizeOf(fields []scene.Field) (bytes int) {
	for _, f := range fields {
		bytes += len(f.Text)
	}
	return bytes
}

// realServed leaves out the stand-in, whose every copy has one name.
func (l *line) realServed() []string {
	return slices.DeleteFunc(l.served(), func(name string) bool { return name == "simulated" })
}

// saveLabel stops the pass when going on would only buy more of nothing.
func (g *pass) saveLabel(i int, label cell.Label, loss *chat.Loss, total int) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.selfJudged = g.selfJudged || provider.Named(label.Served).Meets(provider.Named(g.realServed()...))
	label.Judge, label.Self, label.Date = g.Judge.Hash, g.selfJudged, time.Now().UTC().Truncate(time.Millisecond)
	// A verdict is not undone by a judge that gave nothing.
	if label.Label != "" || !g.reopened {
		if err := g.journal.AddLabel(label); err != nil {
			return err
		}
	}
	if _, err := g.settle(i); err != nil {
		return err
	}
	g.finished++
	g.opt.Labelling(g.finished, total)
	if g.lost++; loss == nil {
		g.lost = 0
	} else if loss.Fatal || g.lost >= lossesFromTheStart+g.Spec.Exceptions.AllowMissing {
		return loss
	}
	if !g.selfJudged {
		return nil
	}
	return g.impartial()
}
