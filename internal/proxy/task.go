package proxy

import (
	"slices"
	"strings"
	"sync"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
)

// A taskThread finds the one of an agent's conversations in which it works on the case.
// The others make titles and summaries, or are its subagents'.
type taskThread struct {
	mu     sync.Mutex
	thread *thread
}

// isSide reports whether a request is no part of that conversation, which is the first that has tools
// and holds the case's input. A request without tools must ask just what the case does.
func (t *taskThread) isSide(th *thread, req chat.Request, input, system string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.thread != nil {
		return th != t.thread
	}
	if len(req.Tools) == 0 {
		return !asksOnly(req.Messages, input, system)
	}
	holdsInput := func(m chat.Message) bool {
		return m.Role == chat.User && strings.Contains(text.Squeeze(m.Content), text.Squeeze(input))
	}
	if slices.ContainsFunc(req.Messages, holdsInput) {
		t.thread = th
	}
	return th != t.thread
}

// asksOnly reports whether a conversation ends with the input, and has no system text but the arm's.
// A request for a title has words of the agent's own that ask for one.
func asksOnly(messages []chat.Message, input, system string) bool {
	same := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	isAgents := func(m chat.Message) bool { return m.Role == chat.System && !same(m.Content, system) }
	last := len(messages) - 1
	return last >= 0 && same(messages[last].Content, input) && !slices.ContainsFunc(messages, isAgents)
}
