package play

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// grace lets the cells in flight, which are paid for, finish after a stop.
const grace = 2 * time.Second

// Each works through the items in order, so many at once, until one gives an error.
// It returns that first error.
func Each[T any](ctx context.Context, concurrency int, items []T, work func(context.Context, T) error) error {
	working, cancel := context.WithCancel(ctx)
	defer cancel()
	var failure atomic.Pointer[error]
	var taken atomic.Int64
	worker := func() {
		for failure.Load() == nil {
			n := int(taken.Add(1)) - 1
			if n >= len(items) {
				return
			}
			err := ctx.Err()
			if err == nil {
				err = work(working, items[n])
			}
			if err == nil {
				continue
			}
			first := failure.CompareAndSwap(nil, new(err))
			if first {
				time.AfterFunc(grace, cancel)
			}
		}
	}
	var workers sync.WaitGroup
	for range min(concurrency, len(items)) {
		workers.Go(worker)
	}
	workers.Wait()
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}
