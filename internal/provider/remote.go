package provider

import (
	"context"
	"net/http"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
)

// ErrFlood is returned for a reply that is larger than the limit.
var ErrFlood = dialect.ErrTooLarge

// Dialect is the API that the model's server speaks.
func (m *Model) Dialect() dialect.Dialect { return dialect.Of(m.API) }

// A remote is a model behind a server. Retries, errors, keys and call ids are alike in every dialect.
type remote struct {
	*Model
	wire
	endpoint string // with a launched server's port filled in
	pace     *pacer
	quirks   *quirks
	passOn   bool // as on the [Pool]
	forAgent bool // its requests are an agent's, who may mend one that is refused
}

func newRemote(m *Model, endpoint string, pool *Pool, launched *server) remote {
	return remote{
		Model:    m,
		wire:     newWire(address(endpoint, m.Dialect().Facts().Route), m.headers(), pool, launched),
		endpoint: endpoint,
		pace:     pool.pacer(m),
		quirks:   &quirks{say: pool.Say, name: m.Place},
		passOn:   pool.PassOn,
	}
}

// Reply spells the request anew each time that the server refuses it in a way that has a known remedy.
// The model has not started then, so that is no redraw, unless the remedy is a guess.
func (r remote) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	spelt, notes := r.quirks.adjust(r.request(req))
	var tried []dialect.Adjustment
	retries := 0
	for {
		x, err := newExchange(r, spelt)
		if err != nil {
			return chat.Reply{}, err
		}
		x.tried = tried
		reply, err := r.pace.persist(ctx, req.Redrawn, func() (chat.Reply, *setback) { return x.attempt(ctx) })
		switch {
		case x.remedy != nil && ctx.Err() == nil:
			spelt = x.remedy.Apply(spelt)
			tried = append(tried, *x.remedy)
			retries += x.attempts - 1
			if x.remedy.Guess && req.Redrawn != nil {
				// Nothing shows that the error was about the spelling, so it may have been the arm's own.
				req.Redrawn(chat.Redraw{Cause: "the server refused a request, and did not say why", Doubtful: true})
			}
			continue
		case x.stopped != nil:
			return chat.Reply{Retries: reply.Retries}, x.stopped
		case err != nil:
			return reply, err
		}
		for _, a := range tried {
			r.keep(a)
			notes = append(notes, a.Note)
		}
		reply.Adjusted = notes
		reply.Retries += retries
		return r.finish(reply, req, x.relay)
	}
}

// keep has later requests spelt in a way that has worked. Until it has, the error may only have mentioned it.
//
// A guess is never kept, since the error may simply have passed. Nor are fields that were dropped
// for one client of serve dropped for all, as that client may have spoilt them.
func (r remote) keep(a dialect.Adjustment) {
	if !a.Guess && (!r.passOn && !r.forAgent || !a.Drops) {
		r.quirks.learn(a)
	}
}

// finish makes a reply fit to be scored and stored.
func (r remote) finish(reply chat.Reply, req chat.Request, relayed *relay) (chat.Reply, error) {
	reply = r.keys.fromTurn(reply)
	said := reply.Text
	reply.Text, reply.Reasoning = apart(reply.Text, reply.Reasoning)
	identify(reply.Calls, req.Messages)

	switch told := relayed.finish(); {
	case strings.HasPrefix(reply.Text, told):
		return reply, nil
	case said == "" && (reply.Finish != chat.Stopped || reply.Calls != nil):
		reply.Text = told // an error of the arm's own ended the stream, such as a filter's
		return reply, nil
	case reply.Text != said:
		r.quirks.learn(waitForWhole)
	}
	return chat.Reply{}, errRetracted
}

// request puts the model's name and params over a client's own.
func (r remote) request(req chat.Request) dialect.Request {
	req.Params = r.paramsOver(req.Params)
	if _, unseeded := r.Params["seed"]; unseeded {
		req.Seed = chat.NoSeed
	}
	return dialect.Request{Request: req, Model: r.Name, Stream: r.Stream || req.Hear != nil, StreamUsage: true}
}

// headerWith adds the headers that one request needs. A header that has a value already becomes a list.
func (r remote) headerWith(more http.Header) http.Header {
	if len(more) == 0 {
		return r.header
	}
	header := r.header.Clone()
	for name, values := range more {
		header.Set(name, strings.Join(append(header.Values(name), values...), ","))
	}
	return header
}

// apart takes reasoning out of the text, and puts it after any that came in a field of its own.
func apart(said, reasoned string) (text, reasoning string) {
	left, text := chat.SplitReasoning(said)
	if strings.Contains(reasoned, left) { // some servers send it in both places
		return text, reasoned
	}
	return text, strings.TrimSpace(reasoned + "\n\n" + left)
}

// usage trusts no count of zero, which is what servers that do not count send.
// The spec's price is used in place of a cost that the server reports.
func (m *Model) usage(r chat.Reply) (u chat.Usage) {
	if m.Price == nil {
		u.Cost = r.Usage.Cost
	}
	total := *r.Usage.Tokens
	if total <= 0 || total >= 1e12 || r.Input < 0 || r.Input > total {
		return u
	}
	u.Tokens = &total
	if m.Price != nil && r.Input > 0 {
		u.Cost = m.costOf(r, total-r.Input)
	}
	return u
}
