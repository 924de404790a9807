package provider

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/strict"
	"github.com/masterwork/masterwork/specs"
)

const testKey = "sk-test-0123456789"

var testUsage = strict.Usage{Input: 100, Cached: 40, Written: 20, Output: 10, Reasoning: 4}

func failing(status int, message string) strict.Answer {
	return strict.Answer{Error: &strict.Error{Status: status, Message: message}}
}

// open gives a model whose server is the mock.
func open(t *testing.T, s *strict.Server, spec specs.Model, pool *Pool) chat.Model {
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	spec.Endpoint, spec.Name = server.URL+"/v1"+spec.Endpoint, "m"
	if api := s.Vendor.API(); api != "openai" {
		spec.API = api
	}
	if s.Vendor == strict.Gemini || s.Vendor == strict.Mistral {
		params := dialect.Fields{"seed": []byte("null")}
		maps.Copy(params, spec.Params)
		spec.Params = params
	}
	loaded, err := Load(spec)
	require.NoError(t, err)
	pool.Keys = KeysOf([]*Model{loaded})
	model, err := pool.Open(t.Context(), loaded)
	require.NoError(t, err)
	return model
}

// requests leaves out those in which Mistral was asked for a stream's usage, which are asked again without that.
func requests(s *strict.Server) []strict.Request {
	return slices.DeleteFunc(s.Requests(), func(r strict.Request) bool {
		return s.Vendor == strict.Mistral && strings.HasPrefix(r.Refusal, "stream_options:")
	})
}

func refusals(s *strict.Server) (reasons []string) {
	for _, r := range requests(s) {
		if r.Refusal != "" {
			reasons = append(reasons, r.Refusal)
		}
	}
	return reasons
}

// A clause is one thing that holds of every server. The zero of each
// expectation is expected too, except of sent and resent.
type clause struct {
	params  dialect.Fields
	tools   bool
	images  []chat.Image
	answers []strict.Answer // the last is repeated

	reply    chat.Reply
	loss     *chat.Loss // its Cause and Way are parts of the real ones
	flood    bool
	requests int    // 1 if not given
	sent     string // a part of the first request
	// resent is how the reply and its results are heard in the next request.
	resent []string
}

