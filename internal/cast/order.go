package cast

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// Build names this masterwork. A worker of another could play or score otherwise.
var Build = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "unknown"
})

// An Order asks a worker for one cell. It names things by their hashes, so it
// holds no case and no key.
type Order struct {
	Build  string   `json:"build"`
	Spec   string   `json:"spec"`   // from the workshop
	Driver string   `json:"driver"` // new with each process
	Key    cell.Key `json:"cell"`
	Arm    string   `json:"arm"`
	Task   string   `json:"task"`
	// Piece is the arm's text if a ceremony made it, which may have been after the worker's checkout.
	Piece   string        `json:"piece,omitempty"`
	Timeout time.Duration `json:"timeout"`
}

// A Delivery is a worker's answer. With no play, it has one of the last three.
type Delivery struct {
	Play    cell.Play    `json:"play"`
	Scores  []cell.Score `json:"scores"`
	Changes []byte       `json:"changes,omitempty"`

	Loss   *chat.Loss  `json:"loss,omitempty"`
	Edited proc.Edited `json:"edited,omitempty"`
	Fault  string      `json:"fault,omitempty"`
}

// pricedHash adds the price, which is no part of an arm's identity but gives its cost.
func pricedHash(a *arm.Arm) string {
	if a.Needs().Model == nil || a.Needs().Model.Price == nil {
		return a.Hash
	}
	return seal.Hash(a.Hash, fmt.Sprint(*a.Needs().Model.Price))
}

// taskHash covers all that shapes a cell and its counted scores, but its arm and its key.
func taskHash(s *scene.Scene, c *scene.Case) string {
	return seal.Hash(s.Hashes.Ask, s.Hashes.Axes, s.Hashes.World, s.Hashes.Workdir, c.RowHash.String(), strings.Join(s.Process, " "), strings.Join(s.Kept, " "))
}

// Refusal is the delivery of a worker that cannot play an order as it was meant.
func Refusal(key cell.Key, cause, way string) Delivery {
	return Delivery{Play: cell.Play{Key: key, Status: cell.Lost, Reason: cause}, Loss: &chat.Loss{Cause: cause, Way: way, Fatal: true, Misnamed: true}}
}

// SameCheckout is the way out of most refusals.
const SameCheckout = "give every worker the same checkout and the same masterwork as this machine, or stop it"

// Fill plays and scores an order from this cast's own files. Each arm is opened as it is first needed.
func (c *Cast) Fill(ctx context.Context, o Order) (d Delivery, err error) {
	index, task := -1, plan.Task{Seed: o.Key.Seed}
	for i, a := range c.plan.Arms {
		if pricedHash(a) == o.Arm && !a.Traits().Recorded && (index < 0 || a.Name == o.Key.Arm) {
			index = i
		}
	}
	for _, s := range c.plan.Scenes {
		if s.Name == o.Key.Scene {
			task.Scene, task.Case = s, s.Case(o.Key.CaseID)
		}
	}
	if index < 0 {
		return Refusal(o.Key, "its files give the arm "+o.Key.Arm+" another hash or price", SameCheckout), nil
	} else if task.Case == nil || taskHash(task.Scene, task.Case) != o.Task {
		return Refusal(o.Key, "its files give the task of "+o.Key.String()+" another hash", SameCheckout), nil
	}
	if err = c.openOnce(ctx, index, o.Piece); ctx.Err() != nil {
		return d, ctx.Err()
	} else if loss, lost := errors.AsType[*chat.Loss](err); lost {
		return Refusal(o.Key, loss.Cause, loss.Way), nil
	} else if f, ok := errors.AsType[*fault.Error](err); ok {
		cause, _, _ := strings.Cut(f.Error(), "\n")
		return Refusal(o.Key, cause, "on the worker, "+f.Way), nil
	} else if err != nil {
		return Refusal(o.Key, err.Error(), "mend that on the worker"), nil
	}
	d.Play, err = c.Play(ctx, index, task)
	if d.Play.Key = o.Key; d.Play.Status != "" {
		// If a check cannot be finished here, the driver tries, and the play is kept either way.
		d.Scores, _ = c.Score(ctx, task.Scene, d.Play)
	}
	// A program's last words may hold a key that the spec does not name.
	d.Changes, d.Play.Reason = d.Play.Work, redact.Text(d.Play.Reason)
	for i := range d.Scores {
		d.Scores[i].Why = redact.Text(d.Scores[i].Why)
	}
	d.Loss, _ = errors.AsType[*chat.Loss](err)
	if d.Edited, _ = errors.AsType[proc.Edited](err); err != nil && d.Loss == nil && d.Edited == "" {
		d.Fault = text.Inert(c.pool.Keys.FromError(err.Error()))
	}
	return d, ctx.Err()
}

func (c *Cast) openOnce(ctx context.Context, index int, piece string) error {
	a := c.plan.Arms[index]
	open, _ := c.opening.LoadOrStore(a, sync.OnceValue(func() error {
		if a.Spec.Piece != nil {
			a.System = piece
		}
		if err := errors.Join(c.ready([]*arm.Arm{a}), c.scenesReady()); err != nil {
			return err
		}
		// The launch must outlast the one cell that happened to be first.
		return c.open(context.WithoutCancel(ctx), index, false)
	}))
	return open.(func() error)()
}
