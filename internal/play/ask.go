package play

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/reuse"
)

// An asking is one go at a list of questions for the judge.
type asking struct {
	*recorder
	labelling *Labelling
	judge     func() (*judge.Judge, error) // opens it once
	blind     judge.Blind
	models    identities
	total     int

	// The recorder's lock guards these two, and the labelling.
	finished     int
	lossesInARow int
}

func askJudge(ctx context.Context, r *recorder, l *Labelling, questions []question) error {
	a := &asking{
		recorder:  r,
		labelling: l,
		blind:     Blind(r.Run.Journal.Header.Arms, slices.Concat(r.Board.Served...)),
		models:    identifyBy(r.Terms.Plan, r.Board.Served, provider.Unlisted),
		total:     len(questions),
	}
	a.judge = sync.OnceValues(func() (*judge.Judge, error) { return r.Host.OpenJudge(ctx) })
	if !l.Relabel {
		if err := findLabels(r.Grid, a.blind, questions); err != nil {
			return err
		}
	}
	// A run that has every label stored contacts no server.
	if r.Terms.Gate != nil || slices.ContainsFunc(questions, func(q question) bool { return !q.stored }) {
		if err := a.meetJudge(ctx); err != nil {
			return err
		}
	}
	l.Progress(0, a.total)
	for _, turn := range r.Reuser.labelTurns(questions) {
		if err := Each(ctx, r.concurrency(), turn, a.ask); err != nil {
			return err
		}
	}
	return nil
}

// meetJudge finds out whether the judge is an arm's model, and then opens it.
func (a *asking) meetJudge(ctx context.Context) error {
	l := a.labelling
	a.models = a.Host.identify(ctx, a.Board.Served)
	l.Likeness = cmp.Or(l.Likeness, a.models.beforeLabels())
	if err := a.Impartial(l); err != nil {
		return err
	}
	_, err := a.judge()
	return err
}

func (a *asking) ask(ctx context.Context, q question) error {
	a.mu.Lock()
	subject, err := board.Subject(a.Board, q.cell, q.blank.Axis)
	_, earlierCalls := a.Run.Journal.Label(q.blank.Key, cell.SlotOf(q.blank))
	a.mu.Unlock()
	if err != nil {
		return err
	}
	item, play := a.blind.Item(subject, q.blank), subject.WithImages()
	key := reuse.LabelKey(a.Terms.Plan.Judge, item, play.Images)
	var label cell.Label
	found := false
	if q.stored {
		label, found = reuse.Label(a.Reuser.store, key, a.Terms.Plan.Judge)
	}
	if !found {
		label, err = a.askAnew(ctx, item, play, earlierCalls)
		a.Reuser.giveLabelReceipt(a.Terms, key, &label)
	}
	loss, lost := errors.AsType[*chat.Loss](err)
	if err != nil && !lost {
		return err
	}
	if lost {
		label.Reason = loss.Cause
	}
	return a.save(q.cell, answering(q.blank, label), loss)
}

// answering makes a judge's answer, new or stored, the label that fills in a blank one.
func answering(blank, answer cell.Label) cell.Label {
	answer.Key, answer.Axis, answer.Order = blank.Key, blank.Axis, blank.Order
	answer.Cell, answer.Rubric = blank.Cell, blank.Rubric
	return answer
}

// askAnew pays for a label. Beside a [chat.Loss], the label still says what was spent.
func (a *asking) askAnew(ctx context.Context, item judge.Item, play cell.Play, earlierCalls int) (cell.Label, error) {
	opened, err := a.judge()
	if err != nil {
		return cell.Label{}, err
	}
	of := a.Host.scenes[play.Scene].Case(play.CaseID)
	item.Images, err = item.Rubric.ShowImages(play, of, a.Host.runDir)
	if err != nil {
		return cell.Label{}, err
	}
	room, err := a.Purse.Reserve(budget.Judge, budget.SizeOf(item.Fields))
	if err != nil {
		return cell.Label{}, err
	}
	label, err := opened.Ask(ctx, item, earlierCalls)
	room.Pay(label.Usage, err == nil)
	return label, err
}

// save stores a label, or the judge's failure to give one. It ends the asking when going on would buy nothing.
func (a *asking) save(i int, label cell.Label, loss *chat.Loss) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if replied := label.Calls > 0 || label.Receipt.Reused(); replied {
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
