package proxy

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/strict"
	"github.com/masterwork/masterwork/internal/trace"
	"github.com/masterwork/masterwork/specs"
)

func TestAToolLoopIsRecordedOnce(t *testing.T) {
	for _, agent := range eachDialect {
		for _, server := range eachDialect {
			for _, stream := range []bool{false, true} {
				t.Run(fmt.Sprint(agent, " to ", server, " streamed ", stream), func(t *testing.T) {
					first := calling(lookAt("call_a", "a"), lookAt("call_b", "b"))
					first.Thought = "Hm."
					last := strict.Answer{Text: "Done.", Usage: strict.Usage{Input: 100, Cached: 60, Output: 5}}
					upstream := &strict.Server{
						Vendor: server, Key: realKey, Novel: agent == server,
						Answer: strict.InOrder(first, calling(lookAt("call_c", "a")), last),
					}
					price := &specs.Price{Input: 1e6, Cached: 1e5, Output: 2e6}
					model := specs.Model{API: apiOf(server), Name: "named", Price: price}
					c := open(t, upstream, setup{model: model, system: "First."})
					reply, err := c.work(c.client(agent, stream), task)
					require.NoError(t, err)
					require.Equal(t, "Done.", reply.Text)

					play := c.done()
					require.Empty(t, upstream.Refusals())
					require.Equal(t, []string{
						"message Look.", "reasoning Hm.", `tool_call look {"at":"a"}`, `tool_call look {"at":"b"}`,
						`tool_result look saw {"at":"a"}`, `tool_result look saw {"at":"b"}`,
						`tool_call look {"at":"a"}`, `tool_result look saw {"at":"a"}`, "message Done.",
					}, lines(play.Events))
					require.Equal(t, 3, cell.Calls(&play))
					require.Equal(t, 129.0, *play.Tokens)
					require.InDelta(t, 60+6+2*9, *play.Cost, 1e-9)
					require.Equal(t, strict.Model, play.Served)
					require.Equal(t, 1.0, trace.Count(play.Events, false)[cell.Repeats])
					for _, r := range upstream.Requests() {
						require.Equal(t, "system: First.\n\nOwn.", r.Lines[0])
						require.Contains(t, r.Body, `"model":"named"`)
					}
				})
			}
		}
	}
}

// The server gives every call one id, and all three conversations are under way at once.
func TestSubagentsAreKeptApart(t *testing.T) {
	names := []string{"a", "b", "c"}
	var together sync.WaitGroup
	together.Add(len(names))
	upstream := &strict.Server{Vendor: strict.Chat, Forget: true, Answer: func(r strict.Request) strict.Answer {
		name := strings.TrimPrefix(r.Lines[1], "user: ")
		if len(r.Lines) > 2 {
			return saying("Found " + name)
		}
		together.Done()
		together.Wait()
		return calling(lookAt("call_0", name))
	}}
	c := open(t, upstream, anyAPI)
	client := c.client(strict.Chat, false)
	var subagents errgroup.Group
	for _, name := range names {
		subagents.Go(func() error {
			_, err := c.work(client, name)
			return err
		})
	}
	require.NoError(t, subagents.Wait())

	play := c.done()
	spelt := lines(play.Events)
	require.Len(t, spelt, 1+3*4)
	for thread := range slices.Chunk(spelt[1:], 4) {
		_, name, _ := strings.Cut(thread[0], " ")
		at := `{"at":"` + name + `"}`
		require.Equal(t, []string{"tool_call look " + at, "tool_result look saw " + at, "message Found " + name}, thread[1:])
	}
	want := map[string]float64{cell.Turns: 6, cell.ToolCalls: 3, cell.BadCalls: 0, cell.Repeats: 0, cell.IdleTurns: 0}
	require.Equal(t, want, trace.Count(play.Events, false))
}

func chatCalls(calls string) string {
	return `{"choices": [{"finish_reason": "tool_calls", "message": {"tool_calls": [` + calls + `]}}]}`
}

