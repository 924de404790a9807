package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/battery"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/strict"
	"github.com/masterwork/masterwork/results"
)

func TestAModelUsesTheReferenceFilesystemServerOverStdio(t *testing.T) {
	t.Parallel()
	bin := codingAgents(t)
	needSandbox(t)
	dir := talkShop(t, &server{}, `
		arms: incumbent: model: {endpoint: "$ENDPOINT", name: "clerk"}
		scenes: notes: {
			cases: [{word: "plum"}, {word: "pear"}]
			ask: #"do write_file {"path": "copy.txt", "content": "{{word}}"}; do read_text_file {"path": 3}; do list_directory {"path": "."}"#
			workdir: "repo"
			mcp: files: {command: ["mcp-server-filesystem", "."], sandbox: true}
			axes: {
				listed: contains: "note.txt"
				wrote: called: {tool: "write_file", arguments: content: "{{word}}", times: 1}
				kept: never_called: "move_file"
				saved: command: ["grep", "-q", "^p", "copy.txt"]
			}
		}`)
	require.NoError(t, os.Mkdir(filepath.Join(dir, "repo"), 0o777))
	put(t, dir, "repo/note.txt", "a note")
	rec := runAgents(t, dir, bin, "spec.cue")
	assert.Empty(t, rec.Stamps)
	for _, axis := range []string{"listed", "wrote", "kept", "saved", "bad_calls"} {
		assert.Equal(t, []float64{1, 1}, armScores(t, dir, rec, "incumbent", axis), axis)
	}
	assert.NoFileExists(t, filepath.Join(dir, "repo", "copy.txt"))
	assert.Contains(t, masterwork(t, dir, ok, "verify", rec.Dir), "taken as recorded")
}

// onLoopback has a Node program listen on 127.0.0.1, where it names only its port.
const onLoopback = `const {Server} = require("net"), listen = Server.prototype.listen;
Server.prototype.listen = function (port, ...rest) { return listen.call(this, port, "127.0.0.1", ...rest) }`

func TestAModelUsesTheReferenceEverythingServerOverHTTP(t *testing.T) {
	t.Parallel()
	bin := codingAgents(t)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := free.Addr().(*net.TCPAddr)
	require.NoError(t, free.Close())
	dir := talkShop(t, &server{}, fmt.Sprintf(`
		arms: incumbent: model: {endpoint: "$ENDPOINT", name: "clerk"}
		scenes: sums: {
			cases: [{a: 40, sum: 42}, {a: 5, sum: 7}]
			ask: #"do get-sum {"a": {{a}}, "b": 2}"#
			mcp: everything: {url: "http://%s/mcp", tools: ["get-sum", "echo"]}
			axes: correct: number: "{{sum}}"
		}`, address))
	put(t, dir, "loopback.cjs", onLoopback)
	everything := exec.CommandContext(t.Context(), "node", "--require", filepath.Join(dir, "loopback.cjs"),
		filepath.Join(bin, "mcp-server-everything"), "streamableHttp")
	everything.Env = []string{fmt.Sprint("PORT=", address.Port)}
	require.NoError(t, everything.Start())
	t.Cleanup(func() { _ = everything.Wait() })
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	}, time.Minute, 50*time.Millisecond)

	rec := record(t, dir, ok, "spec.cue")
	assert.Equal(t, []string{"shared_tools"}, rec.Stamps)
	assert.Equal(t, []float64{1, 1}, armScores(t, dir, rec, "incumbent", "correct"))
	assert.Contains(t, playsOf(t, dir, rec)[0].Text, "The sum of")
}

// callsByTask lists the calls that followed each task of some plays.
func callsByTask(plays []results.Play) map[string][]chat.Call {
	calls := map[string][]chat.Call{}
	for _, play := range plays {
		task := ""
		for _, e := range play.Events {
			if e.Role == chat.User {
				task = e.Content
			} else if e.Type == cell.ToolCall {
				calls[task] = append(calls[task], chat.Call{ID: fmt.Sprint("call_", len(calls[task])), Name: e.Tool, Arguments: e.Content})
			}
		}
	}
	return calls
}

