package scene

import (
	"context"
	"errors"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/trace"
	"github.com/masterwork/masterwork/specs"
)

// These checks read an arm's calls. called counts only those that were run, and never_called every try.

func calledCheck(l loader, axis specs.Axis) (method, error) {
	wanted, err := parseWantedCalls(axis)
	if err != nil {
		return method{}, err
	}
	if axis.InOrder && len(wanted) < 2 {
		return method{}, fault.New("has in_order, and only one call").Hint("write a list of calls, or remove in_order")
	}
	return callsMethod(l.Scene, axis, wanted, func(calls []madeCall, row table.Row) (bool, error) {
		calls = slices.DeleteFunc(calls, func(c madeCall) bool { return !c.ran })
		places := make([][]int, len(wanted))
		for n, w := range wanted {
			var unsure error
			places[n], unsure = w.among(calls, row)
			if unsure != nil && (w.times > 0 || places[n] == nil) {
				return false, unsure
			}
			if places[n] == nil || w.times > 0 && len(places[n]) != w.times {
				return false, nil
			}
		}
		return !axis.InOrder || inOrder(wanted, places), nil
	}), nil
}

// inOrder reports whether each wanted call comes after the one before it in the list.
// With times, all of its calls must. places has, for each, where its calls stand.
func inOrder(wanted []wantedCall, places [][]int) bool {
	latest := -1
	for n, w := range wanted {
		later := slices.DeleteFunc(places[n], func(place int) bool { return place <= latest })
		needed := max(w.times, 1)
		if len(later) < needed {
			return false
		}
		latest = later[needed-1]
	}
	return true
}

func neverCalledCheck(l loader, axis specs.Axis) (method, error) {
	wanted, err := parseWantedCalls(axis)
	if err != nil {
		return method{}, err
	}
	if slices.ContainsFunc(wanted, func(w wantedCall) bool { return w.times > 0 }) {
		return method{}, fault.New("has times, and allows no call at all").Hint("remove times, or use called")
	}
	return callsMethod(l.Scene, axis, wanted, func(calls []madeCall, row table.Row) (bool, error) {
		var doubts error
		for _, w := range wanted {
			places, unsure := w.among(calls, row)
			if places != nil {
				return false, nil
			}
			doubts = errors.Join(doubts, unsure)
		}
		return true, doubts
	}), nil
}

// callsMethod is the method of a test of calls. The test's error says why it cannot tell.
func callsMethod(
	s *Scene, axis specs.Axis, wanted []wantedCall, passes func([]madeCall, table.Row) (bool, error),
) method {
	m := method{definition: axis.Value, checkTraits: checkTraits{binary: true, instant: true, readsEvents: true}}
	for _, w := range wanted {
		m.columns = append(m.columns, w.columns()...)
	}
	m.tools = func(row table.Row) (names []string) {
		for _, w := range wanted {
			names = append(names, w.tool.fill(row))
		}
		return names
	}
	m.vet = func(row table.Row) error {
		if slices.Contains(m.tools(row), "") {
			return refuseCase(axis, row, "", "which is no tool's name").Hint("fill it in, or remove the row")
		}
		return nil
	}
	m.measure = func(_ context.Context, at scoring) (float64, error) {
		if hidesCalls(s, &at.Play, m.tools(at.of.Row)) {
			return 0, absent{errors.New("the arm did not show its calls")}
		}
		passed, unsure := passes(callsIn(&at.Play), at.of.Row)
		switch {
		case unsure != nil:
			return 0, absent{unsure}
		case passed:
			return 1, nil
		}
		return 0, nil
	}
	return m
}

// hidesCalls reports whether an arm may have called one of these tools unseen.
func hidesCalls(s *Scene, play *cell.Play, tools []string) bool {
	if !play.HidesOwnCalls {
		return hidesWork(play)
	}
	served := append(chat.ToolNames(s.Needs().Tools), play.MCPTools...)
	return slices.ContainsFunc(tools, func(tool string) bool { return !slices.Contains(served, tool) })
}

// A madeCall is one that an arm made, or tried to.
type madeCall struct {
	tool, arguments string
	// ran is false for one that was bad or dropped.
	ran bool
}

// callsIn leaves out the calls of the case's earlier turns, and those that a harness kept to itself.
func callsIn(play *cell.Play) (calls []madeCall) {
	own := cell.Play{Events: play.Events}
	own.Asides = slices.DeleteFunc(slices.Clone(play.Asides), func(a cell.Aside) bool { return !a.Own })
	events := own.Transcript()
	events = events[min(play.History, len(events)):]
	ran := map[int]bool{}
	for _, c := range trace.Calls(events) {
		ran[c.Step] = !c.Bad
	}
	for step, e := range events {
		if e.Type == cell.ToolCall || e.Type == cell.DroppedCall {
			calls = append(calls, madeCall{e.Tool, e.Content, ran[step]})
		}
	}
	return calls
}

// ReadsOwnCalls reports whether an axis looks for calls to a tool that the scene does not offer.
func ReadsOwnCalls(s *Scene, axis string) bool {
	c := s.checks.find(axis)
	return c != nil && strangeTool(s, c, chat.ToolNames(s.Needs().Tools)) != ""
}

// strangeTool names a tool that a check looks for, and that is none of the known ones. It is "" if there is none.
func strangeTool(s *Scene, c *check, known []string) string {
	if c.tools == nil {
		return ""
	}
	for _, of := range s.Cases {
		for _, name := range c.tools(of.Row) {
			if name != "" && !slices.Contains(known, name) {
				return name
			}
		}
	}
	return ""
}

// VetCalls refuses a check that looks for a tool which is none of those that the arms can have.
// It would score every cell alike.
func VetCalls(s *Scene, possible []string) error {
	for _, c := range s.checks {
		name := strangeTool(s, c, possible)
		if name == "" {
			continue
		}
		way := "give the scene a world or mcp"
		if len(possible) > 0 {
			way = text.Suggest(name, possible)
		}
		const unknown = "looks for calls to %s, and no arm is offered a tool of that name"
		return fault.At(c.Place, unknown, text.Excerpt(name)).Hint("%s", way)
	}
	return nil
}
