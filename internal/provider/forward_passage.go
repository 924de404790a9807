package provider

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/limit"
)

// holdAtMost is how long a stream's opening waits for its first token. Until one comes, it can be tried again.
const holdAtMost = 2 * time.Second

// mostHeld bounds a stream that is kept whole. Its events take many times the bytes of its reply.
const mostHeld = 8 * limit.Reply

// A passage is the state of one attempt at a forwarded request.
type passage struct {
	Forward
	secrets Keys
	began   time.Time

	// response has the bytes that have not been passed on.
	response Response
	// ready is how many of those may be.
	ready int
	// recent is the end of the words so far, in which a key may have begun.
	recent string
	// flowing is set once the events may be passed on, and told once some have been.
	flowing, told bool
	leaked        bool
}

// hasTold is false for a nil passage.
func (p *passage) hasTold() bool { return p != nil && p.told }

// readPassing goes by what the server sends, whatever the request asked for.
func (x *exchange) readPassing(r *http.Response, buffer *bytes.Buffer, began time.Time) ([]byte, error) {
	p := x.passage
	*p = passage{Forward: p.Forward, secrets: x.remote.keys.inReplies(), began: began}
	p.response = Response{Status: r.StatusCode, Header: withoutOwnHeaders(r.Header)}
	for name, values := range p.response.Header {
		if slices.ContainsFunc(values, x.remote.keys.InJSON) {
			delete(p.response.Header, name)
		}
	}
	stream := bufio.NewReaderSize(r.Body, 16)
	if r.StatusCode != http.StatusOK || !isEventStream(stream) {
		body, err := readWhole(stream, buffer)
		p.response.Body = slices.Clone(body)
		return body, err
	}
	hear := dialect.Listener{Event: p.add, ManyChoices: p.ManyChoices}
	hear.Token = func() {
		x.markFirstToken(began)
		p.flowing = true
	}
	// The agent chose to stream, so the spec has no way to turn that off.
	events := dialect.EndedByClose(p.Dialect, passingStream{stream, p})
	return x.assemble(events, r.Body, hear, began)
}

// add makes an event ready to be passed on, unless it may hold a part of a key or ends the reply.
// The end waits until the reply has been recorded, since the agent's next request refers to it.
func (p *passage) add(e dialect.Event) {
	if p.DropUsage && e.Closing && e.OnlyUsage() {
		return
	}
	p.response.Body = e.Append(p.response.Body)
	keyMayGoOn := p.watch(e)
	p.flowing = p.flowing || time.Since(p.began) > holdAtMost
	if p.Live != nil && p.flowing && !e.Closing && !keyMayGoOn && !p.leaked {
		p.ready = len(p.response.Body)
	}
}

// passOn sends the events that are ready, in one write.
func (p *passage) passOn() {
	if p.ready == 0 {
		return
	}
	start := p.response
	start.Body = start.Body[:p.ready]
	p.Live(start)
	p.response.Body = slices.Delete(p.response.Body, 0, p.ready)
	p.ready, p.told = 0, true
}

// watch looks for a key across events, and reports whether the words so far end with the start of one.
func (p *passage) watch(e dialect.Event) (keyMayGoOn bool) {
	if len(p.secrets) == 0 {
		return false
	}
	p.recent += e.Words()
	p.leaked = p.leaked || p.secrets.InJSON(string(e.Data))
	held := 0
	for _, secret := range p.secrets {
		p.leaked = p.leaked || strings.Contains(p.recent, secret)
		held = max(held, overlap(p.recent, secret))
	}
	p.recent = p.recent[len(p.recent)-held:]
	return held > 0
}

// A passingStream passes events on before each wait for more. It ends a stream of which too much is being held.
type passingStream struct {
	io.Reader
	passage *passage
}

func (s passingStream) Read(into []byte) (int, error) {
	s.passage.passOn()
	if len(s.passage.response.Body) > mostHeld {
		return 0, ErrFlood
	}
	return s.Reader.Read(into)
}
