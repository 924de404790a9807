package world

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/shape"
	"github.com/masterwork/masterwork/seal"
)

// A State is the world as one cell has it.
type State struct {
	// Task is the one that the cell began with. It is empty if the world leaves the opening to a user.
	Task string

	world *World
	value json.RawMessage
}

// Enter starts a cell.
func (w *World) Enter(ctx context.Context, seed int, row map[string]any) (*State, error) {
	o, err := w.Start(ctx, seed, row)
	return &State{Task: o.Task, world: w, value: o.State}, err
}

// Tools are the world's.
func (s *State) Tools() []chat.Tool { return s.world.Tools }

// Budget is how many calls a cell may make.
func (s *State) Budget() int { return s.world.Budget }

// Hears reports whether the world answers a turn of text alone.
func (s *State) Hears() bool { return s.world.Say }

// Call steps the world, unless the arguments do not fit. The tool must be one of its own.
func (s *State) Call(ctx context.Context, tool, written string) (cell.Outcome, error) {
	arguments, complaint := shape.Arguments(tool, written)
	if complaint != "" {
		return cell.Outcome{Reply: complaint, Bad: true}, nil
	}
	if misfit := s.world.schemas[tool].Misfit(arguments); misfit != "" {
		return cell.Outcome{Reply: fmt.Sprintf("Error: invalid arguments for %s: %s.", tool, misfit), Bad: true}, nil
	}
	return s.move(ctx, "step", "call", map[string]any{"name": tool, "arguments": arguments})
}

// Say gives the world a turn of text alone.
func (s *State) Say(ctx context.Context, text string) (cell.Outcome, error) {
	return s.move(ctx, "say", "text", text)
}

func (s *State) move(ctx context.Context, function, name string, value any) (cell.Outcome, error) {
	var moved struct {
		cell.Outcome
		State json.RawMessage
	}
	if err := s.world.eval(ctx, function, map[string]any{"state": s.value, name: value}, &moved); err != nil {
		return cell.Outcome{}, err
	}
	s.value = moved.State
	return moved.Outcome, nil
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

func asSeen(events []cell.Event) (all []seen) {
	for _, e := range events {
		s := seen{e.Role, e.Type, e.Tool, e.Content, e.Bad, map[string]any{}}
		if e.Type == cell.ToolCall && !e.Bad {
			_ = json.Unmarshal([]byte(e.Content), &s.Arguments) // it was read once; empty arguments stay {}
		}
		all = append(all, s)
	}
	return all
}

// Measure computes the named axes after these events, by default all. A nil value is absent.
func (s *State) Measure(
	ctx context.Context, events []cell.Event, names ...string,
) (values map[string]*float64, err error) {
	if names == nil {
		names = append([]string{}, s.world.Axes...)
	}
	err = s.world.eval(ctx, "axes", map[string]any{"state": s.value, "events": asSeen(events), "names": names}, &values)
	return values, err
}

// Rehearse asks the careful play, or the careless one, for its turn after these events.
func (s *State) Rehearse(ctx context.Context, events []cell.Event, well bool) (turn chat.Message, err error) {
	name := "careless"
	if well {
		name = "careful"
	}
	var moves []struct {
		Name, Text string
		Arguments  json.RawMessage
	}
	err = s.world.eval(ctx, "plays", map[string]any{"name": name, "state": s.value, "events": asSeen(events)}, &moves)
	for i, m := range moves {
		turn.Content = strings.TrimSpace(turn.Content + "\n" + m.Text)
		if m.Name != "" {
			id := fmt.Sprint("call-", len(events), "-", i)
			turn.Calls = append(turn.Calls, chat.Call{ID: id, Name: m.Name, Arguments: seal.Canonical(m.Arguments)})
		}
	}
	return turn, err
}
