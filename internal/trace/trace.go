// Package trace counts how an agent worked, from its events alone.
package trace

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// A Call is a tool call with its result.
type Call struct {
	Step            int // among the events
	Tool, Arguments string
	Result          string
	Bad             bool
	Repeats         int // the step of the earlier call that it repeats, or -1
}

// Count returns the process axes of a cell. cutShort says that the last turn
// left work undone.
func Count(events []cell.Event, cutShort bool) map[string]float64 {
	counts := map[string]float64{cell.ToolCalls: 0, cell.BadCalls: 0, cell.Repeats: 0}
	counts[cell.Turns], counts[cell.IdleTurns] = turns(events, cutShort, nil)
	for _, c := range Calls(events) {
		counts[cell.ToolCalls]++
		if c.Bad {
			counts[cell.BadCalls]++
		}
		if c.Repeats >= 0 {
			counts[cell.Repeats]++
		}
	}
	return counts
}

// CountPlay is [Count] for all that an arm did in a play, without the case's earlier turns.
// A reply to the user of a conversation is not idling.
func CountPlay(play *cell.Play) map[string]float64 {
	first := min(len(play.Events), play.History)
	cutShort := play.Ending == cell.Spent
	counts := Count(play.Events[first:], cutShort)
	if talk := play.Conversation; talk != nil {
		isReply := func(step int) bool { return slices.Contains(talk.Replies, first+step) }
		_, counts[cell.IdleTurns] = turns(play.Events[first:], cutShort, isReply)
		counts[cell.UserTurns] = float64(len(talk.UserTurns))
	}
	CountAsides(counts, play.Asides)
	return counts
}

// CountAsides adds the turns and calls that a harness kept to itself. Were they
// left out, a part that only hid a habit would pass for one that cured it.
func CountAsides(counts map[string]float64, asides []cell.Aside) {
	for _, a := range asides {
		if a.Seconds != nil {
			counts[cell.Turns]++
		}
		if a.Type == cell.ToolCall {
			counts[cell.ToolCalls]++
		}
		if a.Bad {
			counts[cell.BadCalls]++
		}
		if a.Repeat {
			counts[cell.Repeats]++
		}
	}
}

// turns counts the agent's turns, and those of talk alone after which it had to go on.
// isReply, unless it is nil, tells the steps that were said to a user.
func turns(events []cell.Event, cutShort bool, isReply func(step int) bool) (all, idle float64) {
	var before cell.Event
	talking := false // the latest turn has made no call
	for step, e := range events {
		acts := cell.IsCall(e)
		if e.Type == cell.Episode {
			talking = false // its work was over
		}
		if own(e) {
			if beginsTurn(before, e) {
				all++
				if talking {
					idle++
				}
				talking = true
			}
			replies := isReply != nil && isReply(step)
			talking = talking && !acts && !replies
		}
		before = e
	}
	if talking && cutShort {
		idle++
	}
	return all, idle
}

func beginsTurn(before, e cell.Event) bool {
	return own(e) && (!own(before) || !cell.IsCall(e) && before.Type != cell.Reasoning)
}

func own(e cell.Event) bool { return e.Role == chat.Assistant && e.Type != cell.ToolResult }

// Calls pairs each call with its result, and finds the bad ones and the repeats.
// An episode starts with no memory, so nothing repeats across one.
func Calls(events []cell.Event) (calls []Call) {
	var waiting []int
	episodes := map[int]bool{} // by the first call of each
	for step, e := range events {
		switch e.Type {
		case cell.Episode:
			episodes[len(calls)] = true
			waiting = nil
		case cell.ToolCall:
			if step > 0 && events[step-1].Type != cell.ToolCall && events[step-1].Type != cell.ToolResult {
				waiting = nil // calls of an earlier turn were never answered
			}
			waiting = append(waiting, len(calls))
			bad := e.Bad || e.Tool == "" || brokenJSON(e.Content)
			calls = append(calls, Call{Step: step, Tool: e.Tool, Arguments: e.Content, Bad: bad})
		case cell.ToolResult:
			answered := func(n int) bool { return e.Tool == "" || calls[n].Tool == e.Tool }
			if i := slices.IndexFunc(waiting, answered); i >= 0 {
				c := &calls[waiting[i]]
				c.Result = e.Content
				c.Bad = c.Bad || e.Bad || complaint.MatchString(e.Content)
				waiting = slices.Delete(waiting, i, i+1)
			}
		}
	}
	var seen Detector
	for i := range calls {
		if episodes[i] {
			seen = Detector{}
		}
		calls[i].Repeats = seen.See(calls[i])
	}
	return calls
}

// complaint is how harnesses begin the answer to a call that they could not run.
var complaint = regexp.MustCompile(`(?i)^\W*(tool_use_error\W+)?(\w*error\W+)?(` +
	`unknown (tool|action|function)|no such tool|tool \S+ (not found|does not exist)|` +
	`invalid (tool )?(arguments|parameters)|InputValidationError|` +
	`\S+\(\) (got an unexpected keyword|missing \d+ required))`)

// brokenJSON spares arguments that were never meant as JSON, such as a shell's line.
func brokenJSON(arguments string) bool {
	rest, braced := strings.CutPrefix(strings.TrimSpace(arguments), "{")
	return braced && !strings.HasSuffix(rest, "; }") && !json.Valid([]byte(arguments))
}
