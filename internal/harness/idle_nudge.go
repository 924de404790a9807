package harness

import (
	"cmp"
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/specs"
)

const nudge = "[Your last turns were talk, with no action. If work remains, call a tool now. " +
	"If none does, or something blocks it, say so plainly.]"

type idleNudge struct {
	inner chat.Model
	specs.IdleNudge
}

// Reply speaks only when the conversation has gone on after the talk, so a final
// answer is never taken for idling. Earlier nudges stay where they were.
func (n idleNudge) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	if len(req.Tools) == 0 {
		return n.inner.Reply(ctx, req)
	}
	words := cmp.Or(n.Text, nudge)
	talks := 0
	req.Messages = slices.Clone(req.Messages)
	for i := req.Start; i < len(req.Messages); i++ {
		switch m := &req.Messages[i]; {
		case len(m.Calls) > 0:
			talks = 0
		case m.Role == chat.Assistant:
			talks++
		case m.Role == chat.User && talks >= n.After:
			m.Content += "\n\n" + words
			talks = 0
			if i == len(req.Messages)-1 {
				req.Log(chat.Aside{Part: idleNudgePart, Text: words})
			}
		}
	}
	return n.inner.Reply(ctx, req)
}
