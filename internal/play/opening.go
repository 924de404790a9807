package play

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/interrupt"
	"github.com/masterwork/masterwork/internal/plan"
)

// An opening makes a run's first done cell wait briefly for the other arms in flight.
// A mistyped model or refused tools then show before the run starts, and cost no attempt.
// A nil opening makes nothing wait.
type opening struct {
	// over spares later cells the lock.
	over atomic.Bool

	// services are the arms that are waited for however long they take.
	// Only a whole answer shows their paths and bodies to be right, and a wrong body may bring any error.
	services map[int]bool

	mu sync.Mutex
	// unheard has the arms that have yet to finish a cell, each with how many lost cells will stand for that.
	unheard  map[int]int
	allHeard chan struct{}
	misnamed *chat.Loss
	// suspected has a loss for each service that has not answered.
	suspected map[int]*chat.Loss
}

// newOpening is nil for a run that has started, and for one that has neither a gate nor cells of several turns.
func newOpening(g Grid, cells []int) *opening {
	if g.Run.Started() || g.Terms.Gate == nil && !plan.PlaysInTurns(g.Terms.Plan) {
		return nil
	}
	o := &opening{
		services:  map[int]bool{},
		unheard:   map[int]int{},
		allHeard:  make(chan struct{}),
		suspected: map[int]*chat.Loss{},
	}
	for _, i := range cells[:min(len(cells), g.concurrency())] {
		arm := g.Board.ArmOf(i)
		if g.Terms.Plan.Arms[arm].Needs().Service == nil {
			o.unheard[arm] = 1
			continue
		}
		o.unheard[arm]++
		o.services[arm] = true
	}
	return o
}

// await takes in how one cell of an arm ended. It returns the loss of a
// misnamed arm if the run must not start on this cell.
func (o *opening) await(ctx context.Context, arm int, loss *chat.Loss, started func() bool) error {
	if o == nil || o.over.Load() {
		return nil
	}
	if started() {
		o.hear(arm, nil)
		o.endIfAllHeard()
		return nil
	}
	o.hear(arm, loss)
	if loss != nil {
		// A lost cell starts nothing.
		return nil
	}
	o.wait(ctx)
	o.mu.Lock()
	defer o.mu.Unlock()
	misnamed := o.misnamed
	for _, arm := range slices.Sorted(maps.Keys(o.suspected)) {
		misnamed = cmp.Or(misnamed, o.suspected[arm])
	}
	if misnamed != nil && !started() {
		return misnamed
	}
	return nil
}

func (o *opening) wait(ctx context.Context) {
	for {
		select {
		case <-o.allHeard:
			return
		case <-ctx.Done():
			return
		case <-time.After(grace):
		}
		// After a Ctrl-C, the cells that it waits for may never start.
		if len(o.services) == 0 || interrupt.Asked(ctx) {
			return
		}
	}
}

func (o *opening) hear(arm int, loss *chat.Loss) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, unheard := o.unheard[arm]
	switch {
	case loss == nil:
		delete(o.suspected, arm)
	case loss.Misnamed && loss.Fatal:
		o.misnamed = loss
	case o.services[arm] && unheard:
		o.suspected[arm] = loss
	}
	if !unheard {
		return
	}
	o.unheard[arm]--
	if loss != nil && !loss.Fatal && o.unheard[arm] > 0 {
		return
	}
	delete(o.unheard, arm)
	if len(o.unheard) == 0 {
		close(o.allHeard)
	}
}

// endIfAllHeard must not end the opening sooner, since a cell may still be waiting for another arm.
func (o *opening) endIfAllHeard() {
	select {
	case <-o.allHeard:
		o.over.Store(true)
	default:
	}
}
