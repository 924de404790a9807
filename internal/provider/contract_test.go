package provider

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/specs"
)

const testKey = "sk-test-0123456789"

// An answer is a reply, or an error if it has a message, in which KEY echoes the key.
type answer struct {
	said
	status              int
	kind, message, wait string
}

func failing(status int, kind, message string) answer {
	return answer{status: status, kind: kind, message: message}
}

// A clause is one thing that holds of every provider. The zero of each
// expectation is expected too, except of heard and sent.
type clause struct {
	params  map[string]json.RawMessage
	tools   bool
	answers []answer // the last is repeated

	reply    chat.Reply
	loss     *chat.Loss // its Cause and Way are parts of the real ones
	flood    bool
	requests int    // 1 if not given
	sent     string // a part of the first request
	// resent is how the reply and its results are heard in the next request.
	resent []string
}

func contract(m mock) map[string]clause {
	ok := answer{said: said{text: "4"}}
	says := func(s said) []answer { return []answer{{said: s}} }
	add := func(id, arguments string) chat.Call { return chat.Call{ID: id, Name: "add", Arguments: arguments} }
	two := []chat.Call{add("a", `{"n":1}`), {ID: "b", Name: "look", Arguments: "{}"}}
	half := []chat.Call{add("a", `{"n":1}`), add("b", `{"n":2`)}
	noTools := func(status int, message, way string) clause {
		return clause{tools: true, answers: []answer{failing(status, "", message)}, loss: &chat.Loss{Cause: message, Way: way, Fatal: true, Misnamed: true}}
	}
	return map[string]clause{
		"text":                      {answers: []answer{ok}, reply: chat.Reply{Text: "4"}, resent: []string{"assistant: 4"}},
		"params":                    {params: map[string]json.RawMessage{"temperature": []byte("0"), "seed": []byte("null")}, answers: says(said{}), sent: `"temperature":0`},
		"tool_choice without tools": {params: map[string]json.RawMessage{"tool_choice": []byte("{}")}, answers: says(said{})},
		"a world's tools win": {
			params: map[string]json.RawMessage{"tools": []byte(`[{"name":"x"}]`), "tool_choice": []byte("{}")},
			tools:  true, answers: says(said{}), sent: `"tool_choice":{}`,
		},
		"parallel calls": {
			tools: true, answers: says(said{calls: two}), reply: chat.Reply{Calls: two},
			resent: []string{`call a add {"n":1}`, "call b look {}", "result a done", "result b done"},
		},
		"thinking": {
			tools: true, answers: says(said{thought: "hm", text: "so", calls: two[1:]}), reply: chat.Reply{Reasoning: "hm", Text: "so", Calls: two[1:]},
			resent: []string{"thought hm", "assistant: so", "call b look {}", "result b done"},
		},
		"empty and repeated ids": {
			tools: true, answers: says(said{calls: []chat.Call{add("a", "{}"), add("a", "{}"), add("", "{}")}}),
			reply: chat.Reply{Calls: []chat.Call{add("a", "{}"), add("ID", "{}"), add("ID", "{}")}},
		},
		"cut off":             {answers: says(said{text: "It is", finish: chat.CutOff}), reply: chat.Reply{Text: "It is", Finish: chat.CutOff}},
		"cut off in thinking": {answers: says(said{thought: "hm", finish: chat.CutOff}), reply: chat.Reply{Reasoning: "hm", Finish: chat.CutOff}},
		"cut off in a call": {
			tools: true, answers: says(said{calls: half, finish: chat.CutOff}), reply: chat.Reply{Calls: half, Finish: chat.CutOff},
			resent: []string{`call a add {"n":1}`, "call b add {}", "result a done", "result b done"},
		},
		"refusal":     {answers: says(said{finish: chat.Refused}), reply: chat.Reply{Finish: chat.Refused}},
		"overflow":    {answers: []answer{m.overflow}, reply: chat.Reply{Finish: chat.Overflowed}},
		"key in text": {answers: says(said{text: testKey, thought: testKey}), reply: chat.Reply{Text: "[key]", Reasoning: "[key]", Leaked: true}},
		"key in calls": {
			tools: true, answers: says(said{calls: []chat.Call{{ID: "a", Name: testKey, Arguments: "{}"}, add("b", `{"k":"`+testKey+`"}`), add("c", `{"k":"\u0073`+testKey[1:]+`"}`)}}),
			reply: chat.Reply{Leaked: true, Calls: []chat.Call{{ID: "a", Name: "[key]", Arguments: "{}"}, add("b", `{"k":"[key]"}`), add("c", `{"k":"[key]"}`)}},
		},
		"rate limit": {
			answers: []answer{{status: 429, message: "slow down", wait: "0.01"}, ok}, reply: chat.Reply{Text: "4", Retries: 1}, requests: 2,
		},
		"overload":    {answers: []answer{m.overload, ok}, reply: chat.Reply{Text: "4", Retries: 1}, requests: 2},
		"spent quota": {answers: []answer{m.spent}, loss: &chat.Loss{Cause: "the quota is spent", Way: "add credit", Fatal: true}},
		"wrong key":   {answers: []answer{failing(401, "", "bad KEY")}, loss: &chat.Loss{Cause: "[key]", Way: "TEST_KEY", Fatal: true}},
		"refused param": {
			params: map[string]json.RawMessage{"temperature": []byte("0")}, answers: []answer{failing(400, "", "`temperature` is deprecated")},
			loss: &chat.Loss{Way: "params", Fatal: true, Misnamed: true},
		},
		"200 with an error": {answers: []answer{{message: "upstream", wait: "0.001"}}, loss: &chat.Loss{Cause: "upstream"}, requests: triesBroken},
		"200 unfinished":    {answers: says(said{text: "half", unfinished: true}), loss: &chat.Loss{Cause: "without a finished reply"}, requests: triesBroken},
		"no tools, Ollama":  noTools(400, "library/m does not support tools", "choose a model"),
		"no tools, llama":   noTools(500, "tools param requires --jinja flag", "with --jinja"),
		"no tools, vLLM":    noTools(400, `"auto" tool choice requires --enable-auto-tool-choice`, "start vLLM"),
		"no tools, router":  noTools(404, "No endpoints found that support tool use.", "refuses tools"),
		"unparsed call": {
			tools: true, answers: []answer{failing(500, "", `error parsing tool call: raw='{"n":1}]', err=invalid character`)},
			reply: chat.Reply{Calls: []chat.Call{{ID: "ID", Name: unnamed, Arguments: `{"n":1}]`}}},
		},
		"flood": {answers: says(said{text: strings.Repeat("x", limit.Reply)}), flood: true},
	}
}

