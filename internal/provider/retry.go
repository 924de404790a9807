package provider

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
)

// Tries in all, by what went wrong. A server that is only busy gets the most.
const (
	triesUnreachable = 2
	triesBroken      = 4
	triesBusy        = 8
)

// A setback is an attempt that brought no reply.
type setback struct {
	chat.Loss
	tries int           // how many attempts such a thing is worth
	after time.Duration // the wait that the server asked for, or 0
}

// persist repeats an attempt until it answers or is not worth repeating.
func persist(ctx context.Context, attempt func() (chat.Reply, *setback)) (chat.Reply, error) {
	first := time.Now()
	var last *setback
	for try := 1; ; try++ {
		began := time.Now()
		reply, failed := attempt()
		if failed == nil {
			reply.Seconds, reply.Retries = time.Since(began).Seconds(), try-1
			return reply, nil
		}
		if err := ctx.Err(); err != nil {
			// A timeout is the arm's, unless setbacks took most of its time.
			if errors.Is(err, context.DeadlineExceeded) && last != nil && began.Sub(first) > time.Since(began) {
				return reply, &last.Loss
			}
			return reply, err
		}
		if last = failed; try >= last.tries {
			if try > 1 {
				last.Cause += fmt.Sprintf(" (%d tries)", try)
			}
			return reply, &last.Loss
		}

		backoff := 250 * time.Millisecond << (try - 1)
		wait := backoff/2 + rand.N(backoff/2)
		if last.after > 0 {
			wait = last.after
		}
		if deadline, ok := ctx.Deadline(); ok && wait >= time.Until(deadline) {
			if last.after > 0 {
				last.Cause += fmt.Sprintf(" (it asks for a wait of %v, which is past the timeout)", wait.Round(time.Second))
				last.Way, last.Fatal = "wait, or raise the spec's timeout", true
			}
			return reply, &last.Loss
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return reply, ctx.Err()
		}
	}
}

// retryAfter reads the wait that a response asks for: in milliseconds, in
// seconds with or without a fraction, or as a date.
func retryAfter(h http.Header) time.Duration {
	const longest = 365 * 24 * time.Hour
	if ms, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return time.Duration(min(ms*1e6, float64(longest)))
	}
	value := h.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds*1e9, float64(longest)))
	}
	if when, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(when))
	}
	return 0
}
