package play

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/masterwork/masterwork/internal/arm"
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
			continue
		}
		if err != nil {
			if loss, lost := errors.AsType[*chat.Loss](err); lost && loss.Fatal {
				w.stranded.Store(true)
			}
			return unplayed, err
		}
		var d Delivery
		if json.Unmarshal(carried.Delivery, &d) != nil || d.Play.Key != job.Key {
			cause := "a worker delivered something other than " + job.String()
			return unplayed, &chat.Loss{Cause: cause, Way: SameCheckout, Fatal: true}
		}
		finished := d.Play.Status == cell.Done || d.Play.Status == cell.Failed
		if carried.Earlier && !finished {
			continue
		}
		d.Play.Retries += carried.Deaths
		return r.unpack(d)
	}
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
	}
}

// orderID is the same for every driver that shares a batch, so that each can collect another's orders.
func (r remote) orderID(job cell.Job, try int) string {
	hash := seal.Hash(job.Arm, job.Scene, job.CaseID, strconv.Itoa(job.Seed), strconv.Itoa(try))
	return r.host.plan.Spec.Name + "-" + r.host.workers.batch + "-" + hash[:20]
}

func (r remote) unpack(d Delivery) (play cell.Play, err error) {
	play = d.Play
	play.Scores = d.Scores
	if d.Changes != nil {
		play.Changes, err = workdir.Save(r.host.runDir, d.Changes)
		if err != nil {
			return cell.Play{Key: play.Key, Usage: play.Usage}, err
		}
	}
	switch {
	case d.Loss != nil:
		return play, d.Loss
	case d.Edited != "":
		return play, d.Edited
	case d.Fault != "":
		return play, errors.New("on a worker: " + d.Fault)
	}
	return play, nil
}
