package proxy

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/strict"
	"github.com/masterwork/masterwork/specs"
)

const (
	realKey  = "sk-real-0123456789abcdef"
	cellSeed = 77
	task     = "Look."
)

var eachDialect = []strict.Vendor{strict.Chat, strict.Responses, strict.Messages}

// A setup is an arm, as far as its proxy goes.
type setup struct {
	model   specs.Model
	harness specs.Harness
	system  string
	skills  []*skill.Skill
	allow   func(cell.Spending) error
}

// A testCell is a session, and what a program would do with it.
type testCell struct {
	*Session
	t *testing.T
	// begun gets a value when the status of a post has come.
	begun chan struct{}
}

func open(t *testing.T, upstream http.Handler, s setup) testCell {
	return openIn(t.Context(), t, upstream, s)
}

func openIn(ctx context.Context, t *testing.T, upstream http.Handler, s setup) testCell {
	server := httptest.NewServer(upstream)
	t.Cleanup(server.Close)
	t.Setenv("REAL_KEY", realKey)
	s.model.Endpoint, s.model.KeyEnv, s.model.Through = server.URL+"/v1", "REAL_KEY", true
	model, err := provider.Load(s.model)
	require.NoError(t, err)
	parts, err := harness.Load(s.harness)
	require.NoError(t, err)
	pool := &provider.Pool{Keys: provider.KeysOf([]*provider.Model{model}), Concurrency: 1}
	p, err := Open(ctx, pool, model, parts, s.system, s.skills)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	job := cell.Job{Input: task, SamplingSeed: cellSeed, Allow: s.allow}
	c := testCell{p.Serve(ctx, job, listener, listener.Addr().String(), nil), t, make(chan struct{}, 100)}
	t.Cleanup(func() { _ = c.close() })
	return c
}

// anyAPI names neither a model nor an api.
var anyAPI = setup{model: specs.Model{AnyAPI: true}}

func apiOf(v strict.Vendor) string { return strings.TrimPrefix(v.API(), "openai") }

// client is an agent's SDK, which masterwork's own client plays.
func (c testCell) client(v strict.Vendor, stream bool) chat.Model {
	model, err := provider.Load(specs.Model{API: apiOf(v), Endpoint: c.BaseURL(), Name: "own", Stream: stream})
	require.NoError(c.t, err)
	client, err := new(provider.Pool).Open(c.t.Context(), model)
	require.NoError(c.t, err)
	return client
}

var look = chat.Tool{Name: "look", Description: "Looks.", Parameters: json.RawMessage(`{"type":"object"}`)}

// work is a tool loop. Each call's result is "saw" and its arguments.
func (c testCell) work(client chat.Model, asked string) (last chat.Reply, err error) {
	req := chat.Request{Tools: []chat.Tool{look}, Seed: chat.NoSeed, Messages: []chat.Message{
		{Role: chat.System, Content: "Own."}, {Role: chat.User, Content: asked},
	}}
	for {
		last, err = client.Reply(c.t.Context(), req)
		if err != nil || len(last.Calls) == 0 {
			return last, err
		}
		req.Messages = append(req.Messages, last.Turn())
		for _, call := range last.Calls {
			result := chat.Message{Role: chat.Result, CallID: call.ID, Content: "saw " + call.Arguments}
			req.Messages = append(req.Messages, result)
		}
	}
}

// post gives the status, and as much of the body as came.
func (c testCell) post(route, body string, header ...string) (status int, answer string, err error) {
	req, err := http.NewRequestWithContext(c.t.Context(), http.MethodPost, c.BaseURL()+route, strings.NewReader(body))
	require.NoError(c.t, err)
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, "", err
	}
	defer resp.Body.Close()
	c.begun <- struct{}{}
	data, err := io.ReadAll(resp.Body)
	return resp.StatusCode, string(data), err
}

// ask posts a request that must be answered.
func (c testCell) ask(route, body string, header ...string) string {
	status, answer, err := c.post(route, body, header...)
	require.NoError(c.t, err)
	require.Equal(c.t, http.StatusOK, status, answer)
	return answer
}

// exit ends the cell as a program with this status would, unless the proxy has ended that.
func (c testCell) exit(status cell.Status) (cell.Play, error) {
	opening := []cell.Event{{Role: chat.User, Type: cell.Message, Content: task}}
	return c.End(cell.Play{Status: status, Events: opening}, c.Context().Err(), "no call")
}

func (c testCell) done() cell.Play {
	play, err := c.exit(cell.Done)
	require.NoError(c.t, err)
	return play
}

func lines(events []cell.Event) (spelt []string) {
	for _, e := range events {
		spelt = append(spelt, strings.Join(strings.Fields(e.Type+" "+e.Tool+" "+e.Content), " "))
	}
	return spelt
}

func saying(text string) strict.Answer {
	return strict.Answer{Text: text, Usage: strict.Usage{Input: 10, Output: 2}}
}

func calling(calls ...chat.Call) strict.Answer {
	return strict.Answer{Calls: calls, Usage: strict.Usage{Input: 10, Output: 2}}
}

func lookAt(id, what string) chat.Call {
	return chat.Call{ID: id, Name: "look", Arguments: `{"at":"` + what + `"}`}
}

const (
	hello         = `{"model": "own", "messages": [{"role": "user", "content": "Look."}]}`
	helloStreamed = `{"model": "own", "stream": true, "messages": [{"role": "user", "content": "Look."}]}`
	chatRoute     = "/chat/completions"
)

// A recorder is an upstream that refuses nothing. It keeps each request, and gives the next of its bodies.
type recorder struct {
	answers  []string
	requests []*http.Request
	bodies   []string
}

func (r *recorder) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	answer := r.answers[min(len(r.bodies), len(r.answers)-1)]
	r.requests, r.bodies = append(r.requests, req), append(r.bodies, string(body))
	_, _ = io.WriteString(w, answer)
}

// These are the least whole replies.
const (
	chatReply = `{"model": "m", "choices": [{"finish_reason": "stop", "message": {"content": "Hi."}}], "novel": 1,
		"usage": {"prompt_tokens": 10, "completion_tokens": 2}}`
	responsesReply = `{"status": "completed", "output": [], "usage": {"input_tokens": 10, "output_tokens": 2}}`
	messagesReply  = `{"stop_reason": "end_turn", "content": [], "usage": {"input_tokens": 10, "output_tokens": 2}}`
)
