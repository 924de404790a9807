package cast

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
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/workdir"
	"github.com/masterwork/masterwork/seal"
)

var driver = rand.Text()

// A remote is the player of an arm whose cells go to workers.
type remote struct {
	*Cast
	arm  *arm.Arm
	task plan.Task
}

// Play takes up what an earlier driver of the same sitting ordered, so a cell
// that finished while that lay dead is not drawn again, unless it was lost.
func (r remote) Play(ctx context.Context, job cell.Job) (cell.Play, error) {
	o := Order{
		Build: Build(), Spec: disk.Rel(r.plan.Workshop, r.plan.Spec.Path), Driver: driver, Key: job.Key,
		Arm: pricedHash(r.arm), Task: taskHash(r.task.Scene, r.task.Case), Piece: r.Pieces[r.arm.Name].Text, Timeout: r.plan.Spec.Timeout,
	}
	order, err := json.Marshal(o)
	for try := 0; err == nil; try++ {
		var carried cell.Carried
		id := r.plan.Spec.Name + "-" + r.Sitting + "-" + seal.Hash(job.Arm, job.Scene, job.CaseID, strconv.Itoa(job.Seed), strconv.Itoa(try))[:20]
		if carried, err = r.Carrier.Carry(ctx, id, order); err != nil && carried.Earlier && ctx.Err() == nil {
			err = nil
			continue
		} else if loss, lost := errors.AsType[*chat.Loss](err); err != nil {
			r.Stranded.CompareAndSwap(false, lost && loss.Fatal)
			break
		}
		var d Delivery
		if json.Unmarshal(carried.Delivery, &d) != nil || d.Play.Key != job.Key {
			err = &chat.Loss{Cause: "a worker delivered something other than " + job.String(), Way: SameCheckout, Fatal: true}
		} else if !carried.Earlier || d.Play.Status == cell.Done || d.Play.Status == cell.Failed {
			d.Play.Retries += carried.Deaths
			return r.unpack(d)
		}
	}
	return cell.Play{Key: job.Key}, err
}

func (r remote) unpack(d Delivery) (play cell.Play, err error) {
	play = d.Play
	if play.Scores = d.Scores; d.Changes != nil {
		if play.Changes, err = workdir.Save(r.Run, d.Changes); err != nil {
			return cell.Play{Key: play.Key}, err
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
