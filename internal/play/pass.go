package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/interrupt"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/scene"
)

// passingWaits are those before a cell is played again after a passing fault. After the last it stays lost.
var passingWaits = []time.Duration{250 * time.Millisecond, time.Second}

// A pass is one go at the cells that remain.
type pass struct {
	*recorder
	own      []cell.Player
	opening  *opening
	progress func(done, total int)

	// The recorder's lock guards these three.
	losses   *losses
	redraws  *redrawWatch
	finished int
}

func (p *pass) playInTurns(ctx context.Context, cells []int) error {
	for _, turn := range p.Reuser.turnsOf(p.Grid, cells) {
		p.opening = newOpening(p.Grid, turn)
		if err := Each(ctx, p.concurrency(), turn, p.playCell); err != nil {
			return err
		}
	}
	return nil
}

// playCell plays a cell, and again at once for as long as a passing fault or on_failure allows.
func (p *pass) playCell(ctx context.Context, i int) error {
	waits := passingWaits
	// alwaysArms says that every loss so far may have been the arm's doing.
	alwaysArms := true
	for !interrupt.Asked(ctx) && !p.isPastStop(i) {
		loss, err := p.playOnce(ctx, i, alwaysArms && len(waits) == 0)
		alwaysArms = alwaysArms && (loss == nil || loss.MayBeArms)
		switch {
		case errors.Is(err, errNotStarted):
			return nil
		case err != nil:
			return err
		case loss != nil && loss.Passing && len(waits) > 0:
			if err := limit.Sleep(ctx, waits[0]); err != nil {
				return err
			}
			waits = waits[1:]
		case loss != nil || !p.mayRedraw(i):
			return p.finish(i, loss)
		}
	}
	// This is no error, since an error would cut the other cells in flight.
	return nil
}

func (p *pass) finish(i int, loss *chat.Loss) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.finished++
	p.progress(p.finished, p.Board.Planned())
	p.redraws.check(p.finished)
	return cmp.Or(p.Watch.advance(p.Run), p.losses.count(p.Board.ArmOf(i), loss))
}

func (p *pass) isPastStop(i int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.Watch.stopped(p.Board.ArmOf(i))
}

// playOnce stores one play of a cell. It returns the loss if the cell was lost.
// With lastTry, a loss that may be the arm's doing has recurred on every replay, and fails the cell.
func (p *pass) playOnce(ctx context.Context, i int, lastTry bool) (*chat.Loss, error) {
	isFirst := !p.isPlayed(i)
	draw, err := p.prepareDraw(i)
	if err != nil {
		return nil, err
	}
	arm, task := p.Board.ArmOf(i), p.Board.Task(i)
	// They are stored first, so that no play in the journal can name an image that the run lacks.
	if err := scene.StoreImages(p.Host.runDir, task.Case); err != nil {
		return nil, err
	}
	if isFirst {
		if stored, found := p.Reuser.play(p.Terms, arm, task); found {
			return nil, p.keepStored(ctx, i, stored)
		}
	}
	if p.own == nil {
		// The arms were not opened, as every cell was stored a moment ago.
		return nil, &chat.Loss{Cause: "a stored play of " + p.Board.Key(i).String() + " can no longer be read"}
	}
	job := task.Scene.Job(p.Terms.Plan.Arms[arm].Name, task.Case, task.Seed)
	job.KeepRedraw = func(r chat.Redraw) error { return p.keepRedraw(i, r) }
	player, closeVisit := p.player(arm, draw)
	defer closeVisit()
	play, trouble := player.Play(ctx, job)
	if errors.Is(trouble, errNotStarted) {
		return nil, trouble
	}
	if play.Status == "" {
		return nil, p.discard(play, trouble)
	}
	loss, _ := errors.AsType[*chat.Loss](trouble)
	if loss != nil && loss.MayBeArms && lastTry {
		play.Status = cell.Failed
		play.Reason = recurred(loss)
		loss, trouble = nil, nil
	}
	if loss != nil {
		play.Redraws = append(play.Redraws, loss.Redraw())
	}
	if err := p.opening.await(ctx, arm, loss, p.started); err != nil {
		return nil, p.discard(play, err)
	}
	p.Reuser.giveReceipt(p.Terms, arm, task, &play)
	if err := p.saveAndScore(ctx, i, play); err != nil {
		return nil, err
	}
	if loss != nil {
		return loss, nil
	}
	return nil, trouble
}

// recurred is the reason of a cell that a loss has failed.
func recurred(loss *chat.Loss) string {
	plays := len(passingWaits) + 1
	reason := fmt.Sprintf("%s. That happened in %d plays, so the arm may be the cause", loss.Cause, plays)
	if loss.Way == "" {
		return reason
	}
	return reason + "; if it is not, " + loss.Way
}

// keepStored gives a cell the play that an earlier run made of it.
func (p *pass) keepStored(ctx context.Context, i int, play cell.Play) error {
	if err := p.opening.await(ctx, p.Board.ArmOf(i), nil, p.started); err != nil {
		return err
	}
	if err := saveWork(p.Host.runDir, &play); err != nil {
		return err
	}
	return p.saveAndScore(ctx, i, play)
}

// player wraps an arm's own player in all that a run adds to one cell.
func (p *pass) player(arm, draw int) (player cell.Player, closeVisit func()) {
	a := p.Terms.Plan.Arms[arm]
	if p.Host.remote(a) {
		player = withStatus{remote{p.Host, a, p.Terms.Pieces[a.Name].Text, draw}}
		closeVisit = func() {}
	} else {
		player, closeVisit = p.Host.forCell(a, p.own[arm])
	}
	if p.Purse != nil && !a.Traits().Recorded {
		player = budgeted{player, p.Purse}
	}
	return player, closeVisit
}

// saveAndScore saves a play before any slow check, as the play is the part that was paid for.
func (p *pass) saveAndScore(ctx context.Context, i int, play cell.Play) error {
	s := p.Board.Task(i).Scene
	if s.Instant() {
		scores, unscored := s.Score(ctx, play, p.Host.SceneEnv())
		return cmp.Or(p.savePlay(i, play, scores), unscored)
	}
	if err := p.savePlay(i, play, nil); err != nil {
		return err
	}
	return p.score(ctx, i, play, nil)
}
