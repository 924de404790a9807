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
	steps := ran.Events[firstStep(ran):]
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

// firstStep is how many of a run's events come before its steps.
func firstStep(ran *cell.Play) int {
	first := min(ran.History+1, len(ran.Events))
	// A proxy also records the question in the agent's own wording, and a report may repeat it.
	for first < len(ran.Events) && ran.Events[first].Type == cell.Message && ran.Events[first].Role == chat.User {
		first++
	}
	return first
}

// loadsAmongSteps are a run's loads of skills, placed among its own steps.
func loadsAmongSteps(ran *cell.Play) []cell.SkillLoad {
	loads, first, steps := slices.Clone(ran.SkillLoads), firstStep(ran), len(ownSteps(ran))
	for i := range loads {
		loads[i].Before = min(max(loads[i].Before-first, 0), steps)
	}
	return loads
}

// loadsAmongServed are the same, placed among the served events as [ownCalls] are.
func loadsAmongServed(ran *cell.Play, served, late []cell.Event) []cell.SkillLoad {
	loads, steps := loadsAmongSteps(ran), ownSteps(ran)
	places, _ := placesAmong(callsAmong(steps), slices.Concat(served, late))
	for i := range loads {
		earlierCalls := len(callsAmong(steps[:loads[i].Before]))
		loads[i].Before = len(served)
		for call, place := range places {
			if call >= earlierCalls {
				loads[i].Before = min(loads[i].Before, place)
			}
		}
	}
	return loads
}

func callsAmong(steps []cell.Event) []cell.Event {
	return slices.DeleteFunc(slices.Clone(steps), func(e cell.Event) bool { return e.Type != cell.ToolCall })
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

// ownCalls are the calls among a program's steps that never came to masterwork.
// Each stands before the served call that the steps have next, or else after all the served events.
func ownCalls(steps, served, late []cell.Event) (own []cell.Aside) {
	calls := callsAmong(steps)
	places, allShown := placesAmong(calls, slices.Concat(served, late))
	before := len(served)
	for i, call := range slices.Backward(calls) {
		if place, came := places[i]; came {
			before = min(before, place)
			continue
		}
		call.Tokens, call.Seconds = nil, nil
		own = append(own, cell.Aside{Event: call, Before: before, Own: true, Unplaced: !allShown})
	}
	slices.Reverse(own)
	return own
}

// placesAmong says, for each of a program's calls that came to masterwork, where it stands among the served events.
// allShown is false if a served call is not among the program's.
func placesAmong(calls, served []cell.Event) (places map[int]int, allShown bool) {
	var unmatched []int
	for place, e := range served {
		if cell.IsCall(e) {
			unmatched = append(unmatched, place)
		}
	}
	places = map[int]int{}
	for _, isSame := range sameCall {
		for i, call := range calls {
			if _, matched := places[i]; matched {
				continue
			}
			n := slices.IndexFunc(unmatched, func(place int) bool { return isSame(call, served[place]) })
			if n >= 0 {
				places[i] = unmatched[n]
				unmatched = slices.Delete(unmatched, n, n+1)
			}
		}
	}
	return places, len(unmatched) == 0
}
