package arm

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// ownSteps are the events of one run of a program, without the question that began it and the reply that ended it.
func ownSteps(ran *cell.Play) []cell.Event {
	steps := ran.Events[min(ran.History+1, len(ran.Events)):]
	// A proxy also records the question in the agent's own wording, and a report may repeat it.
	for len(steps) > 0 && steps[0].Type == cell.Message && steps[0].Role == chat.User {
		steps = steps[1:]
	}
	if len(steps) == 0 {
		return nil
	}
	last := steps[len(steps)-1]
	_, said := chat.SplitReasoning(last.Content)
	if last.Type == cell.Message && strings.TrimSpace(said) == strings.TrimSpace(ran.Text) {
		return steps[:len(steps)-1]
	}
	return steps
}

// ownCalls are the calls among a program's steps that masterwork did not serve.
// Each served call stands for one step that ends with its name, since agents add prefixes, as in mcp__shop__refund.
func ownCalls(steps, served []cell.Event) []cell.Event {
	calls := slices.DeleteFunc(slices.Clone(steps), func(e cell.Event) bool { return e.Type != cell.ToolCall })
	for _, s := range served {
		i := slices.IndexFunc(calls, func(c cell.Event) bool { return strings.HasSuffix(c.Tool, s.Tool) })
		if s.Role == chat.Assistant && i >= 0 {
			calls = slices.Delete(calls, i, i+1)
		}
	}
	for i := range calls {
		calls[i].Tokens, calls[i].Seconds = nil, nil
	}
	return calls
}
