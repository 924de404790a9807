package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
)

// Tries in all, by what went wrong. A server that is only busy gets the most.
const (
	triesUnreachable = 2
	triesBroken      = 4
	triesBusy        = 8
)

// triesSpared is how many refusals do not count as tries, when other requests
// were in flight: those were our own crowding.
const triesSpared = 16

// longestWait keeps a duration from overflowing.
const longestWait = 365 * 24 * time.Hour

// A setback is an attempt that brought no reply.
type setback struct {
	chat.Loss
	tries int           // how many attempts such a thing is worth
	after time.Duration // the wait that the server asked for, or 0
	busy  bool          // the server has too many requests, so all should slow down
}

// persist repeats an attempt, each time in its turn, until it answers or is not worth repeating.
// redrawn, unless it is nil, hears of each attempt that will be repeated, before the wait.
func (p *pacer) persist(
	ctx context.Context, redrawn func(chat.Redraw), attempt func() (chat.Reply, *setback),
) (chat.Reply, error) {
	var last *setback
	var wasted time.Duration // what setbacks took of the timeout
	for try, spared := 1, 0; ; try++ {
		t, err := p.enter(ctx, try > 1)
		if err != nil {
			return chat.Reply{}, chat.BeforeArm(err)
		}
		began := time.Now()
		reply, failed := attempt()
		took := time.Since(began)
		if failed == nil {
			p.leave(t, true)
			reply.Seconds = took.Seconds()
			reply.Retries = try - 1
			return reply, nil
		}

		left, timeout := limit.Left(ctx)
		queued, crowded := false, false
		if failed.busy && failed.after < timeout {
			queued, crowded = p.turnedAway(t, failed.after)
		} else {
			p.leave(t, false)
		}
		if err := ctx.Err(); err != nil {
			// A timeout is the arm's, unless setbacks took most of its time.
			if errors.Is(err, context.DeadlineExceeded) && last != nil && wasted > took {
				return reply, last.outOfTime()
			}
			return reply, err
		}
		if crowded && failed.tries > 1 && spared < triesSpared {
			spared++
		}
		last = failed
		if try-spared >= last.tries {
			if try > 1 {
				last.Cause += fmt.Sprintf(" (%d tries)", try)
			}
			return reply, &last.Loss
		}
		wait := cmp.Or(last.after, backoff(try-spared))
		if !queued && wait >= left {
			return reply, last.tooLongToWait(wait)
		}
		if redrawn != nil {
			redrawn(last.Redraw())
		}
		wasted += took
		if !queued {
			if err := limit.Sleep(ctx, wait); err != nil {
				return chat.Reply{}, chat.BeforeArm(err)
			}
			wasted += wait
		}
	}
}

// backoff is the wait after so many failures.
func backoff(failures int) time.Duration {
	half := 125 * time.Millisecond << max(0, failures-1)
	return half + rand.N(half)
}

// outOfTime is the loss of a cell whose time ran out in the attempt after this setback.
// The model may have started on that attempt, so it is never free.
func (s *setback) outOfTime() *chat.Loss {
	s.Kind = "the time ran out after retries"
	s.Free = false
	return &s.Loss
}

// tooLongToWait is the loss of a cell that would spend all its time waiting.
func (s *setback) tooLongToWait(wait time.Duration) *chat.Loss {
	if s.after > 0 {
		s.Cause += fmt.Sprintf(" (it asks for a wait of %v, which is past the timeout)", wait.Round(time.Second))
		s.Way, s.Fatal = "wait, or raise the spec's timeout", true
	}
	return &s.Loss
}

// retryAfter reads the wait that a response asks for: in milliseconds, in
// seconds with or without a fraction, or as a date.
func retryAfter(h http.Header) time.Duration {
	if ms, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return time.Duration(min(ms*1e6, float64(longestWait)))
	}
	value := h.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds*1e9, float64(longestWait)))
	}
	if when, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(when))
	}
	return 0
}
