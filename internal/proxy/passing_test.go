package proxy

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/strict"
	"github.com/masterwork/masterwork/internal/trace"
	"github.com/masterwork/masterwork/specs"
)

// Each of these has what serve would refuse or drop.
var oddRequests = []struct{ route, body, reply string }{
	{chatRoute, `{"model": "own", "seed": 77, "n": 2, "logprobs": true, "messages": [
		{"role": "developer", "content": [{"type": "text", "text": "Own."}]},
		{"role": "user", "name": "u", "content": [{"type": "input_audio", "input_audio": {"data": "AA"}}]}]}`, chatReply},
	{"/responses", `{"model": "own", "store": true, "tools": [{"type": "web_search"}], "input": [
		{"type": "additional_tools", "role": "developer", "tools": [{"type": "custom", "name": "exec"}]},
		{"role": "developer", "content": [{"type": "input_text", "text": "Own."}]},
		{"type": "item_reference", "id": "x"},
		{"role": "user", "content": [{"type": "input_file", "file_id": "f"}]}]}`, responsesReply},
	{"/messages?beta=true", `{"model": "own", "tools": [{"type": "bash_20250124", "name": "bash"}], "system": [
		{"type": "text", "text": "x-anthropic-billing-header: 1"},
		{"type": "text", "text": "Own.", "cache_control": {"type": "ephemeral"}}], "messages": [
		{"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "bash", "input": {}}]},
		{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "ok"}, {"type": "document"}]},
		{"role": "system", "content": "Later.", "output_config": {"effort": "low"}}]}`, messagesReply},
}

func TestARequestGoesOnUntouched(t *testing.T) {
	idle := specs.Harness{LoopBreaker: &specs.LoopBreaker{After: 1, Refusals: 2}}
	for _, r := range oddRequests {
		for _, parts := range []specs.Harness{{}, idle} {
			for _, system := range []string{"", "First."} {
				upstream := &recorder{answers: []string{r.reply}}
				c := open(t, upstream, setup{model: specs.Model{AnyAPI: true}, harness: parts, system: system})
				dummy := c.Env()["OPENAI_API_KEY"]
				answer := c.ask(r.route, r.body, "Anthropic-Beta", "new", "Authorization", "Bearer "+dummy)
				require.Equal(t, r.reply, answer)

				want := r.body
				if system != "" {
					want = strings.Replace(want, `"Own."`, `"First.\n\nOwn."`, 1)
				}
				require.JSONEq(t, want, upstream.bodies[0])
				heard := upstream.requests[0]
				require.Equal(t, "/v1"+r.route, heard.URL.String())
				require.Equal(t, "new", heard.Header.Get("Anthropic-Beta"))
				require.Contains(t, fmt.Sprint(heard.Header), realKey)
				require.NotContains(t, fmt.Sprint(heard.Header), dummy)
			}
		}
	}
}

func TestTheArmsSettingsWinOverTheAgents(t *testing.T) {
	upstream := &recorder{answers: []string{chatReply}}
	params := map[string]json.RawMessage{"max_tokens": []byte("9"), "temperature": []byte("0"), "seed": []byte("null")}
	c := open(t, upstream, setup{model: specs.Model{Name: "named", Params: params}, system: "First."})
	c.ask(chatRoute, `{"model": "own", "max_completion_tokens": 500, "temperature": 1, "top_p": 0.5, "seed": 4,
		"messages": [{"role": "user", "content": "Look."}]}`)
	require.JSONEq(t, `{"model": "named", "max_tokens": 9, "temperature": 0, "top_p": 0.5,
		"messages": [{"role": "system", "content": "First."}, {"role": "user", "content": "Look."}]}`, upstream.bodies[0])
}

// The upstream goes on only when the agent has read the first words, and has then left.
func TestAStreamIsPassedOnAsItComesAndCountedToItsEnd(t *testing.T) {
	left := make(chan struct{})
	upstream := &strict.Server{Vendor: strict.Chat, Answer: strict.InOrder(saying("First and the rest."))}
	upstream.Pause = func(_ context.Context, event string) {
		if strings.Contains(event, `"First"`) {
			<-left
		}
	}
	c := open(t, upstream, anyAPI)
	resp, err := http.Post(c.BaseURL()+chatRoute, "application/json", strings.NewReader(helloStreamed))
	require.NoError(t, err)
	for events := bufio.NewScanner(resp.Body); !strings.Contains(events.Text(), `"First"`); {
		require.True(t, events.Scan())
	}
	resp.Body.Close()
	close(left)
	require.Equal(t, 12.0, *c.done().Tokens)
}

