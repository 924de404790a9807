package scene

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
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
	for n, w := range wanted {
		isSame := func(earlier wantedCall) bool { return reflect.DeepEqual(earlier, w) }
		if !axis.InOrder && slices.ContainsFunc(wanted[:n], isSame) {
			return method{}, fault.New("lists one call twice, and a single call would do for both").
				Hint(`write it once, as in {tool: "NAME", times: 2}`)
		}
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
		if !axis.InOrder {
			return true, nil
		}
		if orderIsUnknown(calls, slices.Concat(places...)) {
			return false, errors.New("the arm's report leaves out calls that were served, so their order is unknown")
		}
		return inOrder(wanted, places), nil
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

// orderIsUnknown reports whether the calls at some places mix served ones with unplaced ones.
func orderIsUnknown(calls []madeCall, places []int) bool {
	isServed := func(place int) bool { return calls[place].served }
	isUnplaced := func(place int) bool { return calls[place].unplaced }
	return slices.ContainsFunc(places, isServed) && slices.ContainsFunc(places, isUnplaced)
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
	m.calls = wanted
	for _, w := range wanted {
		m.columns = append(m.columns, w.columns()...)
	}
	m.vet = func(row table.Row) error {
		for _, column := range m.columns {
			if isBlankIn(row, column) {
				return fault.At(row.Place, "the axis %s needs the column %q, which is blank", axis.Name, column).
					Hint("fill it in, or leave the row out with where")
			}
		}
		return nil
	}
	m.measure = func(_ context.Context, at scoring) (float64, error) {
		calls, err := shownCalls(s, &at.Play, toolsOf(wanted, at.of.Row))
		if err != nil {
			return 0, absent{err}
		}
		passed, unsure := passes(calls, at.of.Row)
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

func isBlankIn(row table.Row, column string) bool {
	value, _ := row.Text(column)
	return strings.TrimSpace(value) == ""
}

// shownCalls are a play's calls. The error says that some of those to the wanted tools may be missing.
func shownCalls(s *Scene, play *cell.Play, wanted []string) ([]madeCall, error) {
	served := slices.Concat(chat.ToolNames(s.Needs().Tools), play.MCPTools)
	calls := callsIn(play, served)
	if meansLoads(s, served) && slices.ContainsFunc(wanted, isLoadSkill) {
		if cell.HidesLoads(play) {
			return nil, errors.New("the arm's loads of skills could not be seen")
		}
		calls = withLoads(calls, play)
		wanted = slices.DeleteFunc(wanted, isLoadSkill)
	}
	if len(wanted) > 0 && hidesCalls(play, wanted, served) {
		return nil, errors.New("the arm did not show its calls")
	}
	return calls, nil
}

// hidesCalls reports whether an arm may have called one of these tools unseen.
func hidesCalls(play *cell.Play, tools, served []string) bool {
	if !play.HidesOwnCalls {
		return hidesWork(play) && !play.NoSteps
	}
	return !allAmong(tools, served)
}

// A madeCall is one that an arm made, or tried to.
type madeCall struct {
	tool, arguments string
	// step is its place among the events and the arm's own asides, after the case's earlier turns.
	step int
	// ran is false for one that was bad or dropped.
	ran bool
	// served is set on a call to one of masterwork's tools, and unplaced as on a [cell.Aside].
	served, unplaced bool
}

// callsIn leaves out the calls of the case's earlier turns, and those that a harness kept to itself.
func callsIn(play *cell.Play, served []string) (calls []madeCall) {
	own := cell.Play{Events: play.Events}
	own.Asides = slices.DeleteFunc(slices.Clone(play.Asides), func(a cell.Aside) bool { return !a.Own })
	unplaced := false
	for i, a := range own.Asides {
		unplaced = unplaced || a.Unplaced
		if a.Type == cell.ToolCall && slices.Contains(served, a.Tool) {
			// It never came to masterwork, which alone could have run it.
			own.Asides[i].Type = cell.DroppedCall
		}
	}
	events := own.Transcript()
	events = events[min(play.History, len(events)):]
	ran := map[int]bool{}
	for _, c := range trace.Calls(events) {
		ran[c.Step] = !c.Bad
	}
	for step, e := range events {
		if cell.IsCall(e) {
			call := madeCall{tool: e.Tool, arguments: e.Content, step: step, ran: ran[step]}
			call.served = slices.Contains(served, e.Tool)
			call.unplaced = unplaced && !call.served
			calls = append(calls, call)
		}
	}
	return calls
}
