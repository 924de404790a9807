package cell

import (
	"cmp"

	"github.com/masterwork/masterwork/internal/chat"
)

// Harness is the role of an event whose type names a harness part.
const Harness = "harness"

// The axes that are counted when any arm compresses.
const (
	ContextKept = "context_kept"
	ExactKeep   = "exact_keep"
)

// KeptAxis reports whether an axis has one of those names.
func KeptAxis(axis string) bool { return axis == ContextKept || axis == ExactKeep }

// An Aside is an event between a harness and its model, or between a program and a tool of its own.
type Aside struct {
	Event
	Before int  `json:"before"`           // how many of the play's events came earlier
	Repeat bool `json:"repeat,omitempty"` // it answers a call that was one
	// Own is set on a program's call that was to a tool of its own, or that came after its episode had ended.
	// It is also set on the reply that a program gave after a call had begun the next episode.
	Own bool `json:"own,omitempty"`
	// Unplaced is set on such a call when the program did not show where it stood among those that were served.
	Unplaced bool `json:"unplaced,omitempty"`
}

// Note adds what a harness did after so many of the play's events.
func (p *Play) Note(before int, a chat.Aside) {
	add := func(e Event) { p.Asides = append(p.Asides, Aside{Event: e, Before: before, Repeat: a.Repeat}) }
	if a.Turn != nil {
		for _, e := range Turn(*a.Turn) {
			add(e)
		}
	}
	for _, c := range a.Calls {
		add(Event{Role: chat.Assistant, Type: ToolCall, Tool: c.Name, Content: c.Arguments})
	}
	if a.Text != "" {
		add(Event{Role: Harness, Type: a.Part, Tool: a.Tool, Content: a.Text, Bad: a.Bad})
	}
	if a.Warning != "" {
		add(Event{Role: Harness, Type: a.Part, Content: a.Warning})
		p.Warning = cmp.Or(p.Warning, a.Part+": "+a.Warning)
		p.Unembedded = p.Unembedded || a.Unembedded
	}
	if k := p.Kept; a.Kept != nil && k != nil {
		k.Whole += a.Kept.Whole
		k.Sent += a.Kept.Sent
		k.Values += a.Kept.Values
		k.Exact += a.Kept.Exact
	}
}

// Transcript is the events and the asides, in the order that they happened.
func (p *Play) Transcript() []Event {
	if len(p.Asides) == 0 {
		return p.Events
	}
	all, taken := make([]Event, 0, len(p.Events)+len(p.Asides)), 0
	for _, a := range p.Asides {
		upTo := max(taken, min(a.Before, len(p.Events)))
		all, taken = append(append(all, p.Events[taken:upTo]...), a.Event), upTo
	}
	return append(all, p.Events[taken:]...)
}
