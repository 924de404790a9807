package harness

import (
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/trace"
	"github.com/masterwork/masterwork/specs"
)

const (
	warning = "[You made this call before, and the result is the same. Do something different. If you make it again with nothing changed, it will be refused.]"
	refusal = "Refused: you have made this call already, and nothing has changed since. Do something different. Its result was:\n"
	closing = "[Stop calling tools. Write a closing report: what is done, what blocks the rest, and what you would need to go on.]"
)

type loopBreaker struct {
	inner chat.Model
	specs.LoopBreaker
	backstage
}

func (b loopBreaker) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	return b.converse(ctx, req, &loop{loopBreaker: b})
}

// A loop is where a conversation stands before one turn.
type loop struct {
	loopBreaker
	warned  map[string]string // by gist, the results of calls that were warned of since the last news
	refused int               // since then
}

// review adds the warnings, in the same places every time. News of any kind, a
// fresh result or a user's turn, may have changed what a call would give, and lifts every ban.
func (l *loop) review(req chat.Request, round int) []chat.Message {
	messages, repeats, from := slices.Clone(req.Messages), map[string]int{}, req.Start
	l.warned, l.refused = map[string]string{}, 0
	news := func() { clear(l.warned); l.refused = 0 }
	spoke := func(upTo int) {
		if slices.ContainsFunc(messages[from:upTo], func(m chat.Message) bool { return m.Role == chat.User }) {
			news()
		}
		from = upTo
	}
	for _, o := range outcomes(req) {
		spoke(o.at)
		gist := trace.Gist(o.Name, o.Arguments)
		switch {
		case o.result.By == loopBreakerPart:
			l.refused++
		case !o.repeat:
			repeats[gist] = 0
			news()
		case slices.Contains(l.Exempt, o.Name):
			news() // time has passed
		default:
			if repeats[gist]++; repeats[gist] < l.After {
				continue
			}
			l.warned[gist] = o.result.Content
			messages[o.at].Content += "\n\n" + warning
			if round == 0 && !slices.ContainsFunc(messages[o.at:], byModel) {
				req.Log(chat.Aside{Part: loopBreakerPart, Tool: o.Name, Text: warning})
			}
		}
	}
	spoke(len(messages))
	return messages
}

func byModel(m chat.Message) bool { return m.Role == chat.Assistant }

func (l *loop) ask(ctx context.Context, req chat.Request, round int) (chat.Reply, error) {
	if req.Messages = l.review(req, round); l.refused < l.Refusals {
		return l.inner.Reply(ctx, req)
	}
	req.Log(chat.Aside{Part: loopBreakerPart, Text: closing})
	req.Messages, req.Mute = tell(req.Messages, loopBreakerPart, closing), true
	reply, err := l.inner.Reply(ctx, req)
	if len(reply.Calls) > 0 { // some servers ignore tool_choice
		req.Log(chat.Aside{Calls: reply.Calls})
	}
	for _, c := range reply.Calls {
		_, repeat := l.warned[trace.Gist(c.Name, c.Arguments)]
		req.Log(chat.Aside{Part: loopBreakerPart, Tool: c.Name, Text: "dropped from the closing report", Repeat: repeat})
	}
	reply.Calls = nil
	return reply, err
}

func (l *loop) answer(_ context.Context, _ chat.Request, call chat.Call, _ int) (*chat.Aside, error) {
	earlier, banned := l.warned[trace.Gist(call.Name, call.Arguments)]
	if !banned {
		clear(l.warned) // it may change what the turn's later calls give
		return nil, nil
	}
	if len(earlier) > 4000 { // it is in the conversation twice already
		earlier = text.Head(earlier, 4000)
	}
	return &chat.Aside{Part: loopBreakerPart, Text: refusal + earlier, Repeat: true}, nil
}
