package play

import (
	"context"
	"errors"
	"sync"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
)

// A Filler plays and scores orders on a worker, from that worker's own files.
// It opens each arm when it is first needed. It is safe for concurrent use. Close it.
type Filler struct {
	host *Host
	// opened holds, for each arm, the function that opens it once.
	opened sync.Map
}

// NewFiller contacts nothing. say hears of the slow steps.
func NewFiller(p *plan.Plan, say func(string)) *Filler {
	// The driver scores the server axes from the play.
	return &Filler{host: NewHost(plan.WithServerAxes(p, nil), "", nil, say)}
}

// Close stops the servers that were launched.
func (f *Filler) Close() { f.host.Close() }

// Fill gives an error only if ctx ends.
func (f *Filler) Fill(ctx context.Context, o Order) (Delivery, error) {
	a := f.armOf(o)
	if a == nil {
		cause := "its files give the arm " + o.Key.Arm + " another hash or price, or its ref names another commit"
		return Refusal(o.Key, cause, SameCheckout), nil
	}
	s, c := f.taskOf(o)
	if c == nil {
		return Refusal(o.Key, "its files give the task of "+o.Key.String()+" another hash", SameCheckout), nil
	}
	own, err := f.openOnce(ctx, a, o.Piece)
	if ctx.Err() != nil {
		return Delivery{}, ctx.Err()
	}
	if err != nil {
		return refusalToOpen(o.Key, err), nil
	}
	player, closeVisit := f.host.forCell(a, own)
	defer closeVisit()
	job := s.Job(a.Name, c, o.Key.Seed)
	job.Allow = budget.Within(o.Left)
	play, err := player.Play(ctx, job)
	play.Key = o.Key
	var scores []cell.Score
	if play.Status != "" {
		// If a check cannot be finished here, the driver tries it, and the play is kept either way.
		scores, _ = s.Score(ctx, play, f.host.SceneEnv())
	}
	return f.deliver(play, scores, err), ctx.Err()
}

// armOf finds an arm by its hash. Of several that are alike, it prefers the one with the order's name.
func (f *Filler) armOf(o Order) (found *arm.Arm) {
	for _, a := range f.host.plan.Arms {
		matches := pricedHash(a) == o.Arm && !a.Traits().Recorded
		if matches && (found == nil || a.Name == o.Key.Arm) {
			found = a
		}
	}
	return found
}

// taskOf gives a nil case unless this worker's is the one that was ordered.
func (f *Filler) taskOf(o Order) (*scene.Scene, *scene.Case) {
	s := f.host.scenes[o.Key.Scene]
	if s == nil {
		return nil, nil
	}
	c := s.Case(o.Key.CaseID)
	if c == nil || taskHash(s, c) != o.Task {
		return nil, nil
	}
	return s, c
}

func (f *Filler) openOnce(ctx context.Context, a *arm.Arm, piece string) (cell.Player, error) {
	open, _ := f.opened.LoadOrStore(a, sync.OnceValues(func() (cell.Player, error) {
		// A launched server must outlast the cell that happened to be first.
		return f.open(context.WithoutCancel(ctx), a, piece)
	}))
	return open.(func() (cell.Player, error))()
}

func (f *Filler) open(ctx context.Context, a *arm.Arm, piece string) (cell.Player, error) {
	if a.Piece != nil {
		a = a.WithSystem(piece)
	}
	p := f.host.plan
	if err := errors.Join(f.host.armsReady([]*arm.Arm{a}), p.ScenesReady(), usersReady(p)); err != nil {
		return nil, err
	}
	if err := plan.TryServers(ctx, p, []*arm.Arm{a}, f.host.SceneEnv()); err != nil {
		return nil, err
	}
	return f.host.open(ctx, a, false)
}

func refusalToOpen(key cell.Key, err error) Delivery {
	if loss, lost := errors.AsType[*chat.Loss](err); lost {
		return Refusal(key, loss.Cause, loss.Way)
	}
	if mistake, ok := errors.AsType[*fault.Error](err); ok {
		cause := fault.FirstLine(mistake)
		return Refusal(key, cause, "on the worker, "+mistake.Way)
	}
	return Refusal(key, err.Error(), "fix that on the worker")
}

func (f *Filler) deliver(play cell.Play, scores []cell.Score, err error) Delivery {
	// A program's last words may hold a key that the spec does not name.
	play.Reason = redact.Text(play.Reason)
	for i := range scores {
		scores[i].Why = redact.Text(scores[i].Why)
	}
	d := Delivery{Play: play, Scores: scores, Changes: play.Work}
	d.Loss, _ = errors.AsType[*chat.Loss](err)
	d.Edited, _ = errors.AsType[proc.Edited](err)
	if short, ok := errors.AsType[budget.Shortfall](err); ok {
		d.Shortfall = &short
	} else if err != nil && d.Loss == nil && d.Edited == "" {
		d.Fault = text.Inert(f.host.pool.Keys.FromError(err.Error()))
	}
	return d
}
