package play

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/workdir"
	"github.com/masterwork/masterwork/seal"
)

// driver tells this process's orders from those of an earlier one.
var driver = rand.Text()

// remote plays an arm's cells on workers.
type remote struct {
	host *Host
	arm  *arm.Arm
	// piece is the arm's text, if a ceremony made it.
	piece string
	// draw counts the cell's doubtful redraws, so that a play which is in the journal is not collected again.
	draw int
}

// Play collects what an earlier driver ordered for the same cell, if one did. So a cell
// that finished while no driver listened is not drawn again, unless it was lost.
func (r remote) Play(ctx context.Context, job cell.Job) (cell.Play, error) {
	unplayed, w := cell.Play{Key: job.Key}, r.host.workers
	order, err := json.Marshal(r.order(job))
	if err != nil {
		return unplayed, err
	}
	for try := 0; ; try++ {
		carried, err := w.carrier.Carry(ctx, r.orderID(job, try), order)
		if err != nil && carried.Earlier && ctx.Err() == nil {
			unplayed.Redraws = append(unplayed.Redraws, workerDied)
			continue
		}
		if err != nil {
			return unplayed, r.afterCarrier(err)
		}
		var d Delivery
		if json.Unmarshal(carried.Delivery, &d) != nil || d.Play.Key != job.Key {
			cause := "a worker delivered something other than " + job.String()
			return unplayed, &chat.Loss{Cause: cause, Way: SameCheckout, Fatal: true}
		}
		deaths := slices.Repeat([]chat.Redraw{workerDied}, max(carried.Deaths, 0))
		d.Play.Redraws = slices.Concat(unplayed.Redraws, deaths, d.Play.Redraws)
		finished := d.Play.Status == cell.Done || d.Play.Status == cell.Failed
		if carried.Earlier && !finished {
			unplayed.Redraws = slices.Concat(d.Play.Redraws, []chat.Redraw{d.redraw()})
			continue
		}
		d.Play.Retries += carried.Deaths
		return r.unpack(d)
	}
}

var workerDied = chat.Redraw{Cause: "a worker died", Doubtful: true}

// redraw is what ordering a cell again comes to, after a delivery that has no finished play.
func (d Delivery) redraw() chat.Redraw {
	if d.Loss != nil {
		return d.Loss.Redraw()
	}
	return chat.Redraw{Cause: "the play could not be kept", Doubtful: true}
}

// afterCarrier takes in a carrier's error. After a fatal one the order stays out and is collected later,
// so nothing is drawn again.
func (r remote) afterCarrier(err error) error {
	if loss, lost := errors.AsType[*chat.Loss](err); lost && loss.Fatal {
		r.host.workers.stranded.Store(true)
		return chat.BeforeArm(loss)
	}
	return err
}

func (r remote) order(job cell.Job) Order {
	p, s := r.host.plan, r.host.scenes[job.Scene]
	return Order{
		Build:   Build(),
		Spec:    disk.Rel(p.Workshop, p.Spec.Path),
		Driver:  driver,
		Key:     job.Key,
		Arm:     pricedHash(r.arm),
		Task:    taskHash(s, s.Case(job.CaseID)),
		Piece:   r.piece,
		Timeout: p.Spec.Timeout,
		Left:    job.Left,
	}
}

// orderID is the same for every driver that shares a batch, so that each can collect another's orders.
func (r remote) orderID(job cell.Job, try int) string {
	parts := []string{job.Arm, job.Scene, job.CaseID, strconv.Itoa(job.Seed), strconv.Itoa(try)}
	if r.draw > 0 {
		parts = append(parts, strconv.Itoa(r.draw))
	}
	hash := seal.Hash(parts...)
	return r.host.plan.Spec.Name + "-" + r.host.workers.batch + "-" + hash[:20]
}

func (r remote) unpack(d Delivery) (play cell.Play, err error) {
	play = d.Play
	play.Scores = d.Scores
	if d.Changes != nil {
		play.Changes, err = workdir.Save(r.host.runDir, d.Changes)
		if err != nil {
			spent := cell.Play{Key: play.Key, Usage: play.Usage, Conversation: play.Conversation, Redraws: play.Redraws}
			return spent, err
		}
	}
	switch {
	case d.Loss != nil:
		return play, d.Loss
	case d.Shortfall != nil:
		d.Shortfall.Payer = budget.Arm(play.Arm)
		return play, *d.Shortfall
	case d.Edited != "":
		return play, d.Edited
	case d.Fault != "":
		return play, errors.New("on a worker: " + d.Fault)
	}
	return play, nil
}
