package visit

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/world"
)

const counter = `local mw = import 'masterwork.libsonnet';
{
  tools: [mw.tool('add', 'Add.', {n: {type: 'integer'}}), mw.tool('stop', 'Stop.'), mw.tool('leave', 'Leave.')],
  budget: 4,
  start(seed, case):: {task: 'Count to %d.' % seed, state: 0},
  step(state, call)::
    if call.name == 'add' then {state: state + call.arguments.n, reply: self.state}
    else if call.name == 'stop' then {state: state, reply: 'Bye.', done: true}
    else {state: state, reply: 'Left.', task: 'Go on.'},
  axes: {sum(state, events):: state, adds(state, events):: std.length(mw.calls(events, 'add'))},
}`

func loadText(t *testing.T, source string) (*world.World, error) {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "w.jsonnet"), []byte(source), 0o666))
	return world.Load(dir, filepath.Join(dir, "w.jsonnet"))
}

func enterWorld(ctx context.Context, w *world.World, seed int) (*Visit, error) {
	state, err := w.Enter(ctx, seed, nil)
	if err != nil {
		return nil, err
	}
	return Begin(ctx, Parts{World: state})
}

func enter(t *testing.T, source string) *Visit {
	t.Helper()
	w, err := loadText(t, source)
	require.NoError(t, err)
	v, err := enterWorld(t.Context(), w, 7)
	require.NoError(t, err)
	return v
}

// take plays a turn of calls written as "name arguments", or of text if there are none.
func take(t *testing.T, v *Visit, calls ...string) (told []string, ending cell.Ending) {
	t.Helper()
	var reply chat.Reply
	for _, c := range calls {
		name, arguments, _ := strings.Cut(c, " ")
		reply.Calls = append(reply.Calls, chat.Call{Name: name, Arguments: arguments})
	}
	answer, ending, err := v.Take(t.Context(), cell.Turn(reply))
	require.NoError(t, err)
	for _, e := range answer {
		told = append(told, e.Content)
	}
	return told, ending
}

func TestMalformedCallsAreAnsweredAndSpendTheBudget(t *testing.T) {
	v := enter(t, counter)
	told, ending := take(t, v, `add {"n": 2}`, `add {"n":`, `add {"n": "2"}`, `sub {}`)
	require.Equal(t, []string{
		"2", "Error: the arguments of add are not a valid JSON object.", "Error: invalid arguments for add: n: got string, want integer.",
		`Error: there is no tool named "sub". The tools are: add, stop, leave.`,
	}, told)
	require.Empty(t, ending, "the arm may still give its answer")
	told, ending = take(t, v, `add {"n": 1}`)
	require.Empty(t, told)
	require.Equal(t, cell.Spent, ending)
	values, err := v.Measure(t.Context())
	require.NoError(t, err)
	require.Equal(t, map[string]*float64{"sum": new(2.0), "adds": new(1.0)}, values)
}

func TestCallsAfterAnEndAreDroppedAndTheCellReplays(t *testing.T) {
	v := enter(t, counter)
	told, _ := take(t, v, "leave", `add {"n": 5}`)
	require.Equal(t, []string{"Left.", "Go on."}, told)
	told, ending := take(t, v, `add {"n": 1}`, "stop", `add {"n": 5}`)
	require.Equal(t, []string{"1", "Bye."}, told)
	require.Equal(t, cell.Finished, ending)

	w, err := loadText(t, counter)
	require.NoError(t, err)
	replay := func(seed int) (*Visit, error) {
		state, err := w.Enter(t.Context(), seed, nil)
		require.NoError(t, err)
		return Replay(t.Context(), state, "", &cell.Play{Events: v.events})
	}
	again, err := replay(7)
	require.NoError(t, err)
	require.Equal(t, v.events, again.events)
	_, err = replay(8)
	require.ErrorContains(t, err, "step 0")
	v.events[8].Content = "9"
	_, err = replay(7)
	require.EqualError(t, err, `the event at step 8 is tool_result add "9", and the world gives tool_result add "1"`)
}

func TestTalkEndsTheCellUnlessTheWorldAnswersAndThenItIsBounded(t *testing.T) {
	_, ending := take(t, enter(t, counter))
	require.Equal(t, cell.Finished, ending)

	v := enter(t, counter+`{say(state, text):: {state: state, reply: 'And?'}}`)
	for range 3 {
		told, _ := take(t, v)
		require.Equal(t, []string{"And?"}, told)
	}
	_, ending = take(t, v)
	require.Equal(t, cell.Spent, ending)
}

func TestMistakesInAWorldNameIt(t *testing.T) {
	for change, want := range map[string]string{
		`{budget: 0}`:               "w.jsonnet: it needs a budget",
		`{tools+: [{name: 'add'}]}`: `"add" is not a valid name for a tool`,
		`{tools: [{name: 'a', parameters: {type: 'x'}}]}`: "the parameters of a: not a usable JSON Schema",
		`{axes: {sum: 1}}`:                                      "axes must be an object",
		`{axes: {cost(state, events):: 1}}`:                     "measured for every cell",
		`{start(seed, case):: {state: 1}}`:                      "start must give",
		`{start(seed, case):: case.level}`:                      "w.jsonnet:11:23: Field does not exist: level",
		`{step(s, c):: {state: s, reply: '', dne: true}}`:       "not dne",
		`{step(s, c):: local f(n) = f(n + 1) tailstrict; f(0)}`: "w.jsonnet: in step, evaluation was stopped after recursing without end",
		`{step(s, c):: {state: std.range(0, 2e9), reply: ''}}`:  "memory",
	} {
		w, err := loadText(t, counter+change)
		var v *Visit
		if err == nil {
			v, err = enterWorld(t.Context(), w, 1)
		}
		if err == nil {
			_, _, err = v.Take(t.Context(), cell.Turn(chat.Reply{Calls: []chat.Call{{Name: "stop"}}}))
		}
		require.ErrorContains(t, err, want, change)
	}
}
