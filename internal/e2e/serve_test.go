package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/limit"
)

// serving starts masterwork serve, and gives its address and a way to kill it.
func serving(t *testing.T, dir string, args ...string) (address string, kill func()) {
	t.Helper()
	cmd := command(dir, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "TOKEN=the-token", "DOOR=open-sesame"), t.Output()
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(kill)
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), ") at "); found {
			return address, kill
		}
	}
	require.FailNow(t, "it did not start")
	return "", nil
}

func post(t *testing.T, address, body string, header ...string) (int, string) {
	t.Helper()
	req, err := http.NewRequest(http.MethodPost, address+"/chat/completions", strings.NewReader(body))
	require.NoError(t, err)
	if len(header) > 0 && header[0] == "Host" {
		req.Host = header[1]
	} else if len(header) > 0 {
		req.Header.Set(header[0], header[1])
	}
	resp, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	return resp.StatusCode, string(answer)
}

func asking(question string) string {
	return fmt.Sprintf(`{"messages": [{"role": "user", "content": %q}]}`, question)
}

// A reciter gives its lines in order: text, or calls as "name arguments" joined by " | ".
type reciter struct {
	mu     sync.Mutex
	lines  []string
	bodies []string
}

func (s *reciter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	if r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	line := s.lines[len(s.bodies)%len(s.lines)]
	s.bodies = append(s.bodies, string(body))
	message := map[string]any{"content": line, "reasoning_content": "I wonder."}
	if strings.Contains(line, " {") {
		var calls []any
		for call := range strings.SplitSeq(line, " | ") {
			name, arguments, _ := strings.Cut(call, " ")
			calls = append(calls, map[string]any{"function": map[string]string{"name": name, "arguments": arguments}})
		}
		message["content"], message["tool_calls"] = nil, calls
	}
	_ = json.NewEncoder(w).Encode(map[string]any{
		"choices": []any{map[string]any{"message": message, "finish_reason": "stop"}},
		"usage":   map[string]int{"prompt_tokens": 7, "completion_tokens": 3},
	})
}

func (s *reciter) drain() (bodies []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	bodies, s.bodies = s.bodies, nil
	return bodies
}

func reciting(t *testing.T, harness string, lines ...string) (*reciter, string) {
	s, dir := &reciter{lines: lines}, t.TempDir()
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	put(t, dir, "system.md", "Work with care.")
	put(t, dir, "examples.jsonl", `{"user": "Hello.", "assistant": "Hello."}`)
	put(t, dir, "notes.jsonl", `{"text": "The port was 80.", "at": "2020-01-01"}`+"\n"+`{"text": "Be brief.", "pinned": true}`)
	put(t, dir, "w.jsonnet", `{
  tools: [{name: 'read', description: 'Read a line.', parameters: {type: 'object', properties: {line: {type: 'integer'}}, required: ['line']}}],
  budget: 12,
  start(seed, case):: {task: 'Find the port.', state: 0},
  step(state, call):: {state: state + 1, reply: std.repeat('This line says very little that anyone would need, and it says so at length. ', 8) + 'See /etc/app.ini.'},
  say(state, text):: {state: state, reply: 'Go on.', done: text == 'Done.'},
  axes: {read(state, events):: state == 5},
}`)
	put(t, dir, "s.cue", fmt.Sprintf(`purpose: question: "?"
arms: incumbent: {
	model: {endpoint: %q, name: "m", params: temperature: 0}
	system: "system.md", examples: "examples.jsonl", user: "Task: {{input}}"
	harness: {%s}
}
scenes: port: world: "w.jsonnet"`, listener.URL+"/v1", harness))
	return s, dir
}

func everyPart(t *testing.T) (*reciter, string) {
	return reciting(t, `loop_breaker: true, idle_nudge: 1, call_check: true, briefing: true, memory: snapshot: "notes.jsonl", compress: budget: 200`,
		`recall {"query": "port"} | read {"line": 1}`, `read {}`, `read {"line": "1"}`, `read {"line": 1}`, `read {"line": 1}`, "It is stuck.",
		`read {"line": 2} | read {"line": 3}`, `read {"line": 4}`, "Done.")
}

