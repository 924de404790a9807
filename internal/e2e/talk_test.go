package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// talkShop is a workshop whose spec.cue may hold $ENDPOINT, at which handler answers.
func talkShop(t testing.TB, handler http.Handler, spec string) string {
	listener := httptest.NewServer(handler)
	t.Cleanup(listener.Close)
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, ".git"), 0o777))
	spec = `purpose: question: "?"` + "\n" + strings.ReplaceAll(spec, "$ENDPOINT", listener.URL+"/v1")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "spec.cue"), []byte(spec), 0o666))
	return dir
}

func playsOf(t *testing.T, dir string, rec results.Record) (plays []results.Play) {
	journal, err := results.ReadJournal(filepath.Join(dir, rec.Dir))
	require.NoError(t, err)
	defer journal.Close()
	require.NoError(t, journal.Each(func(play results.Play, _ []results.Score) error {
		plays = append(plays, play)
		return nil
	}))
	return plays
}

func TestNoBriefReachesAnArmAndOnlyItsWordsReachTheUser(t *testing.T) {
	t.Parallel()
	s := &server{}
	dir := talkShop(t, s, `
		_clerk: {endpoint: "$ENDPOINT", name: "clerk"}
		arms: incumbent: {model: _clerk, system: "system.md", examples: "examples.jsonl"}
		arms: command: {command: ["talker", "{{mcp_url}}", "json"], output: "json", system: "system.md", env: HEARD: "heard.log"}
		arms: service: {system: "system.md", http: {
			url: "$ENDPOINT/talk", reply: "text"
			body: {input: "{{input}}", history: "{{history}}", system: "{{system}}", mcp_url: "{{mcp_url}}"}
		}}
		scenes: help: {
			cases: [{secret: "BRIEFED", history: [
				{role: "user", content: "Earlier"},
				{role: "assistant", content: "PRIVATE", tool_calls: [{id: "1", function: {name: "peek", arguments: "{}"}}]},
				{role: "tool", tool_call_id: "1", content: "PRIVATE"},
				{role: "assistant", content: "<think>PRIVATE</think>Yes?"},
			]}]
			history: "history"
			mcp: desk: command: ["deskserver"]
			conversation: {
				model: {endpoint: "$ENDPOINT", name: "customer"}
				brief: """
					You are {{secret}}, and BRIEFED again.
					says: -|Hello|do peek {"text": "ledger.txt"}; do count|Goodbye
					"""
			}
			axes: counted: {contains: "count 1", over: "all"}
		}
		seeds: 2`)
	put(t, dir, "system.md", "PRIVATE system text")
	put(t, dir, "examples.jsonl", `{"user": "PRIVATE example", "assistant": "PRIVATE"}`)
	put(t, dir, "ledger.txt", "PRIVATE result")
	rec := record(t, dir, ok, "spec.cue")
	require.Equal(t, verdict.Complete, rec.Verdict)

	toArms := slices.Collect(strings.Lines(get(t, dir, "heard.log")))
	seeds := map[int]int{}
	for _, body := range s.drain() {
		var req request
		require.NoError(t, json.Unmarshal([]byte(body), &req))
		if req.Model != "customer" {
			toArms = append(toArms, body)
			continue
		}
		seeds[req.Seed]++
		assert.Contains(t, body, "You are BRIEFED")
		assert.NotContains(t, body, "PRIVATE")
		assert.NotContains(t, body, "tool")
	}
	// Two seeds and four calls each give eight seeds, and all three arms meet every one.
	assert.Equal(t, slices.Repeat([]int{3}, 8), slices.Collect(maps.Values(seeds)))
	// The model has one more request than its three turns, for the results of its calls.
	require.Len(t, toArms, 2*(4+3+3))
	for _, sent := range toArms {
		assert.NotContains(t, sent, "BRIEFED")
		assert.Contains(t, sent, "PRIVATE system text")
	}
	for _, arm := range []string{"incumbent", "command", "service"} {
		assert.Equal(t, []float64{1, 1}, armScores(t, dir, rec, arm, "counted"), arm)
	}
}

func TestAProgramReachesOnlyItsOwnCellsTools(t *testing.T) {
	t.Parallel()
	var earlier atomic.Pointer[string]
	tried := 0
	dir := talkShop(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var turn programsTurn
		_ = json.NewDecoder(r.Body).Decode(&turn)
		host := regexp.MustCompile(`^http://[^/]+`).FindString(turn.URL)
		others := []string{host + "/mcp"}
		if url := earlier.Swap(&turn.URL); url != nil {
			others = append(others, *url, regexp.MustCompile(`^http://[^/]+`).ReplaceAllString(*url, host))
		}
		for _, url := range others {
			tried++
			_, err := programsTurn{Input: turn.Input, URL: url}.take()
			assert.Error(t, err, url)
		}
		session, err := sdk.NewClient(&sdk.Implementation{}, nil).Connect(r.Context(), &sdk.StreamableClientTransport{Endpoint: turn.URL}, nil)
		if assert.NoError(t, err) {
			assert.Nil(t, session.InitializeResult().Capabilities.Resources)
			tools, _ := session.ListTools(r.Context(), nil)
			listed, _ := json.Marshal(tools)
			assert.Contains(t, string(listed), `"note"`)
			assert.NotContains(t, string(listed), "HIDDEN")
			session.Close()
		}
		said, _ := turn.take()
		_ = json.NewEncoder(w).Encode(map[string]string{"text": said})
	}), `
		arms: incumbent: http: {url: "$ENDPOINT", reply: "text", body: {input: "{{input}}", mcp_url: "{{mcp_url}}"}}
		scenes: s: {world: "w.jsonnet", axes: notes: range: [0, 9]}
		seeds: 2
		concurrency: 1`)
	put(t, dir, "w.jsonnet", `{
		tools: [{name: "note"}], budget: 5,
		start(seed, case):: {task: "do note", state: {notes: 0, secret: "HIDDEN"}},
		step(state, call):: {state: state {notes+: 1}, reply: "Noted."},
		axes: {notes(state, events):: state.notes},
	}`)
	rec := record(t, dir, ok, "spec.cue")
	assert.Equal(t, []float64{1, 1}, armScores(t, dir, rec, "incumbent", "notes"))
	assert.Equal(t, 4, tried)
}

