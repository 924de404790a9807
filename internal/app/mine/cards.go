package mine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/app/mine/logs"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
)

// The kinds of card.
const (
	Loop        = "loop"
	Idle        = "idle"
	FailingTool = "failing_tool"
	Correction  = "correction"
)

// A Card is one finding, with its evidence.
type Card struct {
	Kind   string  `json:"kind"`
	Title  string  `json:"title"`
	Size   int     `json:"size"` // calls, turns, failures, or the strength of a correction
	Source string  `json:"source"`
	Quotes []Quote `json:"quotes"`
}

// A Quote is an excerpt of an event. Conversation and Step find its row in events.arrow.
type Quote struct {
	Source       string     `json:"source"`
	Conversation string     `json:"conversation"`
	Step         int        `json:"step"`
	Time         *time.Time `json:"time"`
	Author       string     `json:"author"`
	Type         string     `json:"type"`
	Tool         string     `json:"tool,omitempty"`
	Text         string     `json:"text"`
}

func quote(r *row) Quote {
	q := Quote{source(r.in.File, r.Line), r.in.ID, r.step, nil, r.Author, r.Type, r.Tool, cut(r.Content, 600)}
	if !r.Time.IsZero() {
		q.Time = new(r.Time)
	}
	return q
}

// card points at the first of its rows that is not nil.
func card(kind string, size int, title string, rows ...*row) Card {
	c := Card{Kind: kind, Title: title, Size: size}
	for _, r := range rows {
		if r != nil {
			c.Quotes = append(c.Quotes, quote(r))
		}
	}
	c.Source = c.Quotes[0].Source
	return c
}

const cardsOfAKind = 10

// findings are the worst of each kind so far.
type findings struct {
	loops, idle, corrections worst[Card]
	corrected                int
	cases                    worst[draftCase]
	tools                    map[string]*toolRecord
}

type toolRecord struct {
	name          string
	calls, failed int
	quotes        []Quote // of its first failures
}

func newFindings(cases bool) *findings {
	few := worst[Card]{most: cardsOfAKind}
	f := &findings{loops: few, idle: few, corrections: few, tools: map[string]*toolRecord{}}
	if cases {
		f.cases.most = mostCases
	}
	return f
}

func (f *findings) called(call, result *row, failed bool) {
	const mostTools = 5000 // their names come from the file
	name := text.Head(call.Tool, 60)
	if f.tools[name] == nil && len(f.tools) >= mostTools {
		name = "other tools"
	}
	if f.tools[name] == nil {
		f.tools[name] = &toolRecord{name: name}
	}
	t := f.tools[name]
	t.calls++
	if !failed {
		return
	}
	t.failed++
	if t.failed <= 2 {
		t.quotes = append(t.quotes, quote(call), quote(result))
	}
}

func (f *findings) cards() []Card {
	cards := append(f.loops.list(), f.idle.list()...)
	tools := slices.SortedFunc(maps.Values(f.tools), func(a, b *toolRecord) int {
		return cmp.Or(b.failed-a.failed, strings.Compare(a.name, b.name))
	})
	for _, t := range tools[:min(len(tools), cardsOfAKind)] {
		if t.failed > 0 {
			title := fmt.Sprintf("%s failed in %d of %s", t.name, t.failed, text.Count(t.calls, "call"))
			cards = append(cards, Card{FailingTool, title, t.failed, t.quotes[1].Source, t.quotes})
		}
	}
	return append(cards, f.corrections.list()...)
}

// Who says who wrote a quote, and with what tool.
func (q Quote) Who() string {
	switch tool := text.Head(q.Tool, 60); {
	case q.Type == cell.ToolCall:
		return q.Author + " calls " + tool
	case q.Author == logs.Tool:
		return strings.TrimSpace(q.Author + " " + tool)
	}
	return q.Author
}

// When is a quote's time to the minute, or empty.
func (q Quote) When() string {
	if q.Time == nil {
		return ""
	}
	return q.Time.Format("2006-01-02 15:04")
}
