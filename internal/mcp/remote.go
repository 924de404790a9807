package mcp

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/masterwork/masterwork/internal/limit"
)

// A remote is a link to a server at a URL.
type remote struct {
	server      *Server
	connections http.RoundTripper
	// status is that of the latest response, or 0 if none came.
	status atomic.Int64
}

func (r *remote) transport() sdk.Transport {
	// A redirect could carry the key elsewhere.
	stayPut := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &sdk.StreamableClientTransport{
		Endpoint:             r.server.URL,
		HTTPClient:           &http.Client{Transport: r, CheckRedirect: stayPut},
		MaxEventSize:         limit.Reply,
		DisableStandaloneSSE: true,
	}
}

// RoundTrip adds the spec's headers to a request.
func (r *remote) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	for name, values := range r.server.service.Header() {
		req.Header[name] = values
	}
	resp, err := r.connections.RoundTrip(req)
	status := 0
	if err == nil {
		status = resp.StatusCode
		resp.Body = http.MaxBytesReader(nil, resp.Body, limit.Reply)
	}
	// A DELETE only ends the session, and must not hide the status that led to that.
	if req.Method != http.MethodDelete {
		r.status.Store(int64(status))
	}
	return resp, err
}

// answered allows a 400, with which a server may refuse a call's arguments.
func (r *remote) answered() bool {
	status := r.status.Load()
	return status/100 == 2 || status == http.StatusBadRequest
}

func (r *remote) explain(err error) *Failure {
	status := int(r.status.Load())
	f := &Failure{Server: r.server, What: fmt.Sprint("answered ", status), Way: "fix the server"}
	dialing, _ := errors.AsType[*net.OpError](err)
	switch status {
	case 0:
		f.What = "broke the connection"
		f.Detail = err.Error()
		if dialing != nil && dialing.Op == "dial" {
			f.What = "cannot be reached"
			f.Detail = dialing.Error()
			f.Way = "start the server, or fix its url"
			f.Lasting = true
		}
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden:
		f.Way = `export its key in a variable, as the header's whole value, and name that: ` +
			`headers_env: Authorization: "VARIABLE"`
		f.Lasting = true
		f.forbidden = status == http.StatusForbidden
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		f.Way = "wait, or lower the spec's concurrency"
		f.TurnedAway = true
	default:
		f.Detail = err.Error()
		if status < http.StatusInternalServerError {
			f.Way = "check its url, which must be the whole address of a streamable HTTP server, often ending in /mcp"
		}
	}
	return f
}

func (*remote) end(session io.Closer) {
	_ = session.Close() // a server that does not hear of this lets the session expire
}