func TestAnAgentGetsAStreamsUsageOnlyIfItAsked(t *testing.T) {
	c := open(t, &strict.Server{Vendor: strict.Chat, Answer: strict.InOrder(saying("Hi."))}, anyAPI)
	require.NotContains(t, c.ask(chatRoute, helloStreamed), "prompt_tokens")
	asking := strings.Replace(helloStreamed, "{", `{"stream_options": {"include_usage": true}, `, 1)
	require.Contains(t, c.ask(chatRoute, asking), "prompt_tokens")
	require.Equal(t, 24.0, *c.done().Tokens)
}

func TestTheHarnessWorksOnAnAgentsCalls(t *testing.T) {
	for _, agent := range eachDialect {
		for _, server := range eachDialect {
			t.Run(fmt.Sprint(agent, " to ", server), func(t *testing.T) {
				upstream := &strict.Server{Vendor: server, Answer: func(r strict.Request) strict.Answer {
					if strings.Contains(r.Body, "Stop calling tools") {
						return saying("I am stuck.")
					}
					answer := calling(lookAt(fmt.Sprint("call_", r.Number), "a"))
					if r.Number == 2 { // the harness refuses one of these, and lets the other through
						answer.Calls = append(answer.Calls, lookAt("call_new", "b"))
					}
					answer.Thought = "Again."
					return answer
				}}
				parts := specs.Harness{LoopBreaker: &specs.LoopBreaker{After: 1, Refusals: 2}}
				c := open(t, upstream, setup{model: specs.Model{API: apiOf(server)}, harness: parts})
				reply, err := c.work(c.client(agent, true), task)
				require.NoError(t, err)
				require.Equal(t, "I am stuck.", reply.Text)
				require.Empty(t, upstream.Refusals())

				play, calls := c.done(), len(upstream.Requests())
				require.Equal(t, calls, cell.Calls(&play))
				require.Equal(t, float64(12*calls), *play.Tokens)
				counts := trace.Count(play.Events, false)
				require.Less(t, counts[cell.Turns], float64(calls))
				trace.CountAsides(counts, play.Asides)
				require.Equal(t, float64(calls), counts[cell.Turns])
				require.Equal(t, float64(calls), counts[cell.ToolCalls])
			})
		}
	}
}

func TestCompressShortensOnlyTheTextOfAnAgentsResults(t *testing.T) {
	long := strings.Repeat("The quick brown fox jumps over the lazy dog again. ", 100)
	turns := []string{`{"role": "user", "content": "Look."}`}
	for i := range 5 {
		turns = append(turns, fmt.Sprintf(`{"role": "assistant", "content": [
			{"type": "tool_use", "id": "c%[1]d", "name": "look", "input": {"n": %[1]d}}]},
			{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c%[1]d", "is_error": true,
				"cache_control": {"type": "ephemeral"}, "content": [{"type": "text", "text": %[2]q}]}]}`, i, long))
	}
	upstream := &recorder{answers: []string{messagesReply}}
	parts := specs.Harness{Compress: &specs.Compress{Budget: 100}}
	c := open(t, upstream, setup{model: specs.Model{AnyAPI: true}, harness: parts})
	c.ask("/messages", `{"messages": [`+strings.Join(turns, ",")+`]}`)
	sent := upstream.bodies[0]
	require.Equal(t, 3, strings.Count(sent, long), "the last five messages stay whole")
	require.Equal(t, 5, strings.Count(sent, "cache_control"))
	require.Equal(t, 5, strings.Count(sent, "is_error"))
}

func TestWhatCannotBeDoneStopsTheRunBeforeAnyCall(t *testing.T) {
	breaker := specs.Harness{LoopBreaker: &specs.LoopBreaker{After: 1, Refusals: 2}}
	for way, s := range map[string]setup{
		"remove api from through": {model: specs.Model{Name: "m"}},
		"remove the harness":      {model: specs.Model{AnyAPI: true}, harness: breaker},
	} {
		upstream := &recorder{}
		c := open(t, upstream, s)
		_, _, _ = c.post("/responses", `{"previous_response_id": "r", "input": "More."}`)
		_, err := c.exit(cell.Done)
		var loss *chat.Loss
		require.ErrorAs(t, err, &loss)
		require.True(t, loss.Fatal && loss.Free && loss.Misnamed)
		require.Contains(t, loss.Way, way)
		require.Empty(t, upstream.bodies)
	}
}

func TestOnlyTheCellsOwnClientsAreServed(t *testing.T) {
	upstream := &recorder{answers: []string{chatReply}}
	c, other := open(t, upstream, anyAPI), open(t, &recorder{}, anyAPI)
	for _, tried := range []struct {
		url, key string
		want     int
	}{
		{c.BaseURL() + chatRoute, "a key in the agent's code", http.StatusOK},
		{"http://" + c.address + "/v1" + chatRoute, c.Env()["OPENAI_API_KEY"], http.StatusOK},
		{"http://" + c.address + "/v1" + chatRoute, "", http.StatusUnauthorized},
		{c.BaseURL() + chatRoute, other.Env()["OPENAI_API_KEY"], http.StatusUnauthorized},
	} {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, tried.url, strings.NewReader(hello))
		require.NoError(t, err)
		req.Header.Set("Authorization", "Bearer "+tried.key)
		resp, err := http.DefaultClient.Do(req)
		require.NoError(t, err)
		resp.Body.Close()
		require.Equal(t, tried.want, resp.StatusCode, tried)
	}
	require.Len(t, upstream.bodies, 2)
}

