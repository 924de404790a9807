package provider

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/limit"
)

// barrenRounds is how often in a row a server may refuse all that is in flight
// before queueing is given up. Each request then spends its own tries, side by
// side with the others, so that a server that never relents soon stops the run.
const barrenRounds = 6

// A pacer gives turns to all requests for one name at one endpoint.
type pacer struct {
	mu       sync.Mutex
	window   window
	flying   int
	barren   int           // rounds without a reply
	interval time.Duration // between two requests
	next     time.Time     // no request leaves before this, unless it is zero
	queue    []chan ticket
	alarm    *time.Timer // for next
}

// A ticket is one request's turn.
type ticket struct {
	wave, size int // the window's, as it left
	alone      bool
}

// Expect tells the pool of a model that it may open later, so that the lowest
// requests_per_minute holds from the first request.
func (p *Pool) Expect(m *Model) { p.pacer(m) }

func (p *Pool) pacer(m *Model) *pacer {
	key := [3]string{m.Endpoint, m.Name}
	if m.server != nil {
		key[2] = m.server.Instance() // its endpoint has no port yet
	}
	most := p.Concurrency
	if most == 0 {
		most = math.MaxInt
	}
	shared, _ := p.pacers.LoadOrStore(key, &pacer{window: window{size: most, most: most}})
	pace := shared.(*pacer)
	pace.mu.Lock()
	defer pace.mu.Unlock()
	if m.Through {
		pace.window.open() // one cell of an agent may make many calls at once
	}
	if m.RequestsPerMinute > 0 {
		interval := min(float64(time.Minute)/m.RequestsPerMinute, float64(longestWait))
		pace.interval = max(pace.interval, time.Duration(interval))
	}
	return pace
}

// enter waits for a turn, with the clock of ctx paused. A retry goes first, so
// that it is not always the one too many.
func (p *pacer) enter(ctx context.Context, retry bool) (ticket, error) {
	p.mu.Lock()
	if len(p.queue) == 0 && p.open() {
		defer p.mu.Unlock()
		return p.issue(), nil
	}
	defer limit.Pause(ctx)()
	called := make(chan ticket, 1)
	if retry {
		p.queue = slices.Insert(p.queue, 0, called)
	} else {
		p.queue = append(p.queue, called)
	}
	p.call()
	p.mu.Unlock()

	select {
	case t := <-called:
		return t, nil
	case <-ctx.Done():
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.Index(p.queue, called); i >= 0 {
		p.queue = slices.Delete(p.queue, i, i+1)
	} else {
		p.flying-- // its turn came at the same moment
	}
	p.call()
	return ticket{}, ctx.Err()
}

// leave ends a turn that brought a reply, or a failure that says nothing of the load.
func (p *pacer) leave(t ticket, replied bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.flying--
	if replied {
		p.barren = 0
		p.window.grow(t)
	}
	p.call()
}

// turnedAway ends a turn that the server was too busy for. queued says that the
// next turn will include the wait; crowded, that the request was not alone.
func (p *pacer) turnedAway(t ticket, wait time.Duration) (queued, crowded bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.call()
	p.window.shrink(t, p.flying)
	p.flying--
	if p.barren >= barrenRounds {
		return false, false
	}
	if p.flying == 0 {
		p.barren++
		if wait == 0 {
			wait = backoff(p.barren) // no reply is on its way to set the pace
		}
	}
	if until := time.Now().Add(wait); until.After(p.next) {
		p.next = until
	}
	return true, !t.alone || p.flying > 0
}

func (p *pacer) hasRoom() bool { return p.flying < p.window.size || p.barren >= barrenRounds }

func (p *pacer) open() bool { return p.hasRoom() && (p.next.IsZero() || time.Until(p.next) <= 0) }

func (p *pacer) issue() ticket {
	p.next = time.Time{}
	if p.interval > 0 {
		p.next = time.Now().Add(p.interval)
	}
	p.flying++
	return ticket{p.window.wave, p.window.size, p.flying == 1}
}

// call gives turns to those waiting, and sets the alarm if only time is lacking.
func (p *pacer) call() {
	for len(p.queue) > 0 && p.open() {
		p.queue[0] <- p.issue()
		p.queue = p.queue[1:]
	}
	if p.alarm != nil {
		p.alarm.Stop()
		p.alarm = nil
	}
	if len(p.queue) > 0 && p.hasRoom() {
		p.alarm = time.AfterFunc(time.Until(p.next), func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.call()
		})
	}
}
