package e2e

import (
	"bytes"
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

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/strict"
)

func init() { programs["sheller"] = sheller }

// sheller is an agent with a shell. Before its task it asks for a title, and has a subagent look around.
func sheller() {
	task := os.Args[1]
	turnOf(map[string]any{"messages": []any{
		map[string]string{"role": "system", "content": "Give it a title."}, map[string]string{"role": "user", "content": task},
	}})
	tools := json.RawMessage(`[{"type": "function", "function": {"name": "shell", "parameters": {"properties": {"command": {}}}}}]`)
	turnOf(map[string]any{"tools": tools, "messages": []any{map[string]string{"role": "user", "content": "Look around."}}})
	messages := []any{map[string]string{"role": "user", "content": task}}
	for {
		turn := turnOf(map[string]any{"tools": tools, "messages": messages})
		if len(turn.Calls) == 0 {
			fmt.Println(turn.Content)
			return
		}
		var arguments struct{ Command string }
		_ = json.Unmarshal([]byte(turn.Calls[0].Function.Arguments), &arguments)
		output, _ := exec.Command("sh", "-c", arguments.Command).CombinedOutput()
		messages = append(messages, turn, map[string]string{"role": "tool", "tool_call_id": turn.Calls[0].ID, "content": string(output)})
	}
}

