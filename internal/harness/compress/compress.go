// Package compress fits a conversation to a budget of tokens, and would rather
// miss the budget than lose a value. Start with [Fit].
//
// It keeps no state: every call derives its store from the original messages,
// so an arm that is served sends exactly what it sent when it was measured.
package compress

import (
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/rank"
)

const (
	tokenBytes = 4
	// strides is how many times a conversation is shortened afresh while it grows
	// by one budget. In between, old messages keep their form and servers' caches hit.
	strides = 8
)

// A Passage is a paragraph of a message, or the whole of a JSON result.
type Passage struct {
	Message  int // its message's index
	Role     string
	Text     string // the original
	Rewrites int    // between the original and the tightest form that stood for it
}

// A Result is a fitted conversation, and an account of what fitting it cost.
type Result struct {
	Messages []chat.Message // the input itself if nothing changed

	Whole, Sent   int // estimated tokens before and after
	Values, Exact int // distinct critical values in the original, and those verbatim in Messages

	Rewritten, Pruned, Composed int // passages
	Deepest                     int // the most rewrites behind any passage in view

	OverBudget, OverLimit int // tokens by which each could not be met
	// Left is all that has left for good, in this request or an earlier one: it
	// was cut at the limit, or has fallen out of the store.
	Left []Passage
}

// Fit shortens the assistant's turns and the tools' results in messages[start:],
// but for the last five messages. It never changes its input. Similar may be
// nil, and is called once at most.
func Fit(messages []chat.Message, start int, s Settings, similar rank.Similarity) Result {
	s = s.Settled()
	start = min(max(start, 0), len(messages))
	budget, limit := bytesOf(s.Budget), bytesOf(s.Limit)
	if limit > 0 {
		budget = min(budget, limit)
	}
	whole := sizeOf(messages...)
	v := &view{messages: messages, size: whole}
	if whole > budget {
		v = viewWithin(messages, start, limit)
		stride := max(budget/strides, 1)
		goal := whole - (whole-budget+stride-1)/stride*stride
		p := profileOf(s.Preset)
		v.circulate(budget)
		v.rewrite(goal)
		if v.size > goal {
			order := v.leastWorthFirst(p)
			v.prune(order, goal)
			v.compose(order, budget, p, similar)
		}
	}
	r := v.result()
	r.Whole, r.Sent = tokensOf(whole), tokensOf(sizeOf(r.Messages...))
	r.OverBudget = max(r.Sent-s.Budget, 0)
	if limit > 0 {
		r.OverLimit = max(r.Sent-s.Limit, 0)
	}
	return r
}

func bytesOf(tokens int) int { return min(max(tokens, 0), math.MaxInt/64) * tokenBytes }

// Tokens estimates those of a text from its length.
func Tokens(text string) int { return tokensOf(len(text)) }

func tokensOf(bytes int) int { return (bytes + tokenBytes - 1) / tokenBytes }

func sizeOf(messages ...chat.Message) (bytes int) {
	for _, m := range messages {
		bytes += len(m.Content) + len(m.Thinking)
		for _, c := range m.Calls {
			bytes += len(c.Name) + len(c.Arguments)
		}
	}
	return bytes
}

func (v *view) result() Result {
	r := Result{Messages: v.messages, Composed: v.composed}
	var changed []*draft
	for _, d := range v.drafts {
		if d.changed() {
			changed = append(changed, d)
		}
	}
	if len(changed) > 0 {
		r.Messages = slices.Clone(v.messages)
	}
	for _, d := range changed {
		r.Messages[d.index].Content = d.text()
		for _, p := range d.passages {
			r.count(p)
		}
	}
	r.Values, r.Exact = v.tally(changed)
	return r
}

func (r *Result) count(p *passage) {
	d := p.draft
	if d.cut || d.expired && p.pruned() {
		left := Passage{Message: d.index, Role: d.role, Text: p.forms[original], Rewrites: p.rewrites()}
		if d.sudden {
			left.Rewrites = 0
		}
		r.Left = append(r.Left, left)
	}
	switch {
	case d.cut || p.pruned():
		r.Pruned++
	case p.rewrites() > 0:
		r.Rewritten++
	}
	if p.form() != "" {
		r.Deepest = max(r.Deepest, p.rewrites())
	}
}
