package provider

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/specs"
)

// A narrow server takes a second over each of so many requests at once, and
// refuses the rest. It has no socket, so it runs on synctest's clock.
type narrow struct {
	takes, status int
	retryAfter    string

	mu                  sync.Mutex
	busy, peak, refused int
	arrivals            []time.Time
}

func (n *narrow) RoundTrip(*http.Request) (*http.Response, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.arrivals = append(n.arrivals, time.Now())
	status, body, takes, load := http.StatusOK, choice(`"content": "4"`, "stop"), time.Second, 1
	if n.busy >= n.takes {
		status, body, takes, load = n.status, `{"error": "slow down"}`, 10*time.Millisecond, 0
		n.refused++
	}
	n.busy += load
	n.peak = max(n.peak, n.busy)
	n.mu.Unlock()
	time.Sleep(takes)
	n.mu.Lock()
	n.busy -= load
	return &http.Response{StatusCode: status, Header: http.Header{"Retry-After": {n.retryAfter}}, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func (n *narrow) open(t *testing.T, pool *Pool, spec specs.Model) chat.Model {
	spec.Endpoint = "http://127.0.0.1/v1"
	r, err := pool.reach(t.Context(), &Model{Model: spec})
	require.NoError(t, err)
	r.client.Transport = n
	return r
}

// crowd asks 64 at a time, and returns the errors.
func crowd(t *testing.T, model chat.Model, cells int64, timeout time.Duration) (errs []error) {
	var workers sync.WaitGroup
	var taken atomic.Int64
	var mu sync.Mutex
	for range 64 {
		workers.Go(func() {
			for taken.Add(1) <= cells {
				ctx, cancel := limit.WithTimeout(t.Context(), timeout)
				reply, err := model.Reply(ctx, chat.Request{})
				if cancel(); err != nil {
					mu.Lock()
					errs = append(errs, err)
					mu.Unlock()
				} else if reply.Seconds != 1 {
					t.Errorf("a reply of one second took %v", reply.Seconds)
				}
			}
		})
	}
	workers.Wait()
	return errs
}

func TestTheLowestRateSpacesEveryAttempt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, pool := &narrow{takes: 2, status: 429}, &Pool{Concurrency: 64}
		model := n.open(t, pool, specs.Model{Name: "m", RequestsPerMinute: 600})
		n.open(t, pool, specs.Model{Name: "m", RequestsPerMinute: 200})
		n.open(t, pool, specs.Model{Name: "m"})
		n.open(t, pool, specs.Model{Name: "other", RequestsPerMinute: 1})
		require.Empty(t, crowd(t, model, 100, 2*time.Second))
		require.Positive(t, n.refused)
		closest := time.Hour
		for i, at := range n.arrivals[1:] {
			closest = min(closest, at.Sub(n.arrivals[i]))
		}
		require.Equal(t, 300*time.Millisecond, closest)
	})
}

func TestConcurrencyBacksOffAndRecovers(t *testing.T) {
	for _, n := range []*narrow{{status: 429}, {status: 429, retryAfter: "1"}, {status: 529}, {status: 503, retryAfter: "0.5"}} {
		synctest.Test(t, func(t *testing.T) {
			n.takes = 2
			model, began := n.open(t, &Pool{Concurrency: 64}, specs.Model{}), time.Now()
			require.Empty(t, crowd(t, model, 1000, 2*time.Second))
			require.Less(t, n.refused, 200)
			require.Less(t, time.Since(began), 850*time.Second, "two at a time take 500, and one at a time 1000")

			n.takes = 64
			require.Empty(t, crowd(t, model, 300, 2*time.Second))
			require.Equal(t, 64, n.peak)
		})
	}
}

func TestAServerThatNeverRelentsSoonLosesEveryCell(t *testing.T) {
	for retryAfter, within := range map[string]time.Duration{"": time.Minute, "1": 15 * time.Second, "60": 11 * time.Minute, "86400": time.Second} {
		synctest.Test(t, func(t *testing.T) {
			n, began := &narrow{status: 429, retryAfter: retryAfter}, time.Now()
			errs := crowd(t, n.open(t, &Pool{Concurrency: 64}, specs.Model{}), 64, 5*time.Minute)
			require.Len(t, errs, 64)
			for _, err := range errs {
				require.ErrorAs(t, err, new(*chat.Loss))
			}
			require.Less(t, time.Since(began), within)
		})
	}
}

func TestRetryAfterHoldsTheOthersUntilTheyAreCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pace, began := (&Pool{}).pacer(&Model{}), time.Now()
		first, err := pace.enter(t.Context(), false)
		require.NoError(t, err)
		pace.turnedAway(first, time.Minute)

		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		_, err = pace.enter(ctx, false)
		require.ErrorIs(t, err, context.Canceled)

		_, err = pace.enter(t.Context(), false)
		require.NoError(t, err)
		require.Equal(t, time.Minute, time.Since(began))
	})
}
