package play

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
)

// An opening makes a run's first done cell wait briefly for the other arms in flight.
// A mistyped model or refused tools then show before the run starts, and cost no attempt.
// A nil opening makes nothing wait.
type opening struct {
	// over spares later cells the lock.
	over atomic.Bool

	mu       sync.Mutex
	unheard  map[int]bool // the arms that have yet to finish a cell
	allHeard chan struct{}
	misnamed *chat.Loss
}

// newOpening is nil for a run that has started, and for one that has neither a gate nor tools.
func newOpening(g Grid, cells []int) *opening {
	if g.Run.Started() || g.Terms.Gate == nil && !g.Terms.Plan.UsesTools() {
		return nil
	}
	o := &opening{unheard: map[int]bool{}, allHeard: make(chan struct{})}
	for _, i := range cells[:min(len(cells), g.concurrency())] {
		o.unheard[g.Board.ArmOf(i)] = true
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
	select {
	case <-o.allHeard:
	case <-time.After(grace):
	case <-ctx.Done():
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.misnamed != nil && !started() {
		return o.misnamed
	}
	return nil
}

func (o *opening) hear(arm int, loss *chat.Loss) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if loss != nil && loss.Misnamed {
		o.misnamed = loss
	}
	if !o.unheard[arm] {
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