func TestEventsDoNotDependOnHowAnAgentKeepsItsHistory(t *testing.T) {
	const (
		callA   = `{"id": "a", "function": {"name": "look", "arguments": "{\"at\": 1}"}}`
		callB   = `{"id": "b", "function": {"name": "look", "arguments": "{\"at\": 2}"}}`
		both    = `{"role": "assistant", "tool_calls": [` + callA + `,` + callB + `]}`
		resultA = `{"role": "tool", "tool_call_id": "a", "content": "one"}`
		resultB = `{"role": "tool", "tool_call_id": "b", "content": "two"}`
		opening = `{"role": "user", "content": "Look."}`
	)
	newIDs := strings.NewReplacer(`"a"`, `"x"`, `"b"`, `"y"`)
	for name, history := range map[string][]string{
		"whole":           {opening, both, resultA, resultB},
		"results swapped": {opening, both, resultB, resultA},
		"opening dropped": {`{"role": "system", "content": "It is 12:01."}`, both, resultA, resultB},
		"ids made anew":   {opening, newIDs.Replace(both), newIDs.Replace(resultA), newIDs.Replace(resultB)},
		"text added":      {opening, strings.Replace(both, `"tool_calls"`, `"content": "So.", "tool_calls"`, 1), resultA, resultB},
		"reply begun":     {opening, both, resultA, resultB, `{"role": "assistant", "content": "{"}`},
		"results alone":   {resultA, resultB},
		"made-up turns":   {opening, strings.ReplaceAll(both, "look", "forged"), resultA, opening, both, resultA, resultB},
		"one by one": {
			opening, `{"role": "assistant", "tool_calls": [` + callA + `]}`, resultA,
			`{"role": "assistant", "tool_calls": [` + callB + `]}`, resultB,
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := open(t, &recorder{answers: []string{chatCalls(callA + "," + callB), chatReply}}, anyAPI)
			c.ask(chatRoute, hello)
			c.ask(chatRoute, `{"messages": [`+strings.Join(history, ",")+`]}`)
			require.Equal(t, []string{
				"message Look.", `tool_call look {"at": 1}`, `tool_call look {"at": 2}`,
				"tool_result look one", "tool_result look two", "message Hi.",
			}, lines(c.done().Events))
		})
	}
}

func TestCustomAndBuiltInToolsAreCalls(t *testing.T) {
	const items = `{"type": "web_search_call", "id": "ws", "action": {"query": "q"}},
		{"type": "custom_tool_call", "call_id": "c", "name": "exec", "input": "ls()"}`
	c := open(t, &recorder{answers: []string{`{"status": "completed", "output": [` + items + `]}`, responsesReply}}, anyAPI)
	c.ask("/responses", `{"input": "Look."}`)
	c.ask("/responses", `{"previous_response_id": "r",
		"input": [{"type": "custom_tool_call_output", "call_id": "c", "output": [{"type": "input_text", "text": "a.py"}]}]}`)
	require.Equal(t, []string{
		"message Look.", `tool_call web_search {"query":"q"}`, "tool_call exec ls()", "tool_result exec a.py", "message",
	}, lines(c.done().Events))
}

func TestAskingAgainIsANewDrawThatIsPaidFor(t *testing.T) {
	seedsOf := func() (seeds []int) {
		upstream := &recorder{answers: []string{chatReply}}
		c := open(t, upstream, anyAPI)
		for _, body := range []string{hello, hello, strings.Replace(hello, "{", `{"seed": 5, `, 1), `{"messages": []}`} {
			c.ask(chatRoute, body)
		}
		play := c.done()
		require.Empty(t, play.Redraws)
		require.Equal(t, 48.0, *play.Tokens)
		require.Equal(t, 4.0, trace.Count(play.Events, false)[cell.Turns])
		for _, body := range upstream.bodies {
			var sent struct{ Seed int }
			require.NoError(t, json.Unmarshal([]byte(body), &sent))
			seeds = append(seeds, sent.Seed)
		}
		return seeds
	}
	seeds := seedsOf()
	require.Equal(t, seeds, seedsOf())
	require.Equal(t, []int{cellSeed, cellSeed}, []int{seeds[0], seeds[3]})
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(seeds))), 3)
}

func TestAGrowingPromptIsNotKeptWholeEachTime(t *testing.T) {
	c := open(t, &recorder{answers: []string{chatReply}}, anyAPI)
	const steps = 40
	scratchpad := task
	for step := range steps {
		scratchpad += strings.Repeat("é", 2000) + fmt.Sprint(" step ", step)
		c.ask(chatRoute, `{"messages": [{"role": "user", "content": "`+scratchpad+`"}]}`)
	}
	events := c.done().Events
	for _, e := range events {
		require.Less(t, len(e.Content), mostSaid+10)
	}
	require.True(t, strings.HasSuffix(events[len(events)-2].Content, " step 39"))
}