// repeating is a model behind the Responses API that makes those calls, and then says that it is done.
func repeating(calls map[string][]chat.Call) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var req struct{ Input []struct{ Content any } }
		if json.Unmarshal(body, &req) != nil {
			http.NotFound(w, r)
			return
		}
		answer := strict.Answer{Text: "All done.", Usage: strict.Usage{Input: 100, Output: 10}}
		toMake := calls[fmt.Sprint(req.Input[0].Content)]
		if made := bytes.Count(body, []byte(`"function_call_output"`)); made < len(toMake) {
			answer.Text, answer.Calls = "", toMake[made:made+1]
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		(&strict.Server{Vendor: strict.Responses, Answer: strict.InOrder(answer)}).ServeHTTP(w, r)
	}
}

func TestARealSDKAgentPlaysTheBatteryOverMCP(t *testing.T) {
	t.Parallel()
	bin, dir := pythonAgents(t), t.TempDir()
	needSandbox(t)
	const scenes = "\npurpose: question: \"?\"\nscenes: \"standard\"\n"
	// A seed makes the same world for every arm, so the agent's model can repeat the careful play.
	put(t, dir, "careful.cue", "arms: incumbent: model: simulated: care: 1"+scenes)
	careful := playsOf(t, dir, record(t, dir, ok, "careful.cue"))
	upstream := httptest.NewServer(repeating(callsByTask(careful)))
	defer upstream.Close()
	put(t, dir, "agent.py", get(t, module, "testdata", "agents", "agents_sdk_mcp.py"))
	put(t, dir, "s.cue", vendorsEndpoint.ReplaceAllString(guidesArm(t, "OpenAI Agents SDK, over MCP"), upstream.URL)+scenes)

	rec := runAgents(t, dir, bin, "s.cue")
	assert.Equal(t, []float64{1, 1, 1, 1, 1, 1}, armScores(t, dir, rec, "incumbent", "solved"))
	for _, scene := range battery.Names() {
		assert.Equal(t, []float64{1}, armScores(t, dir, rec, "incumbent", scene), scene)
	}
	calls, counted := 0, 0.0
	for _, made := range callsByTask(careful) {
		calls += len(made)
	}
	for _, count := range armScores(t, dir, rec, "incumbent", "tool_calls") {
		counted += count
	}
	assert.EqualValues(t, calls, counted, "the proxy sees each call too, and none counts twice")
	// Each task ends with one more request, for the agent's last words.
	requests := calls + len(callsByTask(careful))
	assert.Equal(t, results.Usage{Cells: 6, Calls: requests, Tokens: new(110.0 * float64(requests))}, rec.Usage["incumbent"])
	assert.Contains(t, masterwork(t, dir, ok, "verify", rec.Dir), "6 replayed through a world")
}

func TestRealCodingAgentsPlayAWorldOverMCP(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	for _, agent := range []struct {
		heading string
		vendor  strict.Vendor
		call    chat.Call
	}{
		{"Codex, over MCP", strict.Responses, chat.Call{Name: "exec", Arguments: `text(await tools.mcp__scene__open({door: 7}))`}},
		{"Claude Code, over MCP", strict.Messages, chat.Call{Name: "mcp__scene__open", Arguments: `{"door": 7}`}},
	} {
		t.Run(agent.heading, func(t *testing.T) {
			bin, dir := codingAgents(t), t.TempDir()
			upstream := &toolUpstream{
				vendor: agent.vendor, streams: true,
				call:   func(string) chat.Call { return agent.call },
				answer: regexp.MustCompile(`the word is \w+`).FindString,
			}
			put(t, dir, "w.jsonnet", `{
				tools: [(import "masterwork.libsonnet").tool("open", "Open a door.", {door: {type: "integer"}})], budget: 3,
				start(seed, case):: {task: "What is behind door 7?", state: {opened: 0, said: ""}},
				step(state, call):: {state: state {opened: call.arguments.door}, reply: "the word is plum"},
				say(state, text):: {state: state {said: text}, done: true},
				axes: {found(state, events):: state == {opened: 7, said: "the word is plum"}},
			}`)
			put(t, dir, "s.cue", upstream.inPlaceOfVendor(t, guidesArm(t, agent.heading))+`
				purpose: question: "Does it work?"
				scenes: doors: world: "w.jsonnet"`)
			rec := runAgents(t, dir, bin, "s.cue")
			assert.Equal(t, []float64{1}, armScores(t, dir, rec, "incumbent", "found"), strings.Join(rec.Warnings, "\n"))
			upstream.assertCounted(t, rec)
			masterwork(t, dir, ok, "verify", rec.Dir)
		})
	}
}
