package harness

import (
	"cmp"
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/trace"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

const (
	warning = "[You made this call before, and the result is the same. Do something different. " +
		"If you make it again with nothing changed, it will be refused.]"
	refusal = "Refused: you have made this call already, or several like it, and nothing has changed since. " +
		"Do something different. Its result was:\n"
	closing = "[Stop calling tools. Write a closing report: " +
		"what is done, what blocks the rest, and what you would need to go on.]"
)

type loopBreaker struct {
	inner chat.Model
	specs.LoopBreaker
	backstage
}

func (b loopBreaker) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	return b.converse(ctx, req, &loop{loopBreaker: b})
}

// variants is how many warnings ban every spelling of a call. One bans only
// what was tried, since the next version may work.
const variants = 3

// A loop is where a conversation stands before one turn.
type loop struct {
	loopBreaker
	// Since the last news:
	habits  map[string]*habit // by gist
	refused int
}

// A habit is the calls of one gist.
type habit struct {
	step     int // of the first with their result, or -1 if that has varied
	result   string
	tried    []string // their exact arguments
	warnings int
}

// review adds the warnings, in the same places every time. News of any kind, a
// fresh result or a user's turn, may have changed what a call would give, and lifts every ban.
func (l *loop) review(req chat.Request, round int) []chat.Message {
	messages := slices.Clone(req.Messages)
	repeats := map[string]int{}
	from := req.Start
	news := func() {
		l.habits = map[string]*habit{}
		l.refused = 0
	}
	spoke := func(upTo int) {
		if slices.ContainsFunc(messages[from:upTo], func(m chat.Message) bool { return m.Role == chat.User }) {
			news()
		}
		from = upTo
	}
	news()
	for _, o := range outcomes(req) {
		spoke(o.at)
		if o.result.By == loopBreakerPart {
			l.refused++
			continue
		}
		gist := trace.Gist(o.Name, o.Arguments)
		repeats[gist]++
		if !o.repeat() || slices.Contains(l.Exempt, o.Name) {
			repeats[gist] = 0
			news()
		}
		h := cmp.Or(l.habits[gist], &habit{step: o.first})
		l.habits[gist] = h
		h.result = o.result.Content
		h.tried = append(h.tried, seal.Canonical([]byte(o.Arguments)))
		if h.step != o.first {
			h.step = -1
		}
		if repeats[gist] < l.After {
			continue
		}
		h.warnings++
		messages[o.at].Content += "\n\n" + warning
		if round == 0 && !slices.ContainsFunc(messages[o.at:], byModel) {
			req.Log(chat.Aside{Part: loopBreakerPart, Tool: o.Name, Text: warning})
		}
	}
	spoke(len(messages))
	return messages
}

func (l *loop) banned(c chat.Call) (earlier string, is bool) {
	h := l.habits[trace.Gist(c.Name, c.Arguments)]
	if h == nil || h.step < 0 || h.warnings == 0 {
		return "", false
	}
	return h.result, h.warnings >= variants || slices.Contains(h.tried, seal.Canonical([]byte(c.Arguments)))
}

func byModel(m chat.Message) bool { return m.Role == chat.Assistant }

func (l *loop) ask(ctx context.Context, req chat.Request, round int) (chat.Reply, error) {
	req.Messages = l.review(req, round)
	if l.refused < l.Refusals {
		return l.inner.Reply(ctx, req)
	}
	req.Log(chat.Aside{Part: loopBreakerPart, Text: closing})
	req.Messages = tell(req.Messages, loopBreakerPart, closing)
	req.Mute = true
	reply, err := l.inner.Reply(ctx, req)
	if len(reply.Calls) > 0 { // some servers ignore tool_choice
		req.Log(chat.Aside{Calls: reply.Calls})
	}
	for _, c := range reply.Calls {
		_, repeat := l.banned(c)
		const note = "dropped from the closing report"
		req.Log(chat.Aside{Part: loopBreakerPart, Tool: c.Name, Text: note, Repeat: repeat})
	}
	reply.Calls = nil
	return reply, err
}

func (l *loop) answer(_ context.Context, _ chat.Request, call chat.Call, _ int) (*chat.Aside, error) {
	earlier, banned := l.banned(call)
	if !banned {
		clear(l.habits) // it may change what the turn's later calls give
		return nil, nil
	}
	if len(earlier) > 4000 { // it is in the conversation twice already
		earlier = text.Head(earlier, 4000)
	}
	return &chat.Aside{Part: loopBreakerPart, Text: refusal + earlier, Repeat: true}, nil
}