func TestWhatTheProgramPrintedIsNoTurn(t *testing.T) {
	c := open(t, &recorder{answers: []string{chatReply}}, anyAPI)
	c.ask(chatRoute, hello)
	reported := []cell.Event{{Role: chat.User, Type: cell.Message, Content: task}, {Type: cell.ToolCall, Tool: "claimed"}}
	play, err := c.End(cell.Play{Status: cell.Done, Text: "4", Events: reported, Usage: chat.Usage{Cost: new(0.0)}}, nil, "")
	require.NoError(t, err)
	require.Equal(t, []string{"message Look.", "message Hi.", "message 4"}, lines(play.Events))
	require.Equal(t, 1.0, trace.Count(play.Events, false)[cell.Turns])
	require.Nil(t, play.Cost)
}

func TestACellWithNoCallHasNoCost(t *testing.T) {
	c := open(t, &recorder{}, setup{model: specs.Model{Name: "m", Price: &specs.Price{Input: 1, Output: 1}}})
	play := c.done()
	require.Equal(t, chat.Usage{}, play.Usage)
	require.Equal(t, []string{"no call"}, play.Through.Warnings)
	require.True(t, play.Opaque)
	require.Zero(t, cell.Calls(&play))
}

func TestOneCallWithoutAFigureLeavesTheCellWithout(t *testing.T) {
	prices := map[string]specs.Price{"own": {Input: 1e6, Output: 1e6}, "vectors": {Input: 1e5}}
	const embedded = `{"data": [], "usage": {"prompt_tokens": 30, "total_tokens": 30}}`
	for name, want := range map[string]struct {
		route, body, answer string
		usage               chat.Usage
	}{
		"embeddings":  {"/embeddings", `{"model": "vectors"}`, embedded, chat.Usage{Tokens: new(42.0), Cost: new(15.0)}},
		"free":        {"/messages/count_tokens", `{}`, `{"input_tokens": 9}`, chat.Usage{Tokens: new(12.0), Cost: new(12.0)}},
		"other model": {chatRoute, `{"model": "dear"}`, chatReply, chat.Usage{Tokens: new(24.0)}},
		"no usage":    {chatRoute, hello, chatCalls(""), chat.Usage{}},
	} {
		t.Run(name, func(t *testing.T) {
			upstream := &recorder{answers: []string{chatReply, want.answer}}
			c := open(t, upstream, setup{model: specs.Model{AnyAPI: true, Prices: prices}})
			c.ask(chatRoute, hello)
			require.Equal(t, want.answer, c.ask(want.route, want.body))
			require.Equal(t, want.usage, c.done().Usage)
		})
	}
}

func TestRepeatsAreUnknownWhereResultsAreFoldedIntoFreshPrompts(t *testing.T) {
	for _, again := range []bool{false, true} {
		call := `{"id": "a", "function": {"name": "look", "arguments": "{\"at\": 1}"}}`
		answers := []string{chatCalls(call), chatCalls(strings.Replace(call, "1", "2", 1))}
		if again {
			answers = answers[:1]
		}
		c := open(t, &recorder{answers: answers}, anyAPI)
		c.ask(chatRoute, hello)
		c.ask(chatRoute, strings.Replace(hello, "Look.", "Look. You saw a.py.", 1))
		require.Equal(t, again, c.done().Through.ResultsUnseen)
	}
}

func TestACellSaysWhenItsCallsMayHaveGoneUnseen(t *testing.T) {
	const withTools = `{"model": "own", "tools": [{"type": "function"}], "messages": [{"role": "user", "content": "Look."}]}`
	const asCodex = `{"model": "own", "input": [{"type": "additional_tools", "tools": []}, {"role": "user", "content": "Look."}]}`
	for _, want := range []struct {
		route, body, reply string
		reportsCall, hides bool
	}{
		{chatRoute, hello, chatReply, false, true},
		{chatRoute, withTools, chatReply, false, false},
		{chatRoute, withTools, chatReply, true, true},
		{"/responses", asCodex, responsesReply, false, false},
	} {
		c := open(t, &recorder{answers: []string{want.reply}}, anyAPI)
		c.ask(want.route, want.body)
		events := []cell.Event{{Role: chat.User, Type: cell.Message, Content: task}}
		if want.reportsCall {
			events = append(events, cell.Event{Role: chat.Assistant, Type: cell.ToolCall, Tool: "refund"})
		}
		play, err := c.End(cell.Play{Status: cell.Done, Events: events}, nil, "no call")
		require.NoError(t, err)
		require.Equal(t, want.hides, play.HidesOwnCalls, want)
	}
}
