package dialect

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
)

// The ways in which a stream gives no reply, apart from a failure to read it.
var (
	ErrCut      = errors.New("the stream ended before its final event")
	ErrGarbled  = errors.New("the events of the stream did not add up to one reply")
	ErrTooLarge = errors.New("the reply passed the limit of " + limit.Size(limit.Reply))
)

// A Listener hears of a reply while it is being written.
type Listener struct {
	// Token hears of each fragment of text, reasoning or a call.
	Token func()
	// Delta hears of all that comes before the first call. What follows that is in the whole reply alone.
	Delta func(chat.Delta)
	// Event hears of each event once that has been read. Its data holds only until it returns.
	Event func(Event)
	// ManyChoices is set when the request asked for several replies. Only the first is put together.
	ManyChoices bool
}

// An assembler puts a stream's events together as the body that a request without a stream would have got.
// So each dialect has one reading of a reply.
type assembler interface {
	// add takes an event's data, and gives the body once that is the final event or an error.
	add(data []byte) (body []byte, err error)
	// size is about how many bytes it holds.
	size() int
}

// ReadStream reads server-sent events up to the final one, and gives a body for [Dialect.ReadReply].
// It gives no body for a stream that ends sooner, however whole the reply may look.
func ReadStream(d Dialect, stream io.Reader, hear Listener) ([]byte, error) {
	reply := d.newAssembler(hear)
	events := newEventReader(stream)
	for {
		data, err := events.next()
		if err != nil {
			return nil, err
		}
		body, err := reply.add(data)
		switch {
		case err != nil && events.ended:
			return nil, ErrCut
		case err != nil:
			return nil, ErrGarbled
		case reply.size() > limit.Reply:
			return nil, ErrTooLarge
		}
		if hear.Event != nil {
			hear.Event(Event{Name: events.name, Data: data, Closing: body != nil || isClosing(reply)})
		}
		if body != nil {
			return body, nil
		}
	}
}

// EndedByClose lets a clean close stand for the final event of chat completions, which some servers never send.
// The reply still needs its finish reason. Its usage may have been cut, and its tokens are then unknown.
func EndedByClose(d Dialect, stream io.Reader) io.Reader {
	if d != Completions {
		return stream
	}
	return io.MultiReader(stream, strings.NewReader("\n\ndata: "+completionsFacts.FinalEvent+"\n\n"))
}

// An eventReader gives the data of each event. Every dialect repeats an event's name in its data.
type eventReader struct {
	lines *bufio.Scanner
	data  []byte
	name  string
	ended bool
}

func newEventReader(stream io.Reader) *eventReader {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, limit.Reply)
	return &eventReader{lines: lines}
}

// next gives bytes that hold until the following call.
func (e *eventReader) next() ([]byte, error) {
	e.data = e.data[:0]
	e.name = ""
	for e.lines.Scan() {
		line := e.lines.Bytes()
		if len(line) == 0 && len(e.data) > 0 {
			return e.data, nil
		}
		if name, isName := bytes.CutPrefix(line, []byte("event:")); isName {
			e.name = string(bytes.TrimSpace(name))
		}
		// Comments and other fields are passed over. Lines of data are joined with nothing, as they hold JSON.
		if value, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			e.data = append(e.data, bytes.TrimPrefix(value, []byte(" "))...)
		}
		if len(e.data) > limit.Reply {
			return nil, ErrTooLarge
		}
	}
	e.ended = true
	switch err := e.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, ErrTooLarge
	case err != nil:
		return nil, err
	case len(e.data) > 0:
		return e.data, nil // some servers leave out the last blank line
	}
	return nil, ErrCut
}

// A teller passes on to a listener what an assembler finds.
type teller struct {
	hear   Listener
	served string
	tokens int
	called bool // a call has begun
}

// tell passes on a delta, and counts it as a token if it has any words.
func (t *teller) tell(d chat.Delta) {
	if d.Text != "" || d.Reasoning != "" {
		t.token()
	}
	if t.hear.Delta != nil && !t.called {
		d.Served = t.served
		t.hear.Delta(d)
	}
}

func (t *teller) token() {
	t.tokens++
	if t.hear.Token != nil {
		t.hear.Token()
	}
}

func (t *teller) call() {
	t.called = true
	t.token()
}

// failure is the body of an error that came in a stream.
func failure(detail json.RawMessage) []byte { return encode(Fields{"error": detail}) }