func TestAServerAtAURL(t *testing.T) {
	const key = "Bearer desk-key-0123456789"
	var status atomic.Int64
	tools, models := desk(), &server{}
	served := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return tools }, nil)
	dir := talkShop(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path != "/v1/mcp":
			models.ServeHTTP(w, r)
		case r.Header.Get("Authorization") != key:
			http.Error(w, "not "+r.Header.Get("Authorization"), http.StatusUnauthorized)
		case status.Load() != 0 && len(models.drain()) > 0: // the model has been asked, so this is its call
			http.Error(w, "trouble with "+key, int(status.Load()))
		default:
			served.ServeHTTP(w, r)
		}
	}), `
		arms: incumbent: model: {endpoint: "$ENDPOINT", name: "clerk"}
		scenes: s: {ask: "do count", mcp: desk: {url: "$ENDPOINT/mcp", headers_env: Authorization: "DESK_KEY"}, axes: {}}`)
	t.Setenv("DESK_KEY", "")
	refusal := func() string {
		said, err := command(dir, "run", "spec.cue").CombinedOutput()
		assert.Equal(t, 2, exitCode(err), string(said))
		return string(said)
	}
	assert.Contains(t, refusal(), "the variable DESK_KEY is not set")
	t.Setenv("DESK_KEY", "Bearer wrong-key-0123456789")
	said := refusal()
	assert.Contains(t, said, "the MCP server desk answered 401")
	assert.NotContains(t, said, "wrong-key")

	t.Setenv("DESK_KEY", key)
	for code, want := range map[int]results.Cells{429: {Planned: 1, Lost: 1}, 500: {Planned: 1, Failed: 1}} {
		status.Store(int64(code))
		rec := record(t, dir, []int{4}, "spec.cue")
		assert.Equal(t, want, rec.Cells, code)
		assert.NotContains(t, get(t, dir, rec.Dir, "journal.jsonl"), "desk-key")
	}

	status.Store(http.StatusForbidden)
	assert.Contains(t, masterwork(t, dir, []int{4}, "run", "spec.cue"), "may not call count")

	status.Store(0)
	for n := 1; n <= 2; n++ {
		put(t, dir, "spec.cue", get(t, dir, "spec.cue")+fmt.Sprintf("\nscenes: s: axes: a%d: lacks: \"x\"", n))
		rec := record(t, dir, ok, "spec.cue")
		assert.Equal(t, []string{"shared_tools"}, rec.Stamps)
		assert.Equal(t, fmt.Sprint("I heard count ", n), playsOf(t, dir, rec)[0].Text, "it is not reused")
	}

	before := record(t, dir, ok, "spec.cue").Run
	tools.RemoveTools("hang")
	assert.NotEqual(t, before, record(t, dir, ok, "spec.cue").Run, "another list of tools makes another run")
}

func TestTheSupportExampleRehearsesAndTakesARealModelByOneLine(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	masterwork(t, dir, ok, "init", "--example", "support")
	masterwork(t, dir, ok, "freeze", "specs/support.cue")
	rec := record(t, dir, []int{0, 1, 3}, "specs/support.cue")
	assert.Contains(t, rec.Stamps, "simulated")
	assert.Equal(t, 48, rec.Rules[0].Units)
	masterwork(t, dir, ok, "verify", rec.Dir)

	spec := get(t, dir, "specs", "support.cue")
	for care, want := range map[string]float64{"0": 0, "1": 1} {
		put(t, dir, "specs/support.cue", strings.Replace(spec, "care: 0.8", "care: "+care, 1))
		var diagnostic results.Record
		require.NoError(t, json.Unmarshal([]byte(masterwork(t, dir, ok, "run", "specs/support.cue", "--diagnostic", "--json")), &diagnostic))
		assert.Equal(t, slices.Repeat([]float64{want}, 48), armScores(t, dir, diagnostic, "incumbent", "resolved"))
	}

	// This model only talks, and so resolves nothing, not even a request that must be refused.
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reply(w, "m", "No. [END]", "stop", 1)
	}))
	defer listener.Close()
	line := fmt.Sprintf(`_model: {endpoint: %q, name: "m"}`, listener.URL)
	put(t, dir, "specs/support.cue", strings.Replace(spec, "_model: simulated: care: 0.8", line, 1))
	masterwork(t, dir, ok, "freeze", "specs/support.cue")
	rec = record(t, dir, []int{0, 1, 3}, "specs/support.cue")
	assert.NotContains(t, rec.Stamps, "simulated")
	assert.Equal(t, make([]float64, 48), armScores(t, dir, rec, "incumbent", "resolved"))
}
