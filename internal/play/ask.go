package play

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/judge"
)

// An asking is one go at a list of questions for the judge.
type asking struct {
	*recorder
	labelling *Labelling
	judge     *judge.Judge
	blind     judge.Blind
	models    identities
	total     int

	// The recorder's lock guards these two, and the labelling.
	finished     int
	lossesInARow int
}

func askJudge(ctx context.Context, r *recorder, l *Labelling, questions []question) (err error) {
	a := &asking{
		recorder:  r,
		labelling: l,
		blind:     Blind(r.Run.Journal.Header.Arms, slices.Concat(r.Board.Served...)),
		models:    r.Host.identify(ctx, r.Board.Served),
		total:     len(questions),
	}
	l.Likeness = cmp.Or(l.Likeness, a.models.beforeLabels())
	if err := r.Impartial(l); err != nil {
		return err
	}
	a.judge, err = r.Host.OpenJudge(ctx)
	if err != nil {
		return err
	}
	l.Progress(0, a.total)
	return Each(ctx, r.concurrency(), questions, a.ask)
}

func (a *asking) ask(ctx context.Context, q question) error {
	a.mu.Lock()
	play, _, err := a.Board.Stored(q.cell)
	_, earlierCalls := a.Run.Journal.Label(play.Key, q.rubric.Axis.Name)
	a.mu.Unlock()
	if err != nil {
		return err
	}
	s := a.Board.Task(q.cell).Scene
	item := a.blind.Item(s, q.rubric, play)
	item.Images, err = q.rubric.ShowImages(play, s.Case(play.CaseID), a.Host.runDir)
	if err != nil {
		return err
	}
	room, err := a.Purse.Reserve(budget.Judge, budget.SizeOf(item.Fields))
	if err != nil {
		return err
	}
	label, err := a.judge.Ask(ctx, item, earlierCalls)
	room.Pay(label.Usage, err == nil)
	loss, lost := errors.AsType[*chat.Loss](err)
	if err != nil && !lost {
		return err
	}
	if lost {
		label.Reason = loss.Cause
	}
	blank := judge.Blank(s, q.rubric, play)
	label.Key, label.Axis = blank.Key, blank.Axis
	label.Cell, label.Rubric = blank.Cell, blank.Rubric
	return a.save(q.cell, label, loss)
}

// save stores a label, or the judge's failure to give one. It ends the asking when going on would buy nothing.
func (a *asking) save(i int, label cell.Label, loss *chat.Loss) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if replied := label.Calls > 0; replied {
		a.labelling.Likeness = cmp.Or(a.labelling.Likeness, a.models.answering(label.Served))
	}
	label.Judge = a.Terms.Plan.Judge.Hash
	label.Self = a.labelling.Likeness != ""
	label.Likeness = cmp.Or(a.labelling.Likeness, a.models.possible())
	label.Date = time.Now().UTC().Truncate(time.Millisecond)
	// A verdict is not undone by a judge that gave nothing.
	if label.Label != "" || !a.Terms.Reopened {
		if err := a.Run.Journal.AddLabel(label); err != nil {
			return err
		}
	}
	if _, err := a.followLabels(i); err != nil {
		return err
	}
	a.finished++
	a.labelling.Progress(a.finished, a.total)

	if loss == nil {
		a.lossesInARow = 0
	} else {
		a.lossesInARow++
		if loss.Fatal || a.lossesInARow >= lossesFromTheStart+a.Terms.Exceptions().AllowMissing {
			return loss
		}
	}
	if label.Self {
		return a.Impartial(a.labelling)
	}
	return nil
}
