// Package strict plays the vendors' servers in tests, and refuses what they refuse.
// Start with [Server]. It shares no code with masterwork's own clients, so that a mistake there is not repeated here.
package strict

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Model is the name that every server answers under.
const Model = "m-1"

// A Server is one vendor's API. Set its fields before the first request.
//
// It knows a turn of its own by the ids of its calls or by its text, and demands back all that it put on that turn.
// So a turn that a test writes by hand needs an id and a text that the server has not used.
type Server struct {
	Vendor Vendor
	// Answer says what to do with each request that is not refused. It may be called by many at once.
	Answer func(Request) Answer

	// Key is demanded if it is set. It goes in the vendor's own header, or bare in KeyHeader.
	Key, KeyHeader string
	// Bind makes Messages act as the newest models do: thinking is tied to all that came before it,
	// and temperature, top_p and top_k are refused.
	Bind bool
	// Novel puts a field that no SDK knows on each turn and each call.
	// Responses and Messages have no object for a turn, so there it goes on the text.
	Novel bool
	// Pause is called after each event of a stream is sent. The context ends when the client leaves.
	Pause func(ctx context.Context, event string)
	// Fragment is how many characters an event of a stream holds. It is 5 if not set.
	Fragment int
	// Forget keeps no requests but the refused, and no turns, for a test that makes many thousands.
	Forget bool

	mu       sync.Mutex
	requests []Request
	answered int
	written  written
}

// A Request is what a server heard, in no dialect's words.
type Request struct {
	// Lines are "ROLE: TEXT", "thought TEXT", "call ID NAME ARGUMENTS", "result ID TEXT" and "image URL", in order.
	// A result's images follow it. Thinking that the server dropped is left out.
	Lines []string
	Tools []string // their names
	// Number counts from 0 the requests that were not refused.
	Number int
	Stream bool

	URL    string // the path and the query
	Header http.Header
	Body   string
	// Refusal is why it was refused, if it was.
	Refusal string
}

// Requests gives every POST so far, refused or not.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Refusals gives the reason for each refusal so far. An [Error] that a test asked for is not one.
func (s *Server) Refusals() (reasons []string) {
	for _, request := range s.Requests() {
		if request.Refusal != "" {
			reasons = append(reasons, request.Refusal)
		}
	}
	return reasons
}

// Stream gives the bytes that would stream an answer, with its usage, to a first request.
func (s *Server) Stream(answer Answer) []byte {
	h := s.newHearing(nil)
	h.wantsUsage = true
	var whole bytes.Buffer
	s.Vendor.dialect().stream(s.compose(h, answer), func(event string) { whole.WriteString(event) })
	return whole.Bytes()
}

// ServeHTTP answers a POST to any path that ends in the vendor's route. It lists no models.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	h := s.hear(r, body)
	if h.refusal != nil {
		s.fail(w, *h.refusal)
		return
	}
	answer := s.Answer(h.Request)
	if answer.Error != nil && (answer.Error.Status != 0 || !h.Stream) {
		s.fail(w, *answer.Error)
		return
	}
	reply := s.compose(h, answer)
	if !h.Stream {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, encode(s.Vendor.dialect().whole(reply)))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	s.Vendor.dialect().stream(reply, func(event string) {
		_, _ = io.WriteString(w, event)
		_ = http.NewResponseController(w).Flush()
		if s.Pause != nil {
			s.Pause(r.Context(), event)
		}
	})
}

// hear reads a request, judges it and keeps it.
func (s *Server) hear(r *http.Request, body []byte) *hearing {
	h := s.newHearing(r.Header.Clone())
	h.URL, h.Body = r.URL.RequestURI(), string(body)
	switch {
	case !strings.HasSuffix(r.URL.Path, s.Vendor.Route()):
		h.refuseWith(Error{Status: http.StatusNotFound, Message: "Invalid URL (POST " + r.URL.Path + ")"})
	case !s.hasKey(r.Header):
		h.refuseWith(s.Vendor.wrongKey())
	default:
		h.read(body)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	h.Number = s.answered
	if h.refusal == nil {
		s.answered++
	}
	if h.refusal != nil || !s.Forget {
		s.requests = append(s.requests, h.Request)
	}
	return h
}

func (s *Server) hasKey(header http.Header) bool {
	switch {
	case s.Key == "":
		return true
	case s.KeyHeader != "":
		return header.Get(s.KeyHeader) == s.Key
	case s.Vendor == Messages:
		return header.Get("X-Api-Key") == s.Key
	}
	return header.Get("Authorization") == "Bearer "+s.Key
}

func (s *Server) fail(w http.ResponseWriter, e Error) {
	if e.Wait > 0 && s.Vendor != Gemini {
		w.Header().Set("Retry-After", strconv.FormatFloat(e.Wait.Seconds(), 'f', -1, 64))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(cmp.Or(e.Status, http.StatusOK))
	_, _ = io.WriteString(w, encode(s.Vendor.errorBody(e)))
}
