package provider

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
)

// A Forwarder takes an agent's own requests to a model's server.
// Their pace, retries, errors and keys are those of any request to that model.
type Forwarder struct {
	model *Model
	// remotes has one for each dialect that the server is spoken to in.
	remotes map[dialect.Dialect]remote
}

// OpenForwarder launches the model's server, if it has one. A failure is a fatal [chat.Loss].
func (p *Pool) OpenForwarder(ctx context.Context, m *Model) (*Forwarder, error) {
	f := &Forwarder{model: m, remotes: map[dialect.Dialect]remote{}}
	for _, d := range dialect.All {
		if !f.Speaks(d) {
			continue
		}
		spoken := *m
		spoken.API = d.Facts().API
		r, err := p.reach(ctx, &spoken)
		if err != nil {
			return nil, err
		}
		r.forAgent = true
		f.remotes[d] = r
	}
	return f, nil
}

// Speaks reports whether a request in this dialect can go on as it is.
func (f *Forwarder) Speaks(d dialect.Dialect) bool {
	return !f.model.Simulated() && (f.model.AnyAPI || d == f.model.Dialect())
}

// Asking is the model under the name that an agent chose, for a request that has been translated.
func (f *Forwarder) Asking(name string) chat.Model {
	if f.model.Simulated() {
		return simulated{f.model}
	}
	r := f.remotes[f.model.Dialect()]
	named := *r.Model
	named.Name = name
	r.Model = &named
	return r
}

// A Forward is one request of an agent's.
type Forward struct {
	Dialect dialect.Dialect
	// Route is below the base address, with any query.
	Route  string
	Header http.Header // the agent's
	Body   dialect.Body
	// Turn is set when it asks for a model's turn. The reply to any other is read only for its usage.
	Turn bool
	// ManyChoices is as on a [dialect.Passed].
	ManyChoices bool
	// DropUsage keeps back the usage of a stream, which the agent did not ask for.
	DropUsage bool
	// Redrawn is as on a [chat.Request].
	Redrawn func(chat.Redraw)
	// Live, unless it is nil, is given the start of a stream as that comes. The request is not tried again after that.
	Live func(Response)
}

// A Response is what a server sent, with the keys struck out. Its Body lacks what [Forward.Live] has been given.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Forward gives the reply, and the response that the agent is to get.
// An error is a [Rejection], a [chat.Loss], [ErrFlood] or the context's own.
func (f *Forwarder) Forward(ctx context.Context, req Forward) (chat.Reply, Response, error) {
	r := f.remoteFor(req)
	x := &exchange{remote: r, body: req.Body.Bytes(), passage: &passage{Forward: req}}
	x.req.Params = req.Body.Fields
	reply, err := r.pace.persist(ctx, req.Redrawn, func() (chat.Reply, *setback) { return x.attempt(ctx) })
	if x.stopped != nil {
		err = x.stopped
	}
	response := x.passage.response
	reply = r.keys.fromTurn(reply)
	reply.Text, reply.Reasoning = apart(reply.Text, reply.Reasoning)
	if response.Status == http.StatusOK {
		reply.Leaked = reply.Leaked || x.passage.leaked || r.keys.InJSON(string(response.Body))
	} else {
		response.Body = []byte(r.keys.FromError(string(response.Body)))
	}
	return reply, response, err
}

// remoteFor has the request's own address and headers.
func (f *Forwarder) remoteFor(req Forward) remote {
	r, speaks := f.remotes[req.Dialect]
	if !speaks {
		r = f.remotes[f.model.Dialect()]
	}
	r.wire = r.at(routeOf(r.endpoint, r.Dialect(), req.Route))
	header := withoutOwnHeaders(req.Header)
	for name, values := range r.header {
		_, ofSpec := r.Headers[name]
		isDefault := !ofSpec && (name == "User-Agent" || r.Dialect().Facts().Headers[name] != "")
		if !isDefault || header[name] == nil {
			header[name] = values
		}
	}
	r.header = header
	return r
}

// routeOf joins the queries of both. Anthropic's base address is often written without its /v1.
func routeOf(endpoint string, d dialect.Dialect, route string) string {
	base, baseQuery, _ := strings.Cut(endpoint, "?")
	path, query, _ := strings.Cut(route, "?")
	if d == dialect.Messages && !strings.HasSuffix(base, "/v1") {
		base += "/v1"
	}
	if both := strings.Trim(baseQuery+"&"+query, "&"); both != "" {
		return base + path + "?" + both
	}
	return base + path
}

// ownHeaders describe one connection, or carry the credentials of one side. They never pass through.
var ownHeaders = []string{
	"Accept-Encoding", "Connection", "Content-Encoding", "Content-Length", "Expect", "Keep-Alive", "Te", "Trailer",
	"Transfer-Encoding", "Upgrade", "Proxy-Authorization", "Proxy-Connection",
	"Authorization", "X-Api-Key", "Api-Key", "Cookie", "Set-Cookie",
}

func withoutOwnHeaders(header http.Header) http.Header {
	passed := make(http.Header, len(header))
	for name, values := range header {
		if !slices.Contains(ownHeaders, name) {
			passed[name] = values
		}
	}
	return passed
}

// ParamsInto puts the model's params over an agent's fields. A limit on tokens replaces one under any name.
func (m *Model) ParamsInto(body dialect.Body, d dialect.Dialect) {
	limits := d.Facts().LimitParams
	if slices.ContainsFunc(limits, func(name string) bool { return m.Params[name] != nil }) {
		for _, name := range limits {
			delete(body.Fields, name)
		}
	}
	maps.Copy(body.Fields, m.paramsOver(body.Fields))
	if _, unseeded := m.Params["seed"]; unseeded {
		delete(body.Fields, "seed")
	}
}

// Listed gives what the server says at a route that lists its models. It is not ok if that says nothing.
func (f *Forwarder) Listed(ctx context.Context, req Forward) (body []byte, ok bool) {
	if f.model.Simulated() {
		return nil, false
	}
	r := f.remoteFor(req)
	var listing dialect.Fields
	if !r.get(ctx, r.url, &listing) {
		return nil, false
	}
	body = dialect.Body{Fields: listing}.Bytes()
	return body, !r.keys.InJSON(string(body))
}
