package world

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
)

// A Visit is a [cell.Visit].
type Visit struct {
	world        *World
	state        json.RawMessage
	events       []cell.Event
	calls, talks int
	ending       cell.Ending
}

// Enter starts a cell.
func (w *World) Enter(ctx context.Context, seed int, row map[string]any) (*Visit, error) {
	o, err := w.Start(ctx, seed, row)
	task := cell.Event{Role: chat.User, Type: cell.Message, Content: o.Task}
	return &Visit{world: w, state: o.State, events: []cell.Event{task}}, err
}

// Tools are the world's.
func (v *Visit) Tools() []chat.Tool { return v.world.Tools }

// Events are all so far.
func (v *Visit) Events() []cell.Event { return v.events }

type outcome struct {
	State json.RawMessage
	Reply string
	Done  bool
	Task  string
}

// Take plays a turn's calls in order, or hears its text if it has none.
func (v *Visit) Take(ctx context.Context, turn []cell.Event) (answer []cell.Event, ending cell.Ending, err error) {
	first := len(v.events)
	v.events = append(v.events, turn...)
	turn = v.events[first:]
	var last outcome
	if slices.ContainsFunc(turn, isCall) {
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

func isCall(e cell.Event) bool { return e.Type == cell.ToolCall || e.Type == cell.DroppedCall }

func (v *Visit) act(ctx context.Context, turn []cell.Event) (results []cell.Event, last outcome, err error) {
	for i, call := range turn {
		if !isCall(call) {
			continue
		}
		over := last.Done || last.Task != ""
		if !over && v.calls == v.world.Budget {
			v.ending = cell.Spent
		}
		if over || v.ending != "" {
			turn[i].Type = cell.DroppedCall
			turn[i].Bad = false
			continue
		}
		arguments, complaint := v.world.arguments(call.Tool, call.Content)
		bad := complaint != ""
		turn[i].Type = cell.ToolCall
		turn[i].Bad = bad
		v.calls++
		if bad {
			last = outcome{Reply: complaint}
		} else {
			last, err = v.move(ctx, "step", "call", map[string]any{"name": call.Tool, "arguments": arguments})
			if err != nil {
				return results, last, err
			}
		}
		result := cell.Event{Role: chat.Result, Type: cell.ToolResult, Tool: call.Tool, Content: last.Reply, Bad: bad}
		results = append(results, result)
	}
	return results, last, nil
}

// hear lets an arm talk as often as it may call, so that every cell ends.
func (v *Visit) hear(ctx context.Context, turn []cell.Event) (answer []cell.Event, last outcome, err error) {
	if !v.world.Say {
		return nil, outcome{Done: true}, nil
	}
	said := ""
	for _, e := range turn {
		if e.Type == cell.Message {
			said += e.Content
		}
	}
	last, err = v.move(ctx, "say", "text", said)
	v.talks++
	switch {
	case err != nil || last.Done:
	case v.talks >= v.world.Budget, v.calls == v.world.Budget && last.Task == "":
		v.ending = cell.Spent
	case last.Task == "":
		answer = []cell.Event{{Role: chat.User, Type: cell.Message, Content: last.Reply}}
	}
	return answer, last, err
}

func (v *Visit) move(ctx context.Context, function, name string, value any) (o outcome, err error) {
	err = v.world.eval(ctx, function, map[string]any{"state": v.state, name: value}, &o)
	if err == nil {
		v.state = o.State
	}
	return o, err
}

// seen is an event as a world sees it: with every field present, and no timing.
type seen struct {
	Role      string         `json:"role"`
	Type      string         `json:"type"`
	Tool      string         `json:"tool"`
	Content   string         `json:"content"`
	Bad       bool           `json:"bad"`
	Arguments map[string]any `json:"arguments"`
}

func (v *Visit) seen() (events []seen) {
	for _, e := range v.events {
		s := seen{e.Role, e.Type, e.Tool, e.Content, e.Bad, map[string]any{}}
		if e.Type == cell.ToolCall && !e.Bad {
			_ = json.Unmarshal([]byte(e.Content), &s.Arguments) // it was read once; empty arguments stay {}
		}
		events = append(events, s)
	}
	return events
}

// Measure computes the named axes as the visit stands, by default all. A nil value is absent.
func (v *Visit) Measure(ctx context.Context, names ...string) (values map[string]*float64, err error) {
	if names == nil {
		names = append([]string{}, v.world.Axes...)
	}
	err = v.world.eval(ctx, "axes", map[string]any{"state": v.state, "events": v.seen(), "names": names}, &values)
	return values, err
}

// Rehearse asks the careful play, or the careless one, for its next turn.
func (v *Visit) Rehearse(ctx context.Context, well bool) (turn chat.Message, err error) {
	name := "careless"
	if well {
		name = "careful"
	}
	var moves []struct {
		Name, Text string
		Arguments  json.RawMessage
	}
	err = v.world.eval(ctx, "plays", map[string]any{"name": name, "state": v.state, "events": v.seen()}, &moves)
	for i, m := range moves {
		turn.Content = strings.TrimSpace(turn.Content + "\n" + m.Text)
		if m.Name != "" {
			id := fmt.Sprint("call-", len(v.events), "-", i)
			turn.Calls = append(turn.Calls, chat.Call{ID: id, Name: m.Name, Arguments: seal.Canonical(m.Arguments)})
		}
	}
	return turn, err
}
