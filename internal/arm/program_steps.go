package arm

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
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

// sameCall lists the signs that a program's step is a call that masterwork served, from the surest on.
// Agents put their own name for the server before a tool's, as in mcp__shop__refund or shop_refund.
var sameCall = []func(step, served cell.Event) bool{
	func(step, served cell.Event) bool { return step.Tool == served.Tool },
	func(step, served cell.Event) bool { return strings.HasSuffix(step.Tool, "__"+served.Tool) },
	func(step, served cell.Event) bool {
		sameArguments := seal.Canonical([]byte(step.Content)) == seal.Canonical([]byte(served.Content))
		return sameArguments && strings.HasSuffix(step.Tool, served.Tool)
	},
}

// ownCalls are the calls among a program's steps that never came to masterwork. Each that came stands for one step.
func ownCalls(steps, served []cell.Event) []cell.Event {
	calls := slices.DeleteFunc(slices.Clone(steps), func(e cell.Event) bool { return e.Type != cell.ToolCall })
	unmatched := slices.DeleteFunc(slices.Clone(served), func(e cell.Event) bool { return e.Role != chat.Assistant })
	for _, isSame := range sameCall {
		var rest []cell.Event
		for _, call := range unmatched {
			i := slices.IndexFunc(calls, func(step cell.Event) bool { return isSame(step, call) })
			if i < 0 {
				rest = append(rest, call)
			} else {
				calls = slices.Delete(calls, i, i+1)
			}
		}
		unmatched = rest
	}
	for i := range calls {
		calls[i].Tokens, calls[i].Seconds = nil, nil
	}
	return calls
}
