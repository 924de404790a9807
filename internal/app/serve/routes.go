package serve

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/limit"
)

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.inFlight.Add(1)
	defer s.inFlight.Add(-1)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	route := strings.TrimPrefix(r.URL.Path, "/v1")
	// A load balancer has no token, and this tells it nothing about the arm.
	if route == "/health" && (r.Method == http.MethodGet || r.Method == http.MethodHead) {
		send(w, http.StatusOK, object{"status": "ok"})
		return
	}
	d := dialectOf(r, route)
	p := admitClient(s.guard, r)
	if p == nil {
		p = s.route(w, r, d, route)
	}
	if p != nil {
		p.send(w, d)
	}
}

// dialectOf goes by the route, and for a route of no dialect's by the header that Anthropic's clients send.
func dialectOf(r *http.Request, route string) dialect.Dialect {
	for _, d := range dialect.All {
		if route == d.Facts().Route {
			return d
		}
	}
	if r.Header.Get("Anthropic-Version") != "" {
		return dialect.Messages
	}
	return dialect.Completions
}

func (s *server) route(w http.ResponseWriter, r *http.Request, d dialect.Dialect, route string) *problem {
	switch r.Method + " " + route {
	case "POST " + d.Facts().Route:
		return s.withBody(w, r, d, s.complete)
	case "POST /compress":
		return s.withBody(w, r, d, s.answerCompress)
	case "POST /mcp":
		return s.withBody(w, r, d, s.answerMCP)
	case "GET /mcp", "DELETE /mcp":
		w.Header().Set("Allow", http.MethodPost)
		return newProblem(http.StatusMethodNotAllowed, "method_not_allowed",
			"/mcp takes only POST; connect with streamable HTTP, and not with SSE")
	case "GET /models":
		send(w, http.StatusOK, object{"object": "list", "data": []object{s.listing()}, "has_more": false})
	case "GET /models/" + s.arm.Name:
		send(w, http.StatusOK, s.listing())
	case "POST /v1/messages":
		return newProblem(http.StatusNotFound, "not_found", "give an Anthropic client this address without its /v1")
	default:
		return newProblem(http.StatusNotFound, "not_found",
			"this server has POST /v1/chat/completions, /v1/responses, /v1/messages, /v1/compress and /mcp, "+
				"and GET /v1/models and /health")
	}
	return nil
}

// listing describes the arm as a model, with OpenAI's fields and then Anthropic's.
func (s *server) listing() object {
	return object{
		"id":       s.arm.Name,
		"object":   "model",
		"created":  s.began.Unix(),
		"owned_by": "masterwork",
		"root":     cmp.Or(s.arm.Needs().Model.Name, s.arm.Name),

		"type":         "model",
		"display_name": s.arm.Name,
		"created_at":   s.began.UTC().Format(time.RFC3339),
	}
}

// A bodyHandler answers a request whose body has been read.
type bodyHandler func(w http.ResponseWriter, r *http.Request, d dialect.Dialect, body []byte) *problem

// withBody reads a body within the limits, and holds its room until it has been answered.
func (s *server) withBody(w http.ResponseWriter, r *http.Request, d dialect.Dialect, handle bodyHandler) *problem {
	// Room is taken before the body is read, so that many large requests wait in their connections and not in memory.
	size := r.ContentLength
	if size < 0 || size > limit.Request {
		size = limit.Request
	}
	if s.room.Acquire(r.Context(), size) != nil {
		return bad("the client went away")
	}
	body, p := readBody(w, r)
	s.room.Release(size - int64(len(body)))
	defer s.room.Release(int64(len(body)))
	if p != nil {
		return p
	}
	return handle(w, r, d, body)
}

func (s *server) complete(w http.ResponseWriter, r *http.Request, d dialect.Dialect, body []byte) *problem {
	sent, err := d.ReadRequest(body)
	if err != nil {
		return bad("%v", err)
	}
	req, p := s.asker.request(sent, d)
	if p != nil {
		return p
	}
	return s.newAnswer(w, sent, d).give(r.Context(), req)
}

// bePatient gives a client so long to take what is written to it, and then gives up on it.
func bePatient(w http.ResponseWriter, patience time.Duration) {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(patience)) // every connection of this server takes one
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, *problem) {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(clientPatience)) // every connection of this server takes one
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit.Request))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return nil, newProblem(http.StatusRequestEntityTooLarge, "request_too_large",
			"a request may hold at most "+limit.Size(limit.Request))
	}
	if err != nil {
		return nil, bad("the body could not be read: %v", err)
	}
	_ = control.SetReadDeadline(time.Time{})
	return body, nil
}
