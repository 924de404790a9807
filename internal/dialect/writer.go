package dialect

import (
	"crypto/rand"
	"fmt"
	"io"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
)

// A Writer sends one reply to a client. Whatever it is given in a dialect's own shape must be in its dialect.
type Writer interface {
	// Send passes on the start of a streamed reply before the rest is known.
	Send(chat.Delta)
	// End sends all that has not been sent. The reply's text must begin with the text that has.
	End(chat.Reply)
	// Fail ends a stream that has begun.
	Fail(Error)
}

// An outlet is where a writer's bytes go. It passes over a failed write, since the client has then gone.
type outlet struct {
	out    io.Writer
	stream bool
}

// event does nothing unless the reply is streamed. Chat completions gives its events no name.
func (o outlet) event(name string, data any) {
	switch {
	case !o.stream:
	case name == "":
		fmt.Fprintf(o.out, "data: %s\n\n", encode(data))
	default:
		fmt.Fprintf(o.out, "event: %s\ndata: %s\n\n", name, encode(data))
	}
}

// body does nothing if the reply is streamed.
func (o outlet) body(value any) {
	if !o.stream {
		fmt.Fprintf(o.out, "%s\n", encode(value))
	}
}

func newID(prefix string) string { return prefix + rand.Text() }

// A progress is how much of a reply has been sent.
type progress struct {
	textBytes, blocks int
	reasoned          bool
}

func (p *progress) note(d chat.Delta) {
	p.textBytes += len(d.Text)
	p.reasoned = p.reasoned || d.Reasoning != ""
	if d.Block != nil {
		p.blocks++
	}
}

// sendRest goes through what is left of a reply, in order.
func (p progress) sendRest(r chat.Reply, send func(chat.Delta), call func(chat.Call)) {
	steps := stepsOf(r.Turn())
	hasBlocks := slices.ContainsFunc(steps, func(s step) bool { return s.block != nil })
	if r.Reasoning != "" && !p.reasoned && !hasBlocks {
		send(chat.Delta{Reasoning: r.Reasoning})
	}
	bytesToSkip, blocksToSkip := p.textBytes, p.blocks
	for _, s := range steps {
		sent := min(bytesToSkip, len(s.text))
		bytesToSkip -= sent
		switch {
		case s.call != nil:
			call(*s.call)
		case s.block != nil && blocksToSkip > 0:
			blocksToSkip--
		case s.block != nil:
			send(chat.Delta{Block: s.block})
		case sent < len(s.text):
			send(chat.Delta{Text: s.text[sent:], Extra: s.extra})
		}
	}
}

// apartFromRefusal empties a text that only repeats the refusal, for the dialects that have a field for one.
func (p progress) apartFromRefusal(r chat.Reply) chat.Reply {
	if r.Text == r.Refusal && p.textBytes == 0 {
		r.Text = ""
	}
	return r
}