func TestContract(t *testing.T) {
	t.Setenv("TEST_KEY", testKey)
	var running sync.WaitGroup // the clauses mostly wait, so all run at once
	for name, m := range map[string]mock{"openai": openAIMock, "anthropic": anthropicMock} {
		for title, c := range contract(m) {
			running.Go(func() { t.Run(name+"/"+title, func(t *testing.T) { c.check(t, m) }) })
		}
	}
	running.Wait()
}

// A stand serves a mock's answers, and keeps what it was sent.
type stand struct {
	mock
	mu      sync.Mutex
	answers []answer
	bodies  []string
	heard   heard
	err     error
}

func (s *stand) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	a := s.answers[min(len(s.bodies), len(s.answers)-1)]
	s.bodies = append(s.bodies, string(body))
	key := r.Header.Get(s.keyHeader)
	if s.heard, s.err = s.hear(r.Header, body); s.err != nil {
		a = failing(400, "invalid_request_error", s.err.Error())
	} else if r.URL.Path != s.route || !strings.HasSuffix(key, testKey) {
		a = failing(404, "not_found_error", "no such route, or no key")
	}
	out := s.say(a.said)
	if a.message != "" {
		out = s.fail(a.kind, strings.ReplaceAll(a.message, "KEY", key))
	}
	w.Header().Set("Retry-After", a.wait)
	w.WriteHeader(cmp.Or(a.status, http.StatusOK))
	_ = json.NewEncoder(w).Encode(out)
}

func (c clause) check(t *testing.T, m mock) {
	s := &stand{mock: m, answers: c.answers}
	server := httptest.NewServer(s)
	defer server.Close()
	loaded, err := Load(specs.Model{
		API: m.api, Endpoint: server.URL + "/v1", Name: "m", KeyEnv: "TEST_KEY", Params: c.params,
		Price: &specs.Price{Input: 2, Output: 10, Cached: 1},
	})
	require.NoError(t, err)
	model, err := (&Pool{Keys: KeysOf([]*Model{loaded})}).Open(t.Context(), loaded)
	require.NoError(t, err)

	req := chat.Request{Seed: 5, Messages: []chat.Message{{Role: chat.System, Content: "Be brief."}, {Role: chat.User, Content: "2 + 2?"}}}
	opening := heard{Lines: []string{"system: Be brief.", "user: 2 + 2?"}}
	if c.tools {
		req.Tools = []chat.Tool{{Name: "add", Parameters: []byte(`{"type":"object"}`)}, {Name: "look"}}
		opening.Tools = []string{"add", "look"}
	}
	reply, err := model.Reply(t.Context(), req)
	require.NoError(t, s.err)
	require.Equal(t, opening, s.heard)
	require.Len(t, s.bodies, max(c.requests, 1))
	require.Contains(t, s.bodies[0], c.sent)

	if c.flood {
		require.ErrorIs(t, err, ErrFlood)
		return
	} else if c.loss != nil {
		var loss *chat.Loss
		require.ErrorAs(t, err, &loss)
		require.Contains(t, loss.Cause, c.loss.Cause)
		require.NotContains(t, loss.Cause, testKey)
		require.Contains(t, loss.Way, c.loss.Way)
		require.Equal(t, []any{c.loss.Fatal, c.loss.Misnamed, chat.Reply{}}, []any{loss.Fatal, loss.Misnamed, reply})
		return
	}
	require.NoError(t, err)
	want := c.reply
	want.Seconds, want.Thinking = reply.Seconds, reply.Thinking
	if c.answers[len(c.answers)-1].message == "" {
		want.Served, want.Input, want.Usage = "m-1", 100, chat.Usage{Tokens: new(110.0), Cost: new(260e-6)}
		want.Cached = 40
	}
	for i, call := range want.Calls {
		if call.ID == "ID" && i < len(reply.Calls) { // one that is made up
			want.Calls[i].ID = reply.Calls[i].ID
			require.Regexp(t, `^[a-z0-9]{9}$`, reply.Calls[i].ID)
		}
	}
	require.Equal(t, want, reply)

	// Whatever the reply was, the server must take it back.
	req.Messages = append(req.Messages, reply.Turn())
	for _, call := range reply.Calls {
		req.Messages = append(req.Messages, chat.Message{Role: chat.Result, CallID: call.ID, Content: "done", Bad: !json.Valid([]byte(call.Arguments))})
	}
	req.Messages = append(req.Messages, chat.Message{Role: chat.User, Content: "Go on."})
	next, err := model.Reply(t.Context(), req)
	require.NoError(t, err)
	if c.resent != nil {
		require.Equal(t, append(append(opening.Lines, c.resent...), "user: Go on."), s.heard.Lines)
	}
	for i, call := range next.Calls {
		require.NotEqual(t, reply.Calls[i].ID, call.ID, "an id is unique in its conversation")
	}
}
