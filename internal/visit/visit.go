// Package visit answers an arm's turns in one cell. Its calls go to a world or to MCP servers,
// and its words go to the world and to a user.
//
// Start with [Begin]. [Replay] takes a stored cell through its world again.
package visit

import (
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/world"
)

// Parts are all that answers an arm. Any of them may be absent.
type Parts struct {
	// History are the case's earlier turns.
	History []chat.Message
	// Question opens the visit, unless the world has a task. Without either, the user opens.
	Question string
	World    *world.State
	Servers  []ToolSet
	User     User
	// Rehearse gives the simulated model its words, where there is no world to do so.
	Rehearse func(well bool) (chat.Message, error)
}

// A User is the other side of a conversation. It is told only the arm's words.
type User interface {
	// Open gives the first turn. If the scene has one already, that is given, and the user takes it for its own.
	Open(ctx context.Context, given string) (string, error)
	// Answer gives the next turn, or an ending. Words that come with an ending are not for the arm to answer.
	Answer(ctx context.Context, reply string) (words string, ending cell.Ending, err error)
}

// A Visit is a [cell.Visit].
type Visit struct {
	parts  Parts
	tools  *toolbox
	task   string
	events []cell.Event
	// talks counts the turns of text that the world has heard.
	talks  int
	ending cell.Ending
	// These are places among the events. [cell.Conversation] says what each holds.
	userTurns, replies []int
}

// Begin starts a visit, which may take a call to the user's model.
func Begin(ctx context.Context, parts Parts) (*Visit, error) {
	v := &Visit{parts: parts, task: parts.Question, events: cell.EarlierEvents(parts.History)}
	sets := parts.Servers
	if parts.World != nil {
		sets = slices.Insert(slices.Clone(sets), 0, ToolSet(parts.World))
	}
	v.tools = newToolbox(sets)
	if parts.World != nil && parts.World.Task != "" {
		v.task = parts.World.Task
	}
	if parts.User != nil {
		var err error
		v.task, err = parts.User.Open(ctx, v.task)
		if err != nil {
			return nil, err
		}
		v.userTurns = []int{len(v.events)}
	}
	v.events = append(v.events, fromUser(v.task))
	return v, nil
}

func fromUser(words string) cell.Event {
	return cell.Event{Role: chat.User, Type: cell.Message, Content: words}
}

// Tools are the world's, and then each server's.
func (v *Visit) Tools() []chat.Tool { return v.tools.all }

// Events are all so far.
func (v *Visit) Events() []cell.Event { return v.events }

// Task is what the arm is told first.
func (v *Visit) Task() string { return v.task }

// Note adds steps that a program took by itself.
func (v *Visit) Note(steps []cell.Event) { v.events = append(v.events, steps...) }

// Conversation says where the user's turns and the arm's replies lie among the events.
func (v *Visit) Conversation() cell.Conversation {
	return cell.Conversation{UserTurns: v.userTurns, Replies: v.replies}
}

// Take plays a turn's calls in order, or passes its text on if it has none.
func (v *Visit) Take(ctx context.Context, turn []cell.Event) (answer []cell.Event, ending cell.Ending, err error) {
	first := len(v.events)
	v.events = append(v.events, turn...)
	turn = v.events[first:]
	var last cell.Outcome
	if slices.ContainsFunc(turn, cell.IsCall) {
		answer, last, err = v.act(ctx, turn)
	} else {
		answer, last, err = v.hear(ctx, turn)
	}
	switch {
	case last.Done:
		v.ending = cell.Finished
	case last.Task != "" && v.ending == "":
		answer = append(answer, cell.Event{Role: chat.User, Type: cell.Episode, Content: last.Task})
	}
	v.events = append(v.events, answer...)
	return answer, v.ending, err
}

// act also marks each call of the turn as run, bad or dropped.
func (v *Visit) act(ctx context.Context, turn []cell.Event) (results []cell.Event, last cell.Outcome, err error) {
	for i, call := range turn {
		if !cell.IsCall(call) {
			continue
		}
		over := last.Done || last.Task != ""
		if !over && v.tools.isSpent(call.Tool) {
			v.ending = cell.Spent
		}
		turn[i].Bad = false
		if over || v.ending != "" {
			turn[i].Type = cell.DroppedCall
			continue
		}
		turn[i].Type = cell.ToolCall
		last, err = v.tools.call(ctx, call.Tool, call.Content)
		if err != nil {
			return results, last, err
		}
		turn[i].Bad = last.Bad
		result := cell.Event{Role: chat.Result, Type: cell.ToolResult, Tool: call.Tool, Content: last.Reply}
		result.Bad = last.Bad
		results = append(results, result)
	}
	return results, last, nil
}

// hear gives a turn of text to the world, if that has say, and then to the user, if there is one.
// The user's answer takes the place of the world's.
func (v *Visit) hear(ctx context.Context, turn []cell.Event) (answer []cell.Event, last cell.Outcome, err error) {
	said := ""
	for i, e := range turn {
		if e.Type == cell.Message {
			said += e.Content
			v.replies = append(v.replies, len(v.events)-len(turn)+i)
		}
	}
	state, user := v.parts.World, v.parts.User
	if state != nil && state.Hears() {
		last, err = state.Say(ctx, said)
		v.talks++
	} else if user == nil {
		last.Done = true
	}
	switch {
	case err != nil || last.Done:
	case user != nil && last.Task == "":
		answer, err = v.askUser(ctx, said)
	// An arm may talk as often as it may call, so that every cell ends.
	case v.talks >= state.Budget(), v.tools.firstIsSpent() && last.Task == "":
		v.ending = cell.Spent
	case last.Task == "":
		answer = []cell.Event{fromUser(last.Reply)}
	}
	return answer, last, err
}

func (v *Visit) askUser(ctx context.Context, said string) ([]cell.Event, error) {
	words, ending, err := v.parts.User.Answer(ctx, said)
	if err != nil {
		return nil, err
	}
	v.ending = ending
	if ending == "" {
		v.userTurns = append(v.userTurns, len(v.events))
	} else if words == "" {
		return nil, nil
	}
	return []cell.Event{fromUser(words)}, nil
}

// Measure computes the named axes of the world as the visit stands, by default all. A nil value is absent.
func (v *Visit) Measure(ctx context.Context, names ...string) (map[string]*float64, error) {
	return v.parts.World.Measure(ctx, v.events, names...)
}

// Rehearse is the simulated model's next turn.
func (v *Visit) Rehearse(ctx context.Context, well bool) (chat.Message, error) {
	if v.parts.World == nil {
		return v.parts.Rehearse(well)
	}
	return v.parts.World.Rehearse(ctx, v.events, well)
}
