package mine

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/masterwork/masterwork/internal/app/mine/logs"
)

// A relay is the sink of the histories. It passes events to another goroutine, so
// that parsing has one core, and redacting, counting and writing have another.
type relay struct {
	summary *Summary // only its skips are touched from the reading side
	batches chan []parcel
	failed  context.Context
	batch   []parcel
	bytes   int
}

// A parcel is an event, or else the beginning of a conversation.
type parcel struct {
	event  logs.Event
	begins *logs.Conversation
}

func (r *relay) Skip(why logs.Reason, kind, file string, line int) {
	r.summary.skip(why, kind, file, line)
}

func (r *relay) Begin(c logs.Conversation) {
	_ = r.add(parcel{begins: &c}) // the next event meets the same error
}

func (r *relay) Event(e logs.Event) error { return r.add(parcel{event: e}) }

func (r *relay) add(p parcel) error {
	r.batch = append(r.batch, p)
	r.bytes += len(p.event.Content) + 256
	if r.bytes < 256<<10 {
		return nil
	}
	return r.flush()
}

func (r *relay) flush() error {
	batch := r.batch
	r.batch, r.bytes = make([]parcel, 0, len(batch)), 0
	select {
	case r.batches <- batch:
		return nil
	case <-r.failed.Done():
		return r.failed.Err()
	}
}

// run gives the miner all that read sends to the relay.
func (r *relay) run(ctx context.Context, read func() error, m *miner) error {
	var group *errgroup.Group
	group, r.failed = errgroup.WithContext(ctx)
	r.batches = make(chan []parcel, 1)
	group.Go(func() error {
		defer close(r.batches)
		if err := read(); err != nil {
			return err
		}
		return r.flush()
	})
	group.Go(func() error {
		for batch := range r.batches {
			for _, p := range batch {
				if p.begins != nil {
					m.begin(*p.begins)
				} else if err := m.event(p.event); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return group.Wait()
}
