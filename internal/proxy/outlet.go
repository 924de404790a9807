package proxy

import (
	"encoding/json"
	"maps"
	"net/http"

	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/provider"
)

// An outlet is the way back to the agent for one request. It passes over a failed write, since the agent has then gone.
type outlet struct {
	w       http.ResponseWriter
	dialect dialect.Dialect // the agent's
	// begun is set once the status has gone.
	begun bool
}

// pass sends a server's response, or the next part of it.
func (o *outlet) pass(r provider.Response) {
	if !o.begun {
		maps.Copy(o.w.Header(), r.Header)
		o.w.WriteHeader(r.Status)
		o.begun = true
	}
	_, _ = o.w.Write(r.Body)
}

// passNow is for a part that more will follow.
func (o *outlet) passNow(r provider.Response) {
	o.pass(r)
	o.flush()
}

func (o *outlet) flush() { _ = http.NewResponseController(o.w).Flush() }

// begin sends the status of a reply that the proxy writes itself.
func (o *outlet) begin(stream bool) {
	kind := "application/json"
	if stream {
		kind = "text/event-stream"
	}
	o.pass(provider.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {kind}}})
}

// fail sends an error. After half a reply it breaks the connection, which no client takes for a whole one.
func (o *outlet) fail(e dialect.Error) {
	if o.begun {
		o.flush()
		panic(http.ErrAbortHandler)
	}
	body, _ := json.Marshal(o.dialect.WriteError(e)) // it is made of strings and numbers
	header := http.Header{"Content-Type": {"application/json"}, "X-Should-Retry": {"false"}}
	o.pass(provider.Response{Status: e.Status, Header: header, Body: body})
}

func (o *outlet) refuse(status int, message string) {
	o.fail(dialect.Error{Status: status, Message: message})
}