func contract(v strict.Vendor, stream bool) map[string]clause {
	type answers = []strict.Answer
	ok := strict.Answer{Text: "4"}
	add := func(id, arguments string) chat.Call { return chat.Call{ID: id, Name: "add", Arguments: arguments} }
	two := []chat.Call{add("aaaaaaaaa", `{"n":1}`), {ID: "bbbbbbbbb", Name: "look", Arguments: "{}"}}
	half := []chat.Call{two[0], add("bbbbbbbbb", `{"n":2`)}
	noTools := func(status int, message, way string) clause {
		return clause{tools: true, answers: answers{failing(status, message)}, loss: &chat.Loss{Cause: message, Way: way, Fatal: true, Misnamed: true}}
	}
	choice := dialect.Translate(dialect.Fields{"tool_choice": []byte(`"auto"`)}, dialect.Completions, dialect.Of(v.API()), nil)["tool_choice"]
	unfinished := "without a finished reply"
	if stream {
		unfinished = "before its final event"
	}
	return map[string]clause{
		"text":                      {answers: answers{ok}, reply: chat.Reply{Text: "4"}, resent: []string{"assistant: 4"}},
		"text in many bytes":        {answers: answers{{Text: "naïve 世界 🙂\n\ndata: [DONE]\n"}}, reply: chat.Reply{Text: "naïve 世界 🙂\n\ndata: [DONE]\n"}},
		"text that repeats":         {answers: answers{{Text: strings.Repeat("a", 40)}}, reply: chat.Reply{Text: strings.Repeat("a", 40)}},
		"no text":                   {answers: answers{{}}},
		"params":                    {params: dialect.Fields{"temperature": []byte("0"), "seed": []byte("null")}, answers: answers{{}}, sent: `"temperature":0`},
		"tool_choice without tools": {params: dialect.Fields{"tool_choice": choice}, answers: answers{{}}},
		"a world's tools win": {
			params: dialect.Fields{"tools": []byte(`[{"name":"x"}]`), "tool_choice": choice},
			tools:  true, answers: answers{{}}, sent: `"tool_choice":` + string(choice),
		},
		"images": {
			images:  []chat.Image{chat.NewImage("image/png", []byte("\x89PNG\r\n\x1a\n")), {URL: "https://example.com/a.png"}},
			answers: answers{ok}, reply: chat.Reply{Text: "4"},
		},
		"parallel calls": {
			tools: true, answers: answers{{Calls: two}}, reply: chat.Reply{Calls: two},
			resent: []string{`call aaaaaaaaa add {"n":1}`, "call bbbbbbbbb look {}", "result aaaaaaaaa done", "result bbbbbbbbb done"},
		},
		"thinking": {
			tools: true, answers: answers{{Thought: "let me think", Text: "so", Calls: two[1:]}}, reply: chat.Reply{Reasoning: "let me think", Text: "so", Calls: two[1:]},
			resent: []string{"thought let me think", "assistant: so", "call bbbbbbbbb look {}", "result bbbbbbbbb done"},
		},
		"empty and repeated ids": {
			tools: true, answers: answers{{Calls: []chat.Call{add("aaaaaaaaa", "{}"), add("aaaaaaaaa", "{}"), add("", "{}")}}},
			reply: chat.Reply{Calls: []chat.Call{add("aaaaaaaaa", "{}"), add("ID", "{}"), add("ID", "{}")}},
		},
		"cut off":             {answers: answers{{Text: "It is", Finish: chat.CutOff}}, reply: chat.Reply{Text: "It is", Finish: chat.CutOff}},
		"cut off in thinking": {answers: answers{{Thought: "hm", Finish: chat.CutOff}}, reply: chat.Reply{Reasoning: "hm", Finish: chat.CutOff}},
		"cut off in a call": {
			tools: true, answers: answers{{Calls: half, Finish: chat.CutOff}}, reply: chat.Reply{Calls: half, Finish: chat.CutOff},
			resent: []string{`call aaaaaaaaa add {"n":1}`, "call bbbbbbbbb add {}", "result aaaaaaaaa done", "result bbbbbbbbb done"},
		},
		"refusal":     {answers: answers{{Text: "No.", Finish: chat.Refused}}, reply: chat.Reply{Text: "No.", Finish: chat.Refused}},
		"overflow":    {answers: answers{v.Overflow()}, reply: chat.Reply{Finish: chat.Overflowed}},
		"key in text": {answers: answers{{Text: testKey, Thought: testKey}}, reply: chat.Reply{Text: "[key]", Reasoning: "[key]", Leaked: true}},
		"key in calls": {
			tools: true, answers: answers{{Calls: []chat.Call{{ID: "aaaaaaaaa", Name: testKey, Arguments: "{}"}, add("bbbbbbbbb", `{"k":"`+testKey+`"}`), add("ccccccccc", `{"k":"\u0073`+testKey[1:]+`"}`)}}},
			reply: chat.Reply{Leaked: true, Calls: []chat.Call{{ID: "aaaaaaaaa", Name: "[key]", Arguments: "{}"}, add("bbbbbbbbb", `{"k":"[key]"}`), add("ccccccccc", `{"k":"[key]"}`)}},
		},
		"rate limit": {
			answers: answers{{Error: &strict.Error{Status: 429, Message: "slow down", Wait: 10 * time.Millisecond}}, ok}, reply: chat.Reply{Text: "4", Retries: 1}, requests: 2,
		},
		"overload":    {answers: answers{v.Overload(), ok}, reply: chat.Reply{Text: "4", Retries: 1}, requests: 2},
		"spent quota": {answers: answers{v.Spent()}, loss: &chat.Loss{Cause: "the quota is spent", Way: "add credit", Fatal: true}},
		"wrong key":   {answers: answers{failing(401, "bad "+testKey)}, loss: &chat.Loss{Cause: "[key]", Way: "TEST_KEY", Fatal: true}},
		"refused param": {
			params: dialect.Fields{"temperature": []byte("0")}, answers: answers{failing(400, "`temperature` is deprecated")},
			loss: &chat.Loss{Way: "params", Fatal: true, Misnamed: true},
		},
		"an error after half a reply": {
			answers: answers{{Text: "half", Error: &strict.Error{Message: "upstream"}}}, loss: &chat.Loss{Cause: "upstream"}, requests: triesBroken,
		},
		"unfinished":       {answers: answers{{Text: "half", Unfinished: true}}, loss: &chat.Loss{Cause: unfinished}, requests: triesBroken},
		"no tools, Ollama": noTools(400, "library/m does not support tools", "choose a model"),
		"no tools, llama":  noTools(500, "tools param requires --jinja flag", "with --jinja"),
		"no tools, vLLM":   noTools(400, `"auto" tool choice requires --enable-auto-tool-choice`, "start vLLM"),
		"no tools, router": noTools(404, "No endpoints found that support tool use.", "refuses tools"),
		"unparsed call": {
			tools: true, answers: answers{failing(500, `error parsing tool call: raw='{"n":1}]', err=invalid character`), ok},
			reply: chat.Reply{Calls: []chat.Call{{ID: "ID", Name: dialect.Unnamed, Arguments: `{"n":1}]`}}},
		},
		"flood": {answers: answers{{Text: strings.Repeat("x", limit.Reply)}}, flood: true},
	}
}