type shellerTurn struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Calls   []struct {
		ID       string `json:"id"`
		Function struct {
			Name      string `json:"name"`
			Arguments string `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls,omitempty"`
}

func turnOf(request map[string]any) shellerTurn {
	request["model"] = "m"
	body, _ := json.Marshal(request)
	resp, err := http.Post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", "application/json", bytes.NewReader(body))
	if err != nil {
		die(err)
	}
	defer resp.Body.Close()
	var answer struct {
		Choices []struct{ Message shellerTurn }
	}
	if json.NewDecoder(resp.Body).Decode(&answer) != nil || len(answer.Choices) == 0 {
		die(resp.Status)
	}
	return answer.Choices[0].Message
}

// A reactor is a model that goes by the last thing said. Each of its rules is words to look for, and a reply.
// A request for a title meets none. A reply that begins with "$ " is a call to shell.
type reactor struct {
	rules  [][2]string
	mu     sync.Mutex
	bodies []string
}

func (s *reactor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var req request
	if json.Unmarshal(body, &req) != nil {
		http.NotFound(w, r)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bodies = append(s.bodies, string(body))
	line := "Done."
	for _, rule := range s.rules {
		if req.system() == "" && strings.Contains(req.question(), rule[0]) {
			line = rule[1]
			break
		}
	}
	message := map[string]any{"role": "assistant", "content": line}
	if command, isCall := strings.CutPrefix(line, "$ "); isCall {
		call := map[string]string{"name": "shell", "arguments": shellCall("shell", command).Arguments}
		message["content"], message["tool_calls"] = "", []any{map[string]any{"id": fmt.Sprint("c", len(s.bodies)), "function": call}}
	}
	_ = json.NewEncoder(w).Encode(map[string]any{
		"choices": []any{map[string]any{"message": message, "finish_reason": "stop"}},
		"usage":   map[string]int{"prompt_tokens": 7, "completion_tokens": 3},
	})
}

func (s *reactor) drain() (bodies []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	bodies, s.bodies = s.bodies, nil
	return bodies
}

// reacting writes a spec in which _model is a reactor, and a workdir whose test.sh wants out.txt.
func reacting(t *testing.T, spec string, rules ...[2]string) (*reactor, string) {
	s, dir := &reactor{rules: rules}, t.TempDir()
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	require.NoError(t, os.Mkdir(filepath.Join(dir, "repo"), 0o777))
	put(t, dir, "repo/test.sh", "touch litter; test -f out.txt || { echo no out.txt; exit 1; }\n")
	put(t, dir, "s.cue", fmt.Sprintf("purpose: question: \"?\"\n_model: {endpoint: %q, name: \"m\"}\n", listener.URL+"/v1")+spec)
	return s, dir
}

func TestAnAgentInAWorkdirIsSentBackToWorkAndItsCommandsAreLinted(t *testing.T) {
	t.Parallel()
	s, dir := reacting(t, `
		arms: [_]: {command: ["sheller", "{{input}}"], through: _model}
		arms: incumbent: harness: done_check: {check: ["sh", "test.sh"], tries: 0}
		arms: checked: harness: {done_check: check: ["sh", "test.sh"], lint: {tool: "shell", field: "command", check: ["sh", "-n"]}}
		arms: typo: harness: lint: {tool: "shel", field: "command", check: ["sh", "-n"]}
		scenes: s: {ask: "Write the file.", workdir: "repo", axes: {
			written: command: ["test", "-f", "out.txt"]
			tidy: command: ["test", "!", "-e", "litter"]
		}}`,
		[2]string{"Write the file.", "$ echo true > test.sh"},
		[2]string{"no out.txt", "$ echo 'it > out.txt"},
		[2]string{"was not run", "$ echo it > out.txt"})
	rec := record(t, dir, ok, "s.cue")
	for axis, want := range map[string][3][]float64{
		"written": {{0}, {1}, {0}}, "tidy": {{1}, {1}, {1}}, "false_done": {{1}, {1}, nil}, "bad_calls": {{0}, {1}, {0}},
	} {
		for n, arm := range []string{"incumbent", "checked", "typo"} {
			assert.Equal(t, want[n], armScores(t, dir, rec, arm, axis), "%s of %s", axis, arm)
		}
	}
	warnings := strings.Join(rec.Warnings, "\n")
	assert.Contains(t, warnings, `no tool named "shel", so nothing was checked; did you mean "shell"`)
	assert.Contains(t, warnings, "can edit any tests that its done_check runs")

	// The title and the subagent's report are no endings, and the turns that were kept back are paid for.
	bodies := s.drain()
	assert.Len(t, bodies, 4+7+4)
	assert.Equal(t, 70.0, *rec.Usage["checked"].Tokens)
	sent := map[string]int{}
	for _, body := range bodies {
		sent[body]++
	}
	assert.Equal(t, 3, sent[bodies[0]], "an arm that only counts sends what any other does")
	masterwork(t, dir, ok, "verify", rec.Dir)
}

func TestADoneCheckIsConfinedAsItsArmIs(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	s, dir := reacting(t, `
		arms: incumbent: {
			command: ["sheller", "{{input}}"], through: _model & {key_env: "OPENAI_API_KEY"}
			sandbox: pass_env: ["OPENAI_API_KEY"]
			harness: done_check: {check: ["sh", "-c", ". ./work.sh"], tries: 1}
		}
		scenes: s: {cases: "cases.csv", ask: "{{q}}", workdir: "repo", editable: ["work.sh"]}`)
	put(t, dir, "cases.csv", "q,answer\nWrite the script.,plum\n")
	work := fmt.Sprintf("echo ran; cat - %s; env; exit 1", filepath.Join(dir, "cases.csv"))
	s.rules = [][2]string{{"is not done", "Done."}, {"Write the script.", "$ echo '" + work + "' > work.sh"}}

	rec := runAgents(t, dir, "", "s.cue")
	assert.Equal(t, []float64{2}, armScores(t, dir, rec, "incumbent", "false_done"))
	bodies := s.drain()
	last := bodies[len(bodies)-1]
	assert.Contains(t, last, "HOME=/home/sandbox")
	assert.Contains(t, last, "No such file")
	assert.NotContains(t, last, "plum")
	assert.NotContains(t, last, "OPENAI_API_KEY")
}

func TestOnlyTheEndOfAConversationCountsAsDone(t *testing.T) {
	t.Parallel()
	_, dir := reacting(t, `
		arms: [_]: model: _model
		arms: incumbent: harness: done_check: {check: ["false"], tries: 0}
		arms: checked: harness: done_check: {check: ["false"], tries: 1}
		scenes: s: {cases: [{said: ["Hello.", "And then?", "Is that all?"]}], conversation: script: "said"}`)
	rec := record(t, dir, ok, "s.cue")
	assert.Equal(t, []float64{1}, armScores(t, dir, rec, "incumbent", "false_done"))
	assert.Equal(t, []float64{2}, armScores(t, dir, rec, "checked", "false_done"))
	assert.Equal(t, 6, rec.Usage["checked"].Calls)
}

func TestServeLintsAndSendsBack(t *testing.T) {
	t.Parallel()
	s, dir := reacting(t, `
		arms: incumbent: {model: _model, harness: {
			done_check: check: ["grep", "-q", "tool_result"]
			lint: {tool: "shell", field: "command", check: ["sh", "-n"]}
		}}
		scenes: s: ask: "?"`,
		[2]string{"is not done", "$ echo ("}, [2]string{"was not run", "$ echo it"})
	address, _ := serving(t, dir, "s.cue", "incumbent")
	const tools = `"tools": [{"type": "function", "function": {"name": "shell", "parameters": {"type": "object"}}}]`
	status, answer := post(t, address, `{"stream": true, "messages": [{"role": "user", "content": "Go."}], `+tools+"}")
	require.Equal(t, http.StatusOK, status, answer)
	assert.Contains(t, answer, "echo it")
	assert.NotContains(t, answer, "Done.")
	assert.Len(t, s.drain(), 3)
}

func TestACheckUnderServeDoesNotGetTheToken(t *testing.T) {
	t.Parallel()
	s, dir := reacting(t, `
		arms: incumbent: {model: _model, harness: done_check: {check: ["sh", "-c", "echo has=$DOOR.; false"], tries: 1}}
		scenes: s: ask: "?"`)
	address, _ := serving(t, dir, "s.cue", "incumbent", "--token-env", "DOOR")
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address+"/chat/completions",
		strings.NewReader(`{"messages": [{"role": "user", "content": "Go."}]}`))
	require.NoError(t, err)
	req.Header.Set("Authorization", "Bearer open-sesame")
	resp, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	require.NoError(t, resp.Body.Close())
	bodies := s.drain()
	require.Len(t, bodies, 2)
	assert.Contains(t, bodies[1], "has=.")
}

func TestRealAgentsAreSentBackFromAStream(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	const line = "cp note.txt copy.txt"
	for _, agent := range []struct {
		heading string
		vendor  strict.Vendor
		call    chat.Call
	}{
		{"Codex", strict.Responses, codexCall(line)},
		{"Claude Code", strict.Messages, shellCall("Bash", line)},
	} {
		t.Run(agent.heading, func(t *testing.T) {
			bin, dir := codingAgents(t), t.TempDir()
			upstream := &toolUpstream{
				vendor: agent.vendor, streams: true,
				call:   func(string) chat.Call { return agent.call },
				answer: func(body string) string { return fmt.Sprint("Told: ", strings.Contains(body, "found plum")) },
			}
			require.NoError(t, os.Mkdir(filepath.Join(dir, "repo"), 0o777))
			put(t, dir, "repo/note.txt", "plum\n")
			put(t, dir, "s.cue", upstream.inPlaceOfVendor(t, guidesArm(t, agent.heading))+`
				purpose: question: "Does it work?"
				arms: incumbent: harness: done_check: check: ["sh", "-c", "grep -q 'Told: true' || ! echo found $(cat copy.txt)"]
				scenes: note: {ask: "Copy the note.", workdir: "repo", editable: ["copy.txt"], axes: told: contains: "Told: true"}`)
			rec := runAgents(t, dir, bin, "s.cue")
			assert.Empty(t, rec.Warnings)
			for _, axis := range []string{"told", "false_done"} {
				assert.Equal(t, []float64{1}, armScores(t, dir, rec, "incumbent", axis), axis)
			}
			upstream.assertCounted(t, rec)
		})
	}
}
