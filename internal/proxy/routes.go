package proxy

import (
	"bytes"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

// modelsRoute takes no part that begins with a dot, since that could lead to another route with the real key.
var modelsRoute = regexp.MustCompile(`^/models(/\w[\w.:@-]*)*$`)

// storedRoute matches the routes at which a vendor gives back what it keeps.
var storedRoute = regexp.MustCompile(
	`^/(responses|chat|messages|conversations|files|vector_stores|assistants|threads|batches|containers|skills)\b`)

func (s *Session) handle(w http.ResponseWriter, r *http.Request) {
	if !s.handlers.enter() {
		panic(http.ErrAbortHandler)
	}
	defer s.handlers.Done()
	defer s.haltOnPanic()

	route, admitted := s.routeOf(r)
	c := &call{session: s, request: r, route: route, out: &outlet{w: w, dialect: dialectOf(r, route)}}
	side, isSide := sideRoutes[route]
	isTurn := route == c.out.dialect.Facts().Route
	switch {
	case !admitted:
		c.out.refuse(http.StatusUnauthorized, "this is another cell's proxy; use the address that you were given")
	case r.Method == http.MethodGet && modelsRoute.MatchString(route):
		c.listModels()
	case r.Method == http.MethodHead, r.Header.Get("Upgrade") != "":
		// Clients probe in these ways, and go on without.
		c.out.refuse(http.StatusNotFound, "masterwork's proxy does not pass on this request")
	case r.Method == http.MethodPost && isTurn:
		c.withBody(c.takeTurn)
	case r.Method == http.MethodPost && isSide:
		c.withBody(func(passed *dialect.Passed) { c.passAside(passed, side) })
	case r.Method == http.MethodGet && !storedRoute.MatchString(route):
		c.decline("the proxy does not pass on GET " + text.Excerpt(route))
	default:
		// These keep state, such as files, which cells could share. Or they cost what cannot be counted.
		c.cannot("the agent sent "+r.Method+" "+text.Excerpt(route)+", which the proxy does not pass on",
			"have the agent do without it, or send it to an address of its own; in a sandbox that needs network: true")
	}
}

// haltOnPanic keeps a fault of the proxy's own from passing for the agent's, as it would if net/http hid it.
func (s *Session) haltOnPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	if err, _ := cause.(error); !errors.Is(err, http.ErrAbortHandler) {
		s.halt(fmt.Errorf("the proxy failed: %v\n%s", cause, debug.Stack()))
	}
	panic(http.ErrAbortHandler)
}

// routeOf gives the path below the base address. A client shows that it is this cell's by that address or by its key.
func (s *Session) routeOf(r *http.Request) (route string, admitted bool) {
	first, rest, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	route = r.URL.Path
	if s.isToken(first) {
		route, admitted = "/"+rest, true
	}
	// An Anthropic client adds a /v1 of its own.
	route = strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(route, "//", "/"), "/v1"), "/v1")
	for _, name := range []string{"Authorization", "X-Api-Key", "Api-Key"} {
		if _, token, isDummy := strings.Cut(r.Header.Get(name), dummyPrefix); isDummy {
			return route, s.isToken(token)
		}
	}
	return route, admitted
}

func (s *Session) isToken(given string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(s.token)) == 1
}

// dialectOf goes by the route, and for a route of no dialect's by the header that Anthropic's clients send.
func dialectOf(r *http.Request, route string) dialect.Dialect {
	owns := func(d dialect.Dialect) bool { return strings.HasPrefix(route, d.Facts().Route) }
	if i := slices.IndexFunc(dialect.All, owns); i >= 0 {
		return dialect.All[i]
	}
	if r.Header.Get("Anthropic-Version") != "" {
		return dialect.Messages
	}
	return dialect.Completions
}

// withBody waits for room before it reads, so that many large requests wait in their connections and not in memory.
func (c *call) withBody(answer func(*dialect.Passed)) {
	select {
	case c.session.room <- struct{}{}:
		defer func() { <-c.session.room }()
	case <-c.request.Context().Done():
		return
	}
	body := bytes.NewBuffer(make([]byte, 0, min(max(c.request.ContentLength, 0), limit.Call)+bytes.MinRead))
	_, err := body.ReadFrom(http.MaxBytesReader(c.out.w, c.request.Body, limit.Call))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		c.reject(http.StatusRequestEntityTooLarge, "a request to the proxy may hold at most "+limit.Size(limit.Call))
		return
	}
	if err != nil {
		return // the client has gone
	}
	c.body = body.Bytes()
	passed, err := dialect.ReadPassed(c.out.dialect, c.body)
	if err != nil {
		c.reject(http.StatusBadRequest, fmt.Sprintf("the proxy cannot read a request to %s: %v", c.route, err))
		return
	}
	answer(passed)
}