func TestEveryPartLogsWhatItDidAndHidesNoCost(t *testing.T) {
	t.Parallel()
	_, dir := everyPart(t)
	rec, got := record(t, dir, ok, "s.cue"), map[string]float64{}
	for _, row := range rec.Rules {
		got[row.Axis] = *row.Incumbent
	}
	assert.Less(t, got["context_kept"], 0.9)
	delete(got, "context_kept")
	delete(got, "seconds")
	assert.Equal(t, map[string]float64{"read": 1, "turns": 9, "tool_calls": 9, "bad_calls": 1, "repeats": 3, "idle_turns": 1, "exact_keep": 1, "tokens": 90}, got)
	assert.Equal(t, 9, rec.Usage["incumbent"].Calls)
	assert.Contains(t, strings.Join(rec.Warnings, "\n"), "the budget of 200 tokens cannot be met")

	var events strings.Builder
	require.NoError(t, printArrow(&events, filepath.Join(dir, rec.Dir, "events.arrow")))
	for _, part := range []string{"loop_breaker", "idle_nudge", "call_check", "briefing", "memory", "compress"} {
		assert.Regexp(t, `"role":"harness".*"type":"`+part+`"`, events.String())
	}
	masterwork(t, dir, ok, "verify", rec.Dir)
	masterwork(t, dir, ok, "rescore", rec.Dir)
}

func TestACellThroughServeSendsWhatARunSends(t *testing.T) {
	t.Parallel()
	python := filepath.Join(need(t, "MASTERWORK_TOOLS", "a Python environment's bin folder with openai"), "python")
	upstream, dir := everyPart(t)
	record(t, dir, ok, "s.cue")
	inRun := upstream.drain()
	var first request
	require.NoError(t, json.Unmarshal([]byte(inRun[0]), &first))
	for _, mode := range []string{"whole", "stream"} {
		address, _ := serving(t, dir, "s.cue", "incumbent", "--token-env", "TOKEN", "--state", mode)
		out, err := exec.Command(python, filepath.Join(module, "testdata", "served_client.py"), address, fmt.Sprint(first.Seed), mode).CombinedOutput()
		require.NoError(t, err, "%s", out)
		assert.Equal(t, "incumbent 90", strings.TrimSpace(string(out)))
		served := upstream.drain()
		require.Len(t, served, len(inRun))
		for i := range inRun {
			require.JSONEq(t, inRun[i], served[i], "%s, request %d", mode, i)
		}
	}
}

func TestJourneymanWorksThroughServe(t *testing.T) {
	t.Parallel()
	journeyman := filepath.Join(need(t, "MASTERWORK_TOOLS", "a Python environment's bin folder with journeyman-bench"), "journeyman")
	upstream, dir := reciting(t, "loop_breaker: true, briefing: true", `list_files {}`, "I am done.")
	address, _ := serving(t, dir, "s.cue", "incumbent")
	out, err := exec.Command(journeyman, "run", "-q", "--endpoint", address, "--model", "incumbent", "--runs-dir", filepath.Join(dir, "out")).CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.NotEmpty(t, matches(dir, "out/*/report.json"))
	sent := strings.Join(upstream.drain(), "\n")
	assert.Contains(t, sent, "Work with care.")
	assert.Contains(t, sent, `[Briefing]`)
	assert.Contains(t, sent, `"role":"tool"`)
}

func TestAServedMemoryOutlastsAKillAndLeavesTheSnapshotAlone(t *testing.T) {
	t.Parallel()
	upstream, dir := reciting(t, `memory: snapshot: "notes.jsonl"`, `remember {"text": "The zebra is in pen 7."}`, "Noted.", `recall {"query": "zebra"}`, "Pen 7.")
	snapshot := get(t, dir, "notes.jsonl")
	for _, want := range []string{"Noted.", "Pen 7."} {
		address, kill := serving(t, dir, "s.cue", "incumbent")
		_, answer := post(t, address, asking("Zebra?"))
		assert.Contains(t, answer, want)
		masterwork(t, dir, []int{2}, "serve", "s.cue", "incumbent", "--listen", "127.0.0.1:0")
		kill()
	}
	assert.Contains(t, upstream.drain()[3], "pen 7")
	assert.Equal(t, snapshot, get(t, dir, "notes.jsonl"))
}

