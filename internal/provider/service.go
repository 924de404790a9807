package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/specs"
)

// triesMisnamed is for a response that is more likely the spec's mistake than a passing fault.
const triesMisnamed = 2

// A Service is an agent behind an address. It has no dialect, but is reached, paced and retried as a model is.
type Service struct{ server *Model }

// ServerOf is the part of a service that it has in common with a model: its address, headers, keys and pace.
func ServerOf(spec *specs.HTTP) *specs.Model {
	return &specs.Model{
		Place:             spec.Place,
		Endpoint:          spec.URL,
		Headers:           spec.Headers,
		HeadersEnv:        spec.HeadersEnv,
		RequestsPerMinute: spec.RequestsPerMinute,
	}
}

// NewService contacts nothing.
func NewService(spec *specs.HTTP) *Service { return &Service{&Model{Model: *ServerOf(spec)}} }

// URL is the address that takes its requests.
func (s *Service) URL() string { return s.server.Endpoint }

// Identity covers its address and headers, and no key.
func (s *Service) Identity() []string { return []string{s.URL(), s.server.headersHash()} }

// Header has those that go with each request, keys included.
func (s *Service) Header() http.Header { return s.server.headers() }

// Ready says which of its variables cannot be used.
func (s *Service) Ready() error { return s.server.secretsReady() }

// Knock checks that something listens at its address, and sends it nothing.
func (s *Service) Knock(ctx context.Context) error {
	err := s.server.Knock(ctx)
	if loss, lost := errors.AsType[*chat.Loss](err); lost {
		loss.Way = wayToService
	}
	return err
}

const wayToService = "start the service, or fix the arm's url"

// Expect is [Pool.Expect] for a service.
func (s *Service) Expect(pool *Pool) { pool.Expect(s.server) }

// Open returns the service ready to be asked.
func (s *Service) Open(pool *Pool) *ServiceClient {
	m := s.server
	return &ServiceClient{remote{Model: m, wire: newWire(m.Endpoint, m.headers(), pool, nil), pace: pool.pacer(m)}}
}

// A ServiceClient posts to one service. It is safe for concurrent use.
type ServiceClient struct{ remote remote }

// A Question is one cell's request to a service.
type Question struct {
	// Body is called for each attempt.
	Body func() []byte
	// Read takes in a response that holds no error, and must not keep its bytes.
	// If it gives a loss, the question is asked again as a doubtful redraw.
	Read func(body []byte) *chat.Loss
	// Redrawn hears of each attempt that will be repeated.
	Redrawn func(chat.Redraw)
	// Acted is set for a question that is one turn of several, and reports whether the service has called a tool.
	// Such a question is not asked again once the service may have begun on it, since it would then act twice.
	Acted func() bool
}

// limited has the whole cell played again, in place of a question that cannot be repeated.
func (q Question) limited(s *setback) *setback {
	if s == nil || q.Acted == nil || s.Free && !q.Acted() {
		return s
	}
	s.Passing = s.tries > 1 && !s.Fatal
	s.Free = false
	s.tries = 1
	return s
}

// Ask repeats a question until Read accepts a response, or the service gives an error that is the arm's own.
// The reply has the time and the retries. Only after such an error has it anything more.
func (c *ServiceClient) Ask(ctx context.Context, q Question) (chat.Reply, error) {
	flooded := false
	attempt := func() (chat.Reply, *setback) {
		buffer := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(buffer)
		resp, err := c.remote.post(ctx, c.remote.header, q.Body(), func(r *http.Response) ([]byte, error) {
			return readWhole(r.Body, buffer)
		})
		switch {
		case errors.Is(err, ErrFlood):
			flooded = true
			return chat.Reply{}, nil
		case err != nil:
			return chat.Reply{}, c.broken(err)
		case resp.status/100 != 2 || holdsError(resp.body):
			return c.readError(readError(resp, false))
		}
		return chat.Reply{}, unreadable(q.Read(resp.body))
	}
	reply, err := c.remote.pace.persist(ctx, q.Redrawn, func() (chat.Reply, *setback) {
		reply, failed := attempt()
		return reply, q.limited(failed)
	})
	if flooded {
		return reply, ErrFlood
	}
	return reply, err
}

// holdsError reports whether a body has a field named error that is not empty. A reply beside it may be half a reply.
func holdsError(body []byte) bool {
	var sent struct{ Error json.RawMessage }
	var compact bytes.Buffer
	if json.Unmarshal(body, &sent) != nil || json.Compact(&compact, sent.Error) != nil {
		return false
	}
	return !slices.Contains([]string{"null", "false", "0", `""`, "{}", "[]"}, compact.String())
}

// unreadable is the setback of a response that was delivered, so it is never free. It is nil without a loss.
func unreadable(loss *chat.Loss) *setback {
	if loss == nil {
		return nil
	}
	s := &setback{Loss: *loss, tries: triesBroken}
	s.Free = false
	if s.Misnamed {
		s.tries = triesMisnamed
	}
	return s
}

func (c *ServiceClient) broken(err error) *setback {
	s := c.remote.broken(err)
	if s.Way == wayToServer {
		s.Way = wayToService
	}
	return s
}

// serviceTurnsAwayWithin is how soon a service must refuse, if it is taken not to have started.
const serviceTurnsAwayWithin = time.Second

// readError gives the reply that an error stands for if it is the arm's own doing, and otherwise a setback.
func (c *ServiceClient) readError(e serverError) (chat.Reply, *setback) {
	switch found := outcomeOfError(e); found {
	case badCall:
		return c.remote.keys.fromTurn(chat.Reply{Calls: []chat.Call{unparsedCall(e)}}), nil
	case answered:
		return c.remote.keys.fromTurn(chat.Reply{Text: e.Generation}), nil
	case doubtfulRedraw, freeRedraw:
		s := c.remote.setbackOf(e)
		// A service may pass on its own model's 429 after half its work.
		s.Free = found == freeRedraw && e.response.took <= serviceTurnsAwayWithin
		c.reword(s, e)
		return chat.Reply{}, s
	default:
		return chat.Reply{Finish: finishOf[found]}, nil
	}
}

// reword puts a service's way out in the place of a model's.
func (c *ServiceClient) reword(s *setback, e serverError) {
	status := e.Status
	aboutKey := e.refusesKey() || status == http.StatusForbidden
	switch {
	case s.Way == "", s.Fatal && !s.Misnamed && !aboutKey: // these are put alike for both
	case aboutKey && len(c.remote.HeadersEnv) == 0:
		s.Way = `export the service's key in a variable, and name that in http: headers_env: Authorization: "VARIABLE"`
	case aboutKey:
		s.Way = c.remote.wayToKey() + `, which must hold the header's whole value, such as "Bearer KEY"`
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		s.Way = "check the arm's url, which must be the whole address that takes a POST"
	case status/100 == 3:
		s.Way = "redirects are not followed; write the final address as the arm's url"
	case status == http.StatusTooManyRequests, status == http.StatusPaymentRequired, status >= 500 && !s.Fatal:
		s.Way = "wait, or set requests_per_minute in the arm's http"
	default:
		s.Way = "check the arm's body and headers against what the service takes"
	}
}
