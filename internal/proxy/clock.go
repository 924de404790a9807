package proxy

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
)

// A clock keeps the time that calls wait for their server out of a cell's timeout and seconds, as for a model.
// An agent with another call under way is not waiting, and one that always has would otherwise never time out.
type clock struct {
	cell context.Context

	mu             sync.Mutex
	active, queued int
	resume         func() // nil while the cell's time runs
	changes        []change
	// paused is how long the cell's time has stood still, before since.
	paused time.Duration
	since  time.Time
}

// noticeable is the least wait that is more than the proxy's own work.
const noticeable = 50 * time.Millisecond

// mostPaused is how many timeouts' worth a cell may spend in the queue, so that pacing cannot keep it going for ever.
const mostPaused = 10

// A change is a moment at which a call began or ceased to wait, or to be answered.
type change struct {
	at               time.Time
	waiting, working int
}

// count adds to the calls that are under way, and to those of them that are in the server's queue.
func (c *clock) count(active, queued int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.active += active
	c.queued += queued
	allQueued := c.active > 0 && c.queued >= c.active
	switch {
	case allQueued && c.resume == nil:
		c.resume, c.since = limit.Pause(c.cell), time.Now()
	case !allQueued && c.resume != nil:
		c.resume()
		c.resume = nil
		c.paused += time.Since(c.since)
	}
}

// overdue gives the loss of a cell that has been in the queue for too long, or nil.
func (c *clock) overdue() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, timeout := limit.Left(c.cell); c.paused/mostPaused < timeout {
		return nil
	}
	const kind = "the agent's calls were in the queue for ten times the timeout"
	const way = "if the agent does stop by itself, raise the spec's timeout or lower its concurrency"
	return &chat.Loss{Cause: kind + "; " + way, Kind: kind, Way: way}
}

// note takes in a call that ends now. All but the attempt that answered it was waiting.
func (c *clock) note(began time.Time, answering time.Duration) {
	now := time.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.changes = append(c.changes,
		change{at: began, waiting: 1},
		change{at: now.Add(-answering), waiting: -1, working: 1},
		change{at: now, working: -1})
}

// waited is how long, before a moment, some call was waiting and none was being answered.
func (c *clock) waited(until time.Time) (total time.Duration) {
	slices.SortFunc(c.changes, func(a, b change) int { return a.at.Compare(b.at) })
	var state change
	for _, next := range c.changes {
		if next.at.After(until) {
			next.at = until
		}
		if state.waiting > 0 && state.working == 0 {
			total += next.at.Sub(state.at)
		}
		state = change{next.at, state.waiting + next.waiting, state.working + next.working}
	}
	return total
}

// grace is how long after a timeout the calls under way may still end, and so say what they took.
const grace = time.Second

// withGrace gives a context that ends with ctx, but a little later if that has timed out.
func withGrace(ctx context.Context) (_ context.Context, release func()) {
	inner, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopWatching := context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			_ = limit.Sleep(inner, grace) // it ends early if the session has
		}
		cancel()
	})
	return inner, func() {
		stopWatching()
		cancel()
	}
}

// A callContext ends a call for its cell's reason, so that a timeout is still told from a cancellation.
type callContext struct {
	context.Context
	cell context.Context
}

func (c callContext) Err() error {
	err := c.Context.Err()
	if err != nil && c.cell.Err() != nil {
		return c.cell.Err()
	}
	return err
}