func TestWhatWasRecalledReturnsToItsOwnConversationAlone(t *testing.T) {
	t.Parallel()
	upstream, dir := reciting(t, "memory: true", `recall {"query": "first's"}`, "Hello.", `recall {"query": "second's"}`, "Hello.", "Bye.")
	address, _ := serving(t, dir, "s.cue", "incumbent")
	const hi = `{"messages": [{"role": "system", "content": %q}, {"role": "user", "content": "Hi."}%s]}`
	post(t, address, fmt.Sprintf(hi, "one", ""))
	post(t, address, fmt.Sprintf(hi, "two", ""))
	post(t, address, fmt.Sprintf(hi, "one", `, {"role": "assistant", "content": "Hello."}, {"role": "user", "content": "Bye."}`))
	last := upstream.drain()[4]
	assert.Contains(t, last, "first's")
	assert.NotContains(t, last, "second's")
}

func TestServeTurnsAwayWhatItShould(t *testing.T) {
	t.Parallel()
	upstream, dir := reciting(t, "", "Hello.")
	open, _ := serving(t, dir, "s.cue", "incumbent")
	guarded, _ := serving(t, dir, "s.cue", "incumbent", "--token-env", "TOKEN")
	for _, c := range []struct {
		address, body string
		header        []string
		status        int
		says          string
	}{
		{guarded, asking("?"), nil, 401, "token"},
		{guarded, asking("?"), []string{"Authorization", "Bearer the-toke"}, 401, "token"},
		{open, asking("?"), []string{"Origin", "https://example.com"}, 403, "--token-env"},
		{open, asking("?"), []string{"Host", "example.com"}, 403, "--token-env"},
		{open, asking(strings.Repeat("x", limit.Request)), nil, 413, "8 MiB"},
		{open, "{", nil, 400, "not JSON"},
		{open, `{"messages": []}`, nil, 400, "no user turn"},
		{open, `{"messages": 3}`, nil, 400, "cannot be a JSON number"},
		{open, `{"n": 2}`, nil, 400, "n must be 1"},
		{open, `{"messages": [{"role": "user", "content": [{"type": "image_url"}]}]}`, nil, 400, "messages[0].content is not text"},
	} {
		status, answer := post(t, c.address, c.body, c.header...)
		assert.Equal(t, c.status, status, answer)
		assert.Contains(t, answer, c.says)
	}
	assert.Empty(t, upstream.drain())
}

func TestServeKeepsToTheArmThatWasAccepted(t *testing.T) {
	t.Parallel()
	upstream, dir := &server{}, t.TempDir()
	listener := httptest.NewServer(upstream)
	defer listener.Close()
	require.NoError(t, furnish(dir, listener.URL+"/v1"))
	refused := func(arm, says string) {
		t.Helper()
		assert.Contains(t, masterwork(t, dir, []int{4}, "serve", "trial.cue", arm, "--require", "ACCEPTED", "--listen", "127.0.0.1:0"), says)
	}
	refused("new", "no acceptance")
	masterwork(t, dir, ok, "freeze", "trial.cue")
	record(t, dir, ok, "trial.cue")
	refused("incumbent", "no acceptance")

	require.NoError(t, os.Remove(filepath.Join(dir, "cases.csv")))
	address, _ := serving(t, dir, "trial.cue", "new", "--require", "ACCEPTED")
	_, answer := post(t, address, asking("3 + 4"))
	assert.Contains(t, answer, "It is 7")
	upstream.set("swapped", 0)
	status, answer := post(t, address, asking("3 + 4"))
	assert.Equal(t, http.StatusBadGateway, status)
	assert.Contains(t, answer, "accepted on the model")

	put(t, dir, "new.md", get(t, dir, "new.md")+" ")
	refused("new", "as it now is")
}
