package provider

import (
	"errors"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
)

var errRetracted = errors.New("the text that was streamed turned out not to be the model's reply; ask again")

// A relay passes on a reply while it is being written, as far as that is sure to be what a run would score.
// It holds back what may be the start of a key, or of reasoning in the text.
type relay struct {
	hear    func(chat.Delta) bool
	secrets Keys

	// opening is the text so far, until it is known where the reply starts in it.
	opening         strings.Builder
	started         bool
	text, reasoning words
	// last is the latest delta, without its words. Held words are sent in its name.
	last chat.Delta
	told bool
	// ended is set once a key has come. The rest is left to the whole reply, from which it is struck.
	ended bool
}

// words are a text or reasoning so far, and how much of that has been passed on.
type words struct {
	strings.Builder
	sent int
}

// hasTold is false for a nil relay.
func (r *relay) hasTold() bool { return r != nil && r.told }

func (r *relay) add(d chat.Delta) {
	if r.secrets.InJSON(string(d.Block) + d.Extra) {
		r.ended = true
	}
	if d.Extra != r.last.Extra || d.Block != nil {
		r.release(&r.reasoning, 0)
		r.release(&r.text, 0)
	}
	r.last = chat.Delta{Extra: d.Extra, Served: d.Served}
	switch {
	case d.Reasoning != "":
		r.take(&r.reasoning, d.Reasoning)
	case d.Text != "":
		r.addText(d.Text)
	default:
		r.tell(d)
	}
}

func (r *relay) addText(text string) {
	if !r.started {
		r.opening.WriteString(text)
		reasoning, reply, decided := chat.SplitStart(r.opening.String())
		if !decided {
			return
		}
		r.started = true
		text = reply
		if r.reasoning.Len() == 0 { // some servers send it in both places
			r.take(&r.reasoning, reasoning)
		}
	}
	r.release(&r.reasoning, 0)
	r.take(&r.text, text)
}

// take adds words, and passes on all but an end of them that a key begins with.
func (r *relay) take(w *words, more string) {
	before := w.Len()
	w.WriteString(more)
	held := 0
	for _, secret := range r.secrets {
		recent := w.String()[max(0, before-len(secret)):]
		r.ended = r.ended || strings.Contains(recent, secret)
		held = max(held, overlap(recent, secret))
	}
	r.release(w, held)
}

// overlap is the length of the longest end of a text that is also a start of the secret.
func overlap(text, secret string) int {
	for n := min(len(text), len(secret)); n > 0; n-- {
		if strings.HasSuffix(text, secret[:n]) {
			return n
		}
	}
	return 0
}

// release passes on all but the last so many bytes.
func (r *relay) release(w *words, held int) {
	end := w.Len() - held
	if r.ended || end <= w.sent {
		return
	}
	d := r.last
	if w == &r.text {
		d.Text = w.String()[w.sent:end]
	} else {
		d.Reasoning = w.String()[w.sent:end]
	}
	w.sent = end
	r.tell(d)
}

func (r *relay) tell(d chat.Delta) {
	if !r.ended {
		r.told = r.hear(d) || r.told
	}
}

// finish gives all the text that was passed on. A nil relay has passed on none.
func (r *relay) finish() string {
	if r == nil {
		return ""
	}
	r.release(&r.reasoning, 0)
	return r.text.String()[:r.text.sent]
}
