// Package logs reads the histories that Claude Code, Codex, Hermes, Claude and ChatGPT keep, as events.
//
// A role does not say who wrote a text, and the same record is often stored twice, so the work here
// is to name the true author and to give each event and each token once. What is not given is
// reported. Start with [Find].
package logs

import (
	"context"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
)

// The formats.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
	Hermes     = "hermes"
	Claude     = "claude"
	ChatGPT    = "chatgpt"
)

// The authors.
const (
	Person    = "person"
	Assistant = "assistant"
	Tool      = "tool"
	Injected  = "injected" // by the harness, or by another agent
)

// Authors lists them.
var Authors = []string{Person, Assistant, Tool, Injected}

// Types of event, besides those of package cell.
const (
	Attachment = "attachment" // the text of a pasted file
	Spending   = "usage"      // tokens whose reply is not among the events
)

const (
	roleSystem = "system"
	roleTool   = "tool"
)

// An Event is a message, a call or a result.
type Event struct {
	Role, Type, Tool, Content string
	Author, Model             string
	CallID                    string // pairs a call with its result, where the format has ids
	Failed                    bool
	Interrupts                bool // the person stopped the agent here
	Copied                    bool // it was given before, and comes again as context for what follows
	Line                      int
	Time                      time.Time
	Usage                     *Usage
}

// Usage counts tokens. Its four parts do not overlap.
type Usage struct {
	Input      int64 `json:"input"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
	Output     int64 `json:"output"`
}

// Total is the sum of the parts.
func (u Usage) Total() int64 { return u.Input + u.CacheRead + u.CacheWrite + u.Output }

// Plus adds part to part.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.Input + v.Input, u.CacheRead + v.CacheRead, u.CacheWrite + v.CacheWrite, u.Output + v.Output}
}

// beyond is what u has more than v, part by part.
func (u Usage) beyond(v Usage) Usage {
	return Usage{
		Input:      max(0, u.Input-v.Input),
		CacheRead:  max(0, u.CacheRead-v.CacheRead),
		CacheWrite: max(0, u.CacheWrite-v.CacheWrite),
		Output:     max(0, u.Output-v.Output),
	}
}

// A Conversation is one session, or one subagent's part of it.
type Conversation struct {
	Format, ID, File string
	Family           string // shared with its forks and subagents
}

// A Reason says why something gave no event.
type Reason string

// The reasons. With the first two, something may be missing from the counts.
const (
	Corrupt     Reason = "corrupt"
	Unknown     Reason = "unknown"
	Duplicate   Reason = "duplicate"
	Abandoned   Reason = "abandoned"
	Bookkeeping Reason = "bookkeeping"
	Unopened    Reason = "unopened"
)

// A Sink takes what is read. The events that follow Begin belong to that conversation.
type Sink interface {
	Begin(Conversation)
	Event(Event) error
	// Skip reports a thing that gave no event. The line is 0 for a whole file.
	Skip(why Reason, kind, file string, line int)
}

// A reader holds what must be remembered from one file to the next.
type reader struct {
	ctx     context.Context
	sink    Sink
	err     error // the sink's or the context's: it ends the reading
	file    *file
	results map[string]*file // Claude Code's large results, by name
	seen    *keySet
	billed  map[uint64][4]uint32 // by reply; small, as there may be millions

	sessions hermesSessions
}

func (r *reader) stopped() bool {
	if r.err == nil {
		r.err = r.ctx.Err()
	}
	return r.err != nil
}

func (r *reader) emit(events ...Event) {
	for _, e := range events {
		if r.err == nil {
			r.err = r.sink.Event(e)
		}
	}
}

func (r *reader) skip(why Reason, kind string, line int) { r.sink.Skip(why, kind, r.file.name, line) }

// copies keeps what was said and done, for a fork's first message to be an answer to.
func copies(events []Event) (kept []Event) {
	for _, e := range events {
		if e.Author == Person || e.Author == Assistant && e.Type != cell.Reasoning || e.Interrupts {
			e.Copied = true
			kept = append(kept, e)
		}
	}
	return kept
}

// say adds a message, joined to the one before if the same author wrote that.
func say(events []Event, role, author, text string) []Event {
	if text == "" {
		return events
	}
	if len(events) > 0 {
		last := &events[len(events)-1]
		if last.Type == cell.Message && last.Author == author && len(last.Content) < 1<<20 {
			last.Content += "\n" + text
			return events
		}
	}
	return append(events, Event{Role: role, Type: cell.Message, Author: author, Content: text})
}

// place gives events their line, their time unless they have one, and the model that wrote them.
func place(events []Event, line int, at time.Time, model string) []Event {
	for i := range events {
		e := &events[i]
		e.Line = line
		if e.Time.IsZero() {
			e.Time = at
		}
		if e.Author == Assistant {
			e.Model = model
		}
	}
	return events
}

// when is zero for what is not a time.
func when(s string) time.Time {
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05"} {
		if t, err := time.Parse(layout, s); err == nil {
			return t.UTC()
		}
	}
	return time.Time{}
}
