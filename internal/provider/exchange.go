package provider

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
)

// An exchange is one request in one spelling, with what its attempts came to.
type exchange struct {
	remote remote
	req    dialect.Request
	body   []byte
	// tried are the adjustments that earlier spellings of this request called for.
	tried []dialect.Adjustment
	// passage is set for an agent's request, whose body is sent as it is.
	passage *passage

	attempts   int
	relay      *relay   // of the last attempt, or nil if nobody listens
	firstToken *float64 // likewise, or nil if it was not streamed
	// remedy is set when the server refused this spelling, and another is known.
	remedy *dialect.Adjustment
	// stopped is an error that is no loss, and after which nothing is tried again.
	stopped error
}

func newExchange(r remote, req dialect.Request) (*exchange, error) {
	body, err := json.Marshal(r.Dialect().WriteRequest(req))
	return &exchange{remote: r, req: req, body: body}, err
}

func (x *exchange) attempt(ctx context.Context) (chat.Reply, *setback) {
	x.attempts++
	x.relay, x.firstToken = nil, nil
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)

	began := time.Now()
	resp, err := x.remote.post(ctx, x.remote.headerWith(x.req.Header), x.body, func(r *http.Response) ([]byte, error) {
		if x.passage != nil {
			return x.readPassing(r, buffer, began)
		}
		if x.req.Stream && r.StatusCode == http.StatusOK {
			return x.readStream(r.Body, buffer, began)
		}
		return readWhole(r.Body, buffer)
	})
	var reply chat.Reply
	var failed *setback
	switch {
	case errors.Is(err, ErrFlood):
		x.stopped = err
	case errors.Is(err, dialect.ErrCut), errors.Is(err, dialect.ErrGarbled):
		failed = x.remote.brokenStream(err)
	case err != nil:
		failed = x.remote.broken(err)
	default:
		reply, failed = x.read(resp)
	}
	if failed != nil && (x.relay.hasTold() || x.passage.hasTold()) {
		failed.tries = 1 // another reply would be joined to half of this one
	}
	return reply, failed
}

// drainWithin is how long a server has to close a stream after its final event, so that the connection can be reused.
const drainWithin = 50 * time.Millisecond

// readStream also takes a whole reply, from a server that does not stream when it is asked to.
func (x *exchange) readStream(body io.ReadCloser, buffer *bytes.Buffer, began time.Time) ([]byte, error) {
	stream := bufio.NewReaderSize(body, 16)
	if !isEventStream(stream) {
		return readWhole(stream, buffer)
	}
	hear := dialect.Listener{Token: func() { x.markFirstToken(began) }}
	if x.req.Hear != nil {
		x.relay = &relay{hear: x.req.Hear, secrets: x.remote.keys.inReplies()}
		hear.Delta = x.relay.add
	}
	var events io.Reader = stream
	if !x.remote.Stream {
		// A client of serve or of a proxy asked for this stream, so the spec has no way to turn it off.
		events = dialect.EndedByClose(x.remote.Dialect(), stream)
	}
	return x.assemble(events, body, hear, began)
}

func (x *exchange) markFirstToken(began time.Time) {
	if x.firstToken == nil {
		x.firstToken = new(time.Since(began).Seconds())
	}
}

// assemble reads the events of a response's body, and leaves its connection fit to be used again.
func (x *exchange) assemble(
	events io.Reader, body io.ReadCloser, hear dialect.Listener, began time.Time,
) ([]byte, error) {
	whole, err := dialect.ReadStream(x.remote.Dialect(), events, hear)
	if err != nil {
		return nil, err
	}
	x.markFirstToken(began) // an empty reply has kept its reader waiting until its end

	patience := time.AfterFunc(drainWithin, func() { body.Close() })
	defer patience.Stop()
	_, _ = io.Copy(io.Discard, body) // the reply is whole, whatever follows
	return whole, nil
}