func TestContract(t *testing.T) {
	t.Setenv("TEST_KEY", testKey)
	var running sync.WaitGroup // the clauses mostly wait, so all run at once
	for _, v := range strict.Vendors {
		for _, stream := range []bool{false, true} {
			for title, c := range contract(v, stream) {
				if c.flood && (v == strict.Gemini || v == strict.Mistral) {
					continue // it is slow, and their dialect has it already
				}
				running.Go(func() {
					t.Run(fmt.Sprintf("%s/stream=%t/%s", v, stream, title), func(t *testing.T) { c.check(t, v, stream) })
				})
			}
		}
	}
	running.Wait()
}

func (c clause) check(t *testing.T, v strict.Vendor, stream bool) {
	answers := slices.Clone(c.answers)
	for i := range answers {
		answers[i].Usage = testUsage
	}
	s := &strict.Server{Vendor: v, Answer: strict.InOrder(answers...), Key: testKey, Novel: true, Bind: c.params["temperature"] == nil}
	if c.flood {
		s.Fragment, s.Forget = 1<<20, true
	}
	spec := specs.Model{KeyEnv: "TEST_KEY", Params: c.params, Stream: stream, Price: &specs.Price{Input: 2, Output: 10, Cached: 1}}
	model := open(t, s, spec, &Pool{})

	question := chat.Message{Role: chat.User, Content: "2 + 2?", Images: c.images}
	req := chat.Request{Seed: 5, Messages: []chat.Message{{Role: chat.System, Content: "Be brief."}, question}}
	opening := []string{"system: Be brief."}
	for _, image := range c.images {
		opening = append(opening, "image "+image.URL)
	}
	opening = append(opening, "user: 2 + 2?")
	var tools []string
	if c.tools {
		req.Tools = []chat.Tool{{Name: "add", Parameters: []byte(`{"type":"object"}`)}, {Name: "look"}}
		tools = []string{"add", "look"}
	}
	var redraws []chat.Redraw
	req.Redrawn = func(r chat.Redraw) { redraws = append(redraws, r) }
	reply, err := model.Reply(t.Context(), req)
	require.Empty(t, refusals(s))
	if c.flood {
		require.ErrorIs(t, err, ErrFlood)
		return
	}
	first := requests(s)[0]
	require.Equal(t, []any{opening, tools, stream}, []any{first.Lines, first.Tools, first.Stream})
	require.Len(t, requests(s), max(c.requests, 1))
	require.Len(t, redraws, max(c.requests, 1)-1)
	require.Contains(t, first.Body, c.sent)

	if c.loss != nil {
		var loss *chat.Loss
		require.ErrorAs(t, err, &loss)
		require.Contains(t, loss.Cause, c.loss.Cause)
		require.NotContains(t, loss.Cause, testKey)
		require.Contains(t, loss.Way, c.loss.Way)
		require.Equal(t, []any{c.loss.Fatal, c.loss.Misnamed, chat.Reply{}}, []any{loss.Fatal, loss.Misnamed, reply})
		require.False(t, slices.ContainsFunc(redraws, func(r chat.Redraw) bool { return !r.Doubtful }))
		return
	}
	require.NoError(t, err)
	c.checkReply(t, v, stream, reply)
	c.checkResent(t, s, model, req, reply)
}

