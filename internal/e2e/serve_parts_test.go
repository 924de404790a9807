package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/strict"
)

// postTo sends a body to a route of a server that [serving] started, with the token unless a header replaces it.
func postTo(t *testing.T, address, route, body string, header ...string) (int, string) {
	t.Helper()
	req, err := http.NewRequest(http.MethodPost, strings.TrimSuffix(address, "/v1")+route, strings.NewReader(body))
	require.NoError(t, err)
	req.Header.Set("Authorization", "Bearer the-token")
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	return resp.StatusCode, string(answer)
}

type compressed struct {
	API      string
	Request  json.RawMessage
	Tokens   struct{ Whole, Sent int }
	Warnings []string
}

func compress(t *testing.T, address, body string) (c compressed) {
	t.Helper()
	status, answer := postTo(t, address, "/v1/compress", body)
	require.Equal(t, http.StatusOK, status, answer)
	require.NoError(t, json.Unmarshal([]byte(answer), &c))
	return c
}

func toolCall(name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`, name, arguments)
}

// readingSoFar is a client's request in the world of [reciting], after so many lines have been read.
func readingSoFar(lines, seed int) string {
	result := strings.Repeat("This line says very little that anyone would need, and it says so at length. ", 8) + "See /etc/app.ini."
	turns := `{"role": "user", "content": "Find the port."}`
	for n := range lines {
		turns += fmt.Sprintf(`, {"role": "assistant", "tool_calls": [{"id": "call_%[1]d", "type": "function", "function": {"name": "read", "arguments": "{\"line\":%[1]d}"}}]},
			{"role": "tool", "tool_call_id": "call_%[1]d", "content": %[2]q}`, n, result)
	}
	const schema = `{"properties": {"line": {"type": "integer"}}, "required": ["line"], "type": "object"}`
	return fmt.Sprintf(`{"seed": %d, "messages": [%s],
		"tools": [{"type": "function", "function": {"name": "read", "description": "Read a line.", "parameters": %s}}]}`, seed, turns, schema)
}

func TestCompressGivesTheBytesThatARunSent(t *testing.T) {
	t.Parallel()
	const lines = 7
	var answers []strict.Answer
	for n := range lines {
		answers = append(answers, strict.Answer{Calls: []chat.Call{{ID: fmt.Sprint("call_", n), Name: "read", Arguments: fmt.Sprintf(`{"line":%d}`, n)}}})
	}
	for _, vendor := range []strict.Vendor{strict.Chat, strict.Messages} {
		upstream := &strict.Server{Vendor: vendor, Answer: strict.InOrder(append(answers[:lines:lines], strict.Answer{Text: "Done."})...)}
		_, dir := reciting(t, "")
		require.NoError(t, os.Mkdir(filepath.Join(dir, "ports"), 0o777))
		put(t, dir, "ports/SKILL.md", "---\nname: ports\ndescription: Finds <ports> & hosts.\n---\nRead the ini file.\n")
		put(t, dir, "s.cue", fmt.Sprintf(`purpose: question: "?"
			scenes: port: world: "w.jsonnet"
			arms: incumbent: {
				model: %s
				system: "system.md", examples: "examples.jsonl", user: "Task: {{input}}", skills: ["ports"]
				harness: {briefing: true, compress: budget: 900, memory: {snapshot: "notes.jsonl", reflect: true}}
			}`, modelOn(t, upstream, "params: temperature: 0")))
		record(t, dir, ok, "s.cue")
		inRun := upstream.Requests()
		require.Len(t, inRun, lines+1)
		var first struct{ Seed int }
		require.NoError(t, json.Unmarshal([]byte(inRun[0].Body), &first))

		address, _ := serving(t, dir, "s.cue", "incumbent", "--token-env", "TOKEN")
		var got compressed
		for n, sent := range inRun {
			got = compress(t, address, readingSoFar(n, first.Seed))
			require.Equal(t, sent.Body, string(got.Request), "%s, request %d", vendor, n)
		}
		assert.Equal(t, vendor.API(), got.API)
		assert.Less(t, got.Tokens.Sent, got.Tokens.Whole*2/3)
		for _, part := range []string{"Work with care.", "Hello.", "Task: Find", "Be brief.", "load_skill", "The port was 80.", "[Briefing]", "rewritten"} {
			assert.Contains(t, string(got.Request), part)
		}
		assert.Len(t, upstream.Requests(), len(inRun), "the model is not asked")
	}
}

func TestCompressChangesNothingAndForeseesTheNextRequest(t *testing.T) {
	t.Parallel()
	for _, vendor := range eachDialect {
		upstream := &strict.Server{Vendor: vendor, Answer: strict.InOrder(strict.Answer{Text: "Done."})}
		dir := armOn(t, upstream, `compress: {budget: 200, limit: 200}, memory: {reflect: true, snapshot: "notes.jsonl"}`)
		put(t, dir, "notes.jsonl", `{"category": "procedure", "text": "To find a port, read the ini file."}`)
		address, _ := serving(t, dir, "s.cue", "incumbent", "--state", "state")
		state := filepath.Join(dir, "state")
		before, body := fileStates(t, state), readingSoFar(8, 1)

		foreseen := compress(t, address, body)
		assert.Contains(t, string(foreseen.Request), "used 0")
		assert.Contains(t, foreseen.Warnings[0], "the limit of 200 tokens cannot be met")
		assert.Equal(t, foreseen, compress(t, address, body))
		assert.Equal(t, before, fileStates(t, state))

		status, answer := post(t, address, body)
		require.Equal(t, http.StatusOK, status, answer)
		require.Len(t, upstream.Requests(), 1)
		assert.Equal(t, string(foreseen.Request), upstream.Requests()[0].Body)
		assert.Contains(t, get(t, state, "archive.jsonl"), "This line says very little")
	}
}

func TestCompressReadsEachDialect(t *testing.T) {
	t.Parallel()
	_, dir := reciting(t, "compress: budget: 1000")
	address, _ := serving(t, dir, "s.cue", "incumbent")
	want := compress(t, address, `{"messages": [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "Hi."}]}`)
	assert.Contains(t, string(want.Request), "Be kind.")
	assert.Equal(t, want, compress(t, address, `{"instructions": "Be kind.", "input": "Hi.", "stream": true}`))
	assert.Equal(t, want, compress(t, address, `{"system": "Be kind.", "messages": [{"role": "user", "content": "Hi."}]}`))

	const result = `"messages": [{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "7"}, {"type": "text", "text": "So?"}]}]}`
	status, answer := postTo(t, address, "/v1/compress", "{"+result)
	assert.Equal(t, http.StatusBadRequest, status)
	assert.Contains(t, answer, "give api to name another dialect")
	assert.Contains(t, string(compress(t, address, `{"api": "anthropic", `+result).Request), `"tool_call_id":"a"`)
	_, answer = postTo(t, address, "/v1/compress", "{"+result, "Anthropic-Version", "2023-06-01")
	assert.Contains(t, answer, `"tool_call_id":"a"`)
}

func TestThePartsStandBehindTheSameGuards(t *testing.T) {
	t.Parallel()
	upstream, dir := reciting(t, "compress: budget: 1000", "Hello.")
	open, _ := serving(t, dir, "s.cue", "incumbent", "--state", "open")
	guarded, _ := serving(t, dir, "s.cue", "incumbent", "--token-env", "TOKEN")
	_, dir = reciting(t, "")
	plain, _ := serving(t, dir, "s.cue", "incumbent")
	const list = `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`
	check := func(address, route, body string, status int, says string, header ...string) {
		t.Helper()
		got, answer := postTo(t, address, route, body, header...)
		assert.Equal(t, status, got, answer)
		assert.Contains(t, answer, says)
	}
	for route, body := range map[string]string{"/mcp": toolCall("compress", asking("?")), "/v1/compress": asking("?")} {
		check(guarded, route, body, 401, "Bearer TOKEN", "Authorization", "")
		check(guarded, route, body, 200, "Task: ?", "Host", "behind-a-proxy.example")
		check(open, route, body, 403, "--token-env", "Host", "example.com")
		check(open, route, body, 403, "--token-env", "Origin", "https://example.com")
		check(open, route, body+strings.Repeat(" ", limit.Request), 413, "8 MiB")
	}
	check(open, "/v1/compress", "{", 400, "not JSON")
	check(open, "/v1/compress", `{"api": "chat"}`, 400, `write \"openai\"`)
	check(open, "/mcp", "["+list+"]", 400, "no batch")
	check(open, "/mcp", toolCall("compress", "{}"), 200, `no user turn"}],"isError":true`)
	check(open, "/mcp", toolCall("recall", `{"query": "port"}`), 200, "has no memory; serve one that has")
	check(open, "/mcp", toolCall("forget", "{}"), 200, "offers compress")
	check(plain, "/mcp", list, 200, `"tools":[]`)
	check(plain, "/v1/compress", asking("?"), 404, "has no compress; serve one that has")
	assert.Empty(t, upstream.drain())

	// A client has these two ways to keep a request open, which would keep the server from stopping.
	resp, err := http.Get(strings.TrimSuffix(open, "/v1") + "/mcp")
	require.NoError(t, err)
	resp.Body.Close()
	assert.Equal(t, http.StatusMethodNotAllowed, resp.StatusCode)
	const listen = `{"jsonrpc": "2.0", "id": 1, "method": "subscriptions/listen", "params": {"notifications": {"toolsListChanged": true},
		"_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}}}`
	check(open, "/mcp", listen, 200, `"result"`, "Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "subscriptions/listen")
}

func TestNoKeyComesBackFromThePartsOrReachesTheMemory(t *testing.T) {
	t.Parallel()
	upstream := &strict.Server{Vendor: strict.Chat, Answer: strict.InOrder(strict.Answer{Text: "Done."})}
	dir := armOn(t, upstream, `compress: budget: 1000, memory: {reflect: true, snapshot: "notes.jsonl"}`)
	put(t, dir, "notes.jsonl", `{"text": "The vault opens to the-token."}`)
	address, _ := serving(t, dir, "s.cue", "incumbent", "--state", "state")

	got := compress(t, address, asking("What opens the vault?"))
	assert.Contains(t, string(got.Request), "opens to [key]")
	assert.Contains(t, got.Warnings[0], "holds a key")
	_, answer := postTo(t, address, "/mcp", toolCall("recall", `{"query": "vault"}`))
	assert.Contains(t, answer, "opens to [key]")

	postTo(t, address, "/mcp", toolCall("remember", `{"text": "The shed opens to the\u002dtoken."}`))
	post(t, address, asking("Try the-token on the gate."))
	saved := get(t, dir, "state", "memory.jsonl")
	assert.Contains(t, saved, "The shed opens to [key]")
	assert.Contains(t, saved, "Try [key] on the gate")
}

func TestARealClientUsesEveryToolOverMCP(t *testing.T) {
	t.Parallel()
	python := filepath.Join(pythonAgents(t), "python")
	upstream, dir := reciting(t, "memory: true, compress: budget: 900", `recall {"query": "zebra"} | remember {"text": "The yak is in pen 9."}`, "Noted.")
	address, kill := serving(t, dir, "s.cue", "incumbent", "--token-env", "TOKEN")
	long := readingSoFar(7, 1)
	calls := fmt.Sprintf(`[{"name": "remember", "arguments": {"text": "The zebra is in pen 7."}}, {"name": "recall", "arguments": {"query": "zebra"}},
		{"name": "compress", "arguments": %s}, {"name": "remember", "arguments": {"txt": "?"}}]`, long)
	var jobs bytes.Buffer
	for _, job := range [][2]string{{"", "auto"}, {"the-toke", "legacy"}, {"the-token", "auto"}, {"the-token", "legacy"}} {
		require.NoError(t, json.Compact(&jobs, fmt.Appendf(nil, `{"token": %q, "mode": %q, "calls": %s}`, job[0], job[1], calls)))
		jobs.WriteByte('\n')
	}
	client := exec.Command(python, filepath.Join(module, "testdata", "mcp_client.py"), strings.TrimSuffix(address, "/v1")+"/mcp")
	client.Stdin, client.Stderr = &jobs, t.Output()
	out, err := client.Output()
	require.NoError(t, err)

	type result struct {
		Text string
		Bad  bool
	}
	type seen struct {
		Statuses []int
		Tools    []string
		Results  []result
		Error    string
	}
	lines := json.NewDecoder(bytes.NewReader(out))
	for range 2 {
		var refused seen
		require.NoError(t, lines.Decode(&refused))
		assert.NotEmpty(t, refused.Error)
		assert.Empty(t, refused.Tools)
		assert.Contains(t, refused.Statuses, http.StatusUnauthorized)
	}
	_, byRoute := postTo(t, address, "/v1/compress", long)
	assert.Contains(t, byRoute, "rewritten")
	for _, saved := range []string{"Saved as f1.", "Already saved as f1."} {
		var admitted seen
		require.NoError(t, lines.Decode(&admitted))
		require.Empty(t, admitted.Error)
		assert.Equal(t, []string{"compress", "remember", "recall"}, admitted.Tools)
		require.Len(t, admitted.Results, 4)
		want := []result{{Text: saved}, {Text: "f1 (fact): The zebra is in pen 7."}, {Text: strings.TrimSpace(byRoute)}}
		assert.Equal(t, want, admitted.Results[:3])
		assert.True(t, admitted.Results[3].Bad)
		assert.Contains(t, admitted.Results[3].Text, `did you mean "text"`)
	}
	assert.Empty(t, upstream.drain(), "the model is not asked")

	// The model has the same memory, also after a crash.
	kill()
	address, _ = serving(t, dir, "s.cue", "incumbent")
	post(t, address, asking("Zebra?"))
	assert.Contains(t, upstream.drain()[1], "pen 7")
	_, answer := postTo(t, address, "/mcp", toolCall("recall", `{"query": "yak"}`))
	assert.Contains(t, answer, "pen 9")
}