// isEventStream goes by the first byte that is not white space, since gateways mislabel their streams.
// A whole reply, an error or a web page opens with a bracket.
func isEventStream(body *bufio.Reader) bool {
	for {
		first, err := body.Peek(1)
		if err != nil {
			return true // it was cut before its first event
		}
		if !bytes.ContainsAny(first, " \t\r\n") {
			return !bytes.ContainsAny(first, "{[<")
		}
		_, _ = body.Discard(1) // it is in the buffer
	}
}

func (x *exchange) read(resp response) (chat.Reply, *setback) {
	if x.passage != nil && !x.passage.Turn && resp.status == http.StatusOK {
		counted := dialect.CountedIn(resp.body)
		counted.Usage = x.remote.usage(counted)
		return counted, nil
	}
	given, ok := x.remote.Dialect().ReadReply(resp.body)
	// OpenRouter calls a malformed call an error or a stop, and keeps the provider's own word beside that.
	if outcomeOfFinish(given.NativeReason) == badCall {
		given.Reason, given.Failed = given.NativeReason, false
	}
	if resp.status != http.StatusOK || given.Failed {
		offersTools := len(x.req.Tools) > 0 || dialect.Present(x.req.Params["tools"])
		return x.readError(readError(resp, offersTools))
	}
	// A reply that does not say it finished may be half a reply, and is never scored.
	found := x.remote.outcomeOf(given.Reason)
	if !ok || found == doubtfulRedraw {
		return chat.Reply{}, x.remote.unfinished(resp.body, given.Reason)
	}
	reply := settle(given, found)
	reply.Usage = x.remote.usage(reply)
	reply.FirstToken = x.firstToken
	if x.remote.usedAllTokens(reply, x.req.Params) {
		reply.Finish = chat.CutOff
	}
	return reply, nil
}

// readError gives the reply that an error stands for if it is the arm's own doing, and otherwise a setback.
func (x *exchange) readError(e serverError) (chat.Reply, *setback) {
	found := outcomeOfError(e)
	if found == doubtfulRedraw && x.passage == nil {
		x.remedy = x.remedyFor(e)
	}
	rejected := x.remote.rejection(e)
	switch {
	case found == badCall:
		return chat.Reply{Calls: []chat.Call{unparsedCall(e)}, FirstToken: x.firstToken}, nil
	case found == answered:
		return chat.Reply{Text: e.Generation, FirstToken: x.firstToken}, nil
	case x.remedy != nil:
		return chat.Reply{}, &setback{tries: 1}
	case rejected != nil && found == doubtfulRedraw:
		x.stopped = rejected
		return chat.Reply{}, &setback{tries: 1}
	case x.remote.passOn && (e.Status == http.StatusBadRequest || e.Status == http.StatusTooManyRequests):
		x.stopped = x.remote.passedOn(e, found)
		return chat.Reply{}, &setback{tries: 1}
	case found == doubtfulRedraw, found == freeRedraw:
		s := x.remote.setbackOf(e)
		s.Free = found == freeRedraw
		return chat.Reply{}, s
	}
	return chat.Reply{Finish: finishOf[found], FirstToken: x.firstToken}, nil
}

// remedyFor gives nil unless the error calls for a spelling that this request did not have.
func (x *exchange) remedyFor(e serverError) *dialect.Adjustment {
	for _, a := range x.remote.adjustmentsFor(x.req, e) {
		other, err := newExchange(x.remote, a.Apply(x.req))
		if err == nil && !hasAdjustment(x.tried, a) && !bytes.Equal(other.body, x.body) {
			return &a
		}
	}
	return nil
}

// brokenStream is the setback of a stream that the server closed too soon, or garbled.
func (r remote) brokenStream(err error) *setback {
	s := &setback{tries: triesBroken}
	s.Cause = fmt.Sprintf("%s answered 200, but %v", r.url, err)
	s.Kind = "the stream broke"
	s.Way = "find out what closes the connection; if the server never ends a stream with " +
		r.Dialect().Facts().FinalEvent + ", remove stream from the model"
	if errors.Is(err, dialect.ErrGarbled) {
		s.Way = "if the server's streams always end this way, remove stream from the model"
	}
	if r.forAgent && !r.Stream {
		s.Way = "find out what closes the connection; if the server's streams always end this way, " +
			"have the agent not stream"
	}
	return s
}
