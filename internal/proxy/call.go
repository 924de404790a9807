package proxy

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/seal"
)

// A call is one request of an agent's. A harness may make several of the server for it.
type call struct {
	session *Session
	request *http.Request
	route   string
	body    []byte
	out     *outlet
	// topic is alike for a request and for the agent's mended one.
	topic seal.Digest
	// waited is how long it has spent in the server's queue, and on attempts that failed.
	waited time.Duration
}

// errLeaked ends a cell whose model has said a key.
var errLeaked = errors.New("the model's reply held a key, so it was kept from the command")

// ask makes one request of the server, within the budget, and counts what it took.
// use says under which model it is counted, and is nil for a request that is free.
func (c *call) ask(
	ctx context.Context, use *model, send func(context.Context) (chat.Reply, error),
) (chat.Reply, error) {
	s := c.session
	if s.isOver() {
		return chat.Reply{}, errOver
	}
	if err := s.clock.overdue(); err != nil {
		return chat.Reply{}, err
	}
	if err := s.tally.begin(s.job.Allow); err != nil {
		return chat.Reply{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	inQueue := func() (resume func()) {
		s.clock.count(0, 1)
		// A request that nobody waits for any more is not sent.
		keep := context.AfterFunc(c.request.Context(), cancel)
		return func() {
			keep()
			s.clock.count(0, -1)
		}
	}
	s.clock.count(1, 0)
	began := time.Now()
	reply, err := send(callContext{limit.WithPause(ctx, inQueue), s.clock.cell})
	s.clock.count(-1, 0)

	answering := time.Duration(reply.Seconds * float64(time.Second))
	if _, rejected := errors.AsType[*provider.Rejection](err); rejected {
		answering = time.Since(began) // the time of an agent's own mistake is its own
	}
	s.clock.note(began, answering)
	c.waited += time.Since(began) - answering
	s.tally.end(use, reply, err, s.job.Allow)
	if err == nil && reply.Leaked {
		return reply, errLeaked
	}
	return reply, err
}

// forwardOf is the request as the provider takes it.
func (c *call) forwardOf(body dialect.Body) provider.Forward {
	route := c.route
	if query := c.request.URL.RawQuery; query != "" {
		route += "?" + query
	}
	return provider.Forward{
		Dialect: c.out.dialect, Route: route, Header: c.request.Header, Body: body,
		Redrawn: c.session.failures.redrawn,
	}
}

// decline refuses a request that a client makes only to see whether it can. The user is told.
func (c *call) decline(why string) {
	c.session.failures.warn(why)
	c.out.refuse(http.StatusNotFound, why)
}

// reject refuses one request as a server would. The agent may mend it.
func (c *call) reject(status int, why string) {
	loss := &chat.Loss{Cause: why, Kind: "the proxy rejected a request"}
	c.fail(&provider.Rejection{Loss: loss, Refusal: dialect.Error{Status: status, Message: why}}, provider.Response{})
}

// cannot ends the run, for a request that the proxy will never pass on.
// An agent that went on without it would be scored on the proxy's shortcoming.
func (c *call) cannot(cause, way string) {
	c.fail(&chat.Loss{Cause: cause, Way: way, Fatal: true, Free: true, Misnamed: true}, provider.Response{})
}

// fail deals with a request that brought no reply. given is the server's own response, if that can be passed on.
func (c *call) fail(err error, given provider.Response) {
	s := c.session
	rejection, rejected := errors.AsType[*provider.Rejection](err)
	loss, lost := errors.AsType[*chat.Loss](err)
	switch {
	case rejected:
		s.failures.rejected(c.topic, seal.Sum(string(c.body)), rejection.Loss)
		if given.Status == 0 {
			c.out.fail(rejection.Refusal)
		} else {
			c.out.pass(given)
		}
		return
	case lost && (c.out.begun || s.clock.cell.Err() != nil):
		// The proxy cannot try again after half a reply, but the agent may.
		if again := s.failures.undelivered(loss); !again {
			s.halt(loss)
		}
	case errors.Is(err, errOver), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		c.noteIfAbandoned()
	default:
		s.halt(err)
	}
	c.out.refuse(http.StatusBadGateway, "masterwork's proxy has no reply: the cell's record says why")
}

// noteIfAbandoned reports whether the agent gave up on a call that had been kept waiting.
// What it then does shows how busy the server was, and must not be scored.
func (c *call) noteIfAbandoned() bool {
	s := c.session
	if c.request.Context().Err() == nil || s.agent.Err() != nil || c.waited < noticeable {
		return false
	}
	const kind = "the agent gave up on a call that was waiting for its server"
	const way = "raise the agent's own timeout for a call, or lower the spec's concurrency"
	s.failures.undelivered(&chat.Loss{Cause: kind, Kind: kind, Way: way})
	return true
}
