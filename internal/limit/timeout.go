package limit

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"
)

// A Clock is a context that ends when its time is used up, and can be paused.
// Its Deadline is only its parent's, as its own moves: ask [Left].
type Clock struct {
	context.Context // ends with the cause DeadlineExceeded
	parent          context.Context
	timeout         time.Duration

	mu     sync.Mutex
	timer  *time.Timer
	used   time.Duration // before since
	since  time.Time
	pauses int
}

type clockKey struct{}

// WithTimeout is [context.WithTimeout] for time that [Pause] can stop.
func WithTimeout(parent context.Context, timeout time.Duration) (*Clock, context.CancelFunc) {
	inner, cancel := context.WithCancelCause(parent)
	c := &Clock{Context: inner, parent: parent, timeout: timeout, since: time.Now()}
	c.timer = time.AfterFunc(timeout, func() { cancel(context.DeadlineExceeded) })
	return c, func() {
		cancel(nil)
		c.timer.Stop()
	}
}

// Err tells a timeout from a cancellation, as any context does.
func (c *Clock) Err() error {
	err := c.Context.Err()
	if err != nil && errors.Is(context.Cause(c.Context), context.DeadlineExceeded) {
		return context.DeadlineExceeded
	}
	return err
}

// Value hides the inner context. Children that found it would take its
// Canceled for their error, and not ask Err.
func (c *Clock) Value(key any) any {
	if key == (clockKey{}) {
		return c
	}
	return c.parent.Value(key)
}

// AfterFunc spares each child a goroutine to watch Done.
func (c *Clock) AfterFunc(f func()) (stop func() bool) { return context.AfterFunc(c.Context, f) }

// Used is how long the clock has run.
func (c *Clock) Used() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pauses > 0 {
		return c.used
	}
	return c.used + time.Since(c.since)
}

type pauseKey struct{}

// WithPause has [Pause] call another function, for work that shares its clock with other work.
func WithPause(ctx context.Context, pause func() (resume func())) context.Context {
	return context.WithValue(ctx, pauseKey{}, pause)
}

// Pause stops the innermost clock of ctx, if it has one, until resume is called.
func Pause(ctx context.Context) (resume func()) {
	if pause, ok := ctx.Value(pauseKey{}).(func() func()); ok {
		return pause()
	}
	c, ok := ctx.Value(clockKey{}).(*Clock)
	if !ok {
		return func() {}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pauses++
	if c.pauses == 1 {
		c.timer.Stop()
		c.used += time.Since(c.since)
	}
	return c.resume
}

func (c *Clock) resume() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pauses--
	if c.pauses != 0 {
		return
	}
	c.since = time.Now()
	if c.Context.Err() == nil {
		c.timer.Reset(c.timeout - c.used)
	}
}

// Left is the time that ctx still has, and its clock's whole timeout. Neither
// reaches past its deadline.
func Left(ctx context.Context) (left, whole time.Duration) {
	left = math.MaxInt64
	if deadline, ok := ctx.Deadline(); ok {
		left = time.Until(deadline)
	}
	if c, ok := ctx.Value(clockKey{}).(*Clock); ok {
		return min(left, c.timeout-c.Used()), min(left, c.timeout)
	}
	return left, left
}

// Sleep waits, and gives the context's error if that ends first.
func Sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