func (c clause) checkReply(t *testing.T, v strict.Vendor, stream bool, reply chat.Reply) {
	want := c.reply
	want.Seconds, want.Thinking, want.Refusal = reply.Seconds, reply.Thinking, reply.Refusal
	if v == strict.Mistral && stream {
		want.Adjusted = reply.Adjusted // it was asked again without stream_options
	}
	if v == strict.Gemini {
		want.Reasoning = "" // it hides its thoughts
	}
	if c.answers[max(c.requests, 1)-1].Error == nil {
		want.Served = strict.Model
		want.Input, want.Cached, want.Written, want.Reasoned = 100, 40, 20, 4
		// 40 fresh tokens at 2, 40 cached at 1, 20 written at 2.5 and 10 of output at 10.
		require.InDelta(t, 270e-6, *reply.Usage.Cost, 1e-12)
		want.Usage = chat.Usage{Tokens: new(110.0), Cost: reply.Usage.Cost}
		if stream {
			require.Positive(t, *reply.FirstToken)
			require.LessOrEqual(t, *reply.FirstToken, reply.Seconds)
			want.FirstToken = reply.FirstToken
		}
	}
	require.Len(t, reply.Calls, len(want.Calls))
	want.Calls = slices.Clone(want.Calls)
	for i, call := range want.Calls {
		want.Calls[i].Extra = reply.Calls[i].Extra
		if call.ID == "ID" { // one that is made up
			want.Calls[i].ID = reply.Calls[i].ID
			require.Regexp(t, `^[a-z0-9]{9}$`, reply.Calls[i].ID)
		}
	}
	require.Equal(t, want, reply)
}

// checkResent shows that the server takes the reply back, whatever it was.
func (c clause) checkResent(t *testing.T, s *strict.Server, model chat.Model, req chat.Request, reply chat.Reply) {
	opening := requests(s)[0].Lines
	req.Messages = append(req.Messages, reply.Turn())
	for _, call := range reply.Calls {
		req.Messages = append(req.Messages, chat.Message{Role: chat.Result, CallID: call.ID, Content: "done", Bad: !json.Valid([]byte(call.Arguments))})
	}
	want := slices.Concat(opening, c.resent)
	if reply.Calls == nil {
		req.Messages = append(req.Messages, chat.Message{Role: chat.User, Content: "Go on."})
		want = append(want, "user: Go on.")
	}
	next, err := model.Reply(t.Context(), req)
	require.NoError(t, err)
	// Gemini signed no call that it could not parse, and Mistral takes no empty turn. Each says so once.
	unsigned := s.Vendor == strict.Gemini && c.answers[0].Error != nil && reply.Calls != nil
	empty := s.Vendor == strict.Mistral && reply.Text == "" && reply.Calls == nil
	if unsigned || empty {
		require.LessOrEqual(t, len(refusals(s)), 1)
	} else {
		require.Empty(t, refusals(s))
	}
	if s.Vendor == strict.Gemini {
		want = slices.DeleteFunc(want, func(line string) bool { return strings.HasPrefix(line, "thought ") })
	}
	if all := requests(s); c.resent != nil {
		require.Equal(t, want, all[len(all)-1].Lines)
	}
	for i, call := range next.Calls {
		require.NotEqual(t, reply.Calls[i].ID, call.ID, "an id is unique in its conversation")
	}
}