// An agent that swallowed the refusal would otherwise be scored on it.
func TestARouteThatIsNotPassedOnStopsTheRun(t *testing.T) {
	for request, stops := range map[string]bool{
		"POST /files": true, "POST /completions": true, "GET /responses/r1": true, "DELETE /models/m": true,
		"HEAD /": false, "GET /health": false,
	} {
		c := open(t, &recorder{}, anyAPI)
		method, route, _ := strings.Cut(request, " ")
		req, err := http.NewRequestWithContext(t.Context(), method, c.BaseURL()+route, nil)
		require.NoError(t, err)
		resp, err := http.DefaultClient.Do(req)
		require.NoError(t, err)
		resp.Body.Close()
		_, err = c.exit(cell.Done)
		require.Equal(t, stops, err != nil, request)
	}
}

func TestTheModelsRouteLeadsNowhereElse(t *testing.T) {
	upstream := &recorder{answers: []string{`{"data": []}`}}
	c := open(t, upstream, anyAPI)
	for _, route := range []string{"/models", "/models/../files", "/models/%2e%2e/files", "/models/x%3f/../../files"} {
		resp, err := http.Get(c.BaseURL() + route)
		require.NoError(t, err)
		resp.Body.Close()
	}
	require.Len(t, upstream.requests, 1)
}

func TestTheKeyNeverReachesTheAgent(t *testing.T) {
	const start = "sk-real"
	inCall := calling(chat.Call{ID: "c", Name: "look", Arguments: `{"at": "` + realKey + `"}`})
	rejected := strict.Answer{Error: &strict.Error{Status: http.StatusBadRequest, Message: "Bad: " + realKey}}
	for _, v := range eachDialect {
		for _, answer := range []strict.Answer{saying("It is " + realKey + "."), inCall, rejected} {
			for _, stream := range []bool{false, true} {
				c := open(t, &strict.Server{Vendor: v, Answer: strict.InOrder(answer), Fragment: 8}, anyAPI)
				body := `{"model": "m", "stream": %v, "max_tokens": 9, "messages": [{"role": "user", "content": "Hi."}]}`
				if v == strict.Responses {
					body = `{"model": "m", "stream": %v, "store": false, "input": "Hi."}`
				}
				_, got, _ := c.post(v.Route(), fmt.Sprintf(body, stream))
				require.NotContains(t, got, start[:4])
				play, err := c.exit(cell.Done)
				require.NotContains(t, fmt.Sprint(play, err), start)
				if answer.Error == nil {
					require.Equal(t, cell.Failed, play.Status, err)
					require.Equal(t, 12.0, *play.Tokens)
				} else {
					require.Contains(t, got, "Bad: [key]")
				}
			}
		}
	}
	c := open(t, &recorder{}, anyAPI)
	require.NotContains(t, fmt.Sprint(c.Env()), realKey)
	require.True(t, c.Withheld("COPY", "Bearer "+realKey))
	require.False(t, c.Withheld("PATH", "/bin"))
}

func TestCodexsTimingsDoNotHideARepeat(t *testing.T) {
	const call = `{"type": "custom_tool_call", "call_id": "c%d", "name": "exec", "input": "ls()"}`
	upstream := &recorder{}
	for n := range 3 {
		upstream.answers = append(upstream.answers, `{"status": "completed", "output": [`+fmt.Sprintf(call, n)+`]}`)
	}
	upstream.answers = append(upstream.answers, responsesReply)
	parts := specs.Harness{LoopBreaker: &specs.LoopBreaker{After: 1, Refusals: 2}}
	c := open(t, upstream, setup{model: specs.Model{AnyAPI: true}, harness: parts})
	input := `{"role": "user", "content": "Look."}`
	for n := range 3 {
		c.ask("/responses", `{"input": [`+input+`]}`)
		input += fmt.Sprintf(`,`+call+`, {"type": "custom_tool_call_output", "call_id": "c%[1]d",
			"output": "Script completed\nWall time 0.%[1]d seconds\nOutput:\na.py"}`, n)
	}
	require.Equal(t, 1.0, trace.Count(c.done().Events, false)[cell.Repeats])
	require.Contains(t, upstream.bodies[3], `{"call_id":"c2","output":"Refused:`)
	require.Contains(t, upstream.bodies[3], `"type":"custom_tool_call_output"}]`)
}
