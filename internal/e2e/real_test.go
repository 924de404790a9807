package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/verdict"
)

// need returns the path in a variable. Without it the test skips, unless
// MASTERWORK_NO_SKIP is set, as it is in CI.
func need(t *testing.T, variable, what string) string {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		require.Empty(t, os.Getenv("MASTERWORK_NO_SKIP"), "%s is not set", variable)
		t.Skipf("set %s to %s", variable, what)
	}
	return path
}

// The BIG-Bench Hard authors published code-davinci-002's answers under two prompts.
func TestReplayOfAPublishedComparison(t *testing.T) {
	t.Parallel()
	bbh := filepath.Join(need(t, "MASTERWORK_DATA", "the folder of public data"), "bbh")
	var task struct{ Examples []struct{ Input string } }
	require.NoError(t, json.Unmarshal([]byte(get(t, bbh, "sports_understanding.json")), &task))
	said := map[[2]string]string{}
	for _, prompt := range []string{"direct", "cot"} {
		var file struct{ Outputs []struct{ Prediction string } }
		require.NoError(t, json.Unmarshal([]byte(get(t, bbh, "outputs", "sports_understanding."+prompt+".json")), &file))
		for i, output := range file.Outputs {
			said[[2]string{prompt, task.Examples[i].Input}] = output.Prediction
		}
	}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req request
		_ = json.NewDecoder(r.Body).Decode(&req)
		reply(w, req.Model, said[[2]string{req.Model, req.question()}], "stop", 1)
	}))
	defer listener.Close()

	dir := t.TempDir()
	put(t, dir, "gate.cue", `rules: better: {axis: "correct", beats_by: 0.1}`)
	put(t, dir, "bbh.cue", fmt.Sprintf(`
purpose: {question: "Does chain of thought help?", if_accepted: "use it", if_rejected: "drop it"}
arms: incumbent: model: {endpoint: %[1]q, name: "direct"}
arms: cot: model: {endpoint: %[1]q, name: "cot"}
scenes: sports: {
	cases: {file: %[2]q, path: "examples"}
	ask: "{{input}}"
	axes: correct: {extract: #"\b(yes|no)\b"#, equals: "{{target}}"}
}
gate: "gate.cue"`, listener.URL, filepath.Join(bbh, "sports_understanding.json")))
	masterwork(t, dir, ok, "freeze", "bbh.cue")
	rec := record(t, dir, ok, "bbh.cue")
	row := rec.Rules[0]
	t.Log(rec.Verdict, rec.Reason)
	require.Equal(t, verdict.Accepted, rec.Verdict)
	require.Equal(t, 248, row.Units)
	require.InDelta(t, 180, 248**row.Incumbent, 1e-9)
	require.InDelta(t, 242, 248**row.Candidate, 1e-9)
	require.InDelta(t, 0.250, *row.Estimate, 1e-12)
}

func TestPyarrowAndPolarsOpenEveryFile(t *testing.T) {
	t.Parallel()
	python := need(t, "MASTERWORK_PYTHON", "a Python that has pyarrow and polars")
	dir := t.TempDir()
	for example, want := range map[string]string{"quickstart": "1600 400 800 1 ACCEPTED", "held-at-gate": "0 0 0 1 HELD_AT_GATE"} {
		masterwork(t, dir, ok, "init", "--example", example)
		rec := record(t, dir, []int{0, 4}, "specs/"+example+".cue")
		out, err := exec.Command(python, filepath.Join(module, "testdata", "open_arrow.py"), filepath.Join(dir, rec.Dir)).CombinedOutput()
		require.NoError(t, err, "%s", out)
		require.Equal(t, want, strings.TrimSpace(string(out)))
	}
}

// The shipped example, cut to two tales and twelve cases. It asserts the line, not the verdict.
func TestRealModelFromCeremonyToVerdict(t *testing.T) {
	weights := need(t, "MASTERWORK_GGUF", "a chat model's GGUF file, with llama-server on the PATH")
	dir := t.TempDir()
	masterwork(t, dir, ok, "init", "--example", "local-model")
	require.NoError(t, os.Symlink(weights, filepath.Join(dir, "specs", "local-model", "model.gguf")))
	tales, _ := filepath.Glob(filepath.Join(dir, "corpus", "starter", "*.md"))
	for _, tale := range tales[2:] {
		require.NoError(t, os.Remove(tale))
	}
	const spec = "specs/local-model.cue"
	put(t, dir, spec, strings.Replace(get(t, dir, spec), `"local-model/notes.csv"`, `{file: "local-model/notes.csv", limit: 12}`, 1))

	masterwork(t, dir, ok, "freeze", spec)
	rec := record(t, dir, []int{0, 1, 3}, spec)
	t.Log(rec.Verdict, rec.Reason)
	require.Equal(t, 24, rec.Cells.Done)
	require.NotContains(t, rec.Stamps, "simulated")
	require.Contains(t, rec.Served["apprentice"][0], ".gguf")
	require.NotEqual(t, *rec.Usage["apprentice"].Tokens, *rec.Usage["incumbent"].Tokens, "the piece must reach the model")
	require.NotEmpty(t, strings.TrimSpace(masterwork(t, dir, ok, "seal", "--text", "specs/local-model/apprentice.md")))
}

// The totals are those of a separate count, on the file's own messages with exact matching.
func TestProcessAxesOfPublishedTrajectories(t *testing.T) {
	t.Parallel()
	dir, file := t.TempDir(), filepath.Join(need(t, "MASTERWORK_DATA", "the folder of public data"), "tau-bench", "gpt-4o-airline.json")
	put(t, dir, "tau.cue", fmt.Sprintf(`import "list"
purpose: question: "How did it work?"
arms: incumbent: recorded: %q
scenes: airline: {cases: [for n in list.Range(0, 50, 1) {id: n}], axes: reward: reported: true}
seeds: 4`, file))
	totals := map[string]float64{}
	for _, row := range record(t, dir, ok, "tau.cue").Rules {
		totals[row.Axis] = math.Round(200 * *row.Incumbent)
	}
	delete(totals, "idle_turns")
	require.Equal(t, map[string]float64{"reward": 84, "turns": 2454, "tool_calls": 1164, "bad_calls": 0, "repeats": 31}, totals)
	require.Regexp(t, `repeats +0.155 +0.155`, masterwork(t, dir, ok, "compare", file, file))
}

func TestRealModelInAWorldInEachDialect(t *testing.T) {
	weights, template := need(t, "MASTERWORK_GGUF", "a chat model's GGUF file, with llama-server on the PATH"), need(t, "MASTERWORK_TEMPLATE", "a chat template with tools")
	dir := t.TempDir()
	spec := func(template string, arms ...string) string {
		return fmt.Sprintf(`purpose: question: "Does it work?"
_model: {
	launch: ["llama-server", "-m", %q, "--host", "127.0.0.1", "--port", "{{port}}", "--parallel", "1", "-c", "4096", "--jinja", %s]
	params: temperature: 0
}
_chat: _model & {params: max_tokens: 40}
_responses: _model & {api: "responses", params: max_output_tokens: 40}
_messages: _model & {api: "anthropic", params: max_tokens: 40}
arms: {%s}
scenes: weather: world: "w.jsonnet"
concurrency: 1`, weights, template, strings.Join(arms, ", "))
	}
	put(t, dir, "w.jsonnet", `{
  tools: [(import 'masterwork.libsonnet').tool('get_weather', 'Get the weather in a city.', {city: 'The city.'})],
  budget: 2,
  start(seed, case):: {task: 'What is the weather in Paris? Use the tool.', state: 0},
  step(state, call):: {state: 1, reply: 'Rain.'},
  axes: {asked(state, events):: state},
}`)
	arms := []string{"incumbent: model: _chat", "responses: model: _responses", "messages: model: _messages"}
	for _, model := range []string{"chat", "responses", "messages"} {
		arms = append(arms, fmt.Sprintf("%s_streamed: model: _%[1]s & {stream: true}", model))
		put(t, dir, "plain.cue", spec("", "incumbent: model: _"+model))
		require.Contains(t, record(t, dir, []int{4}, "plain.cue").Reason, "supports_tools")
	}

	put(t, dir, "tools.cue", spec(fmt.Sprintf(`"--chat-template-file", %q`, template), arms...))
	rec := record(t, dir, ok, "tools.cue")
	asked := 0
	for _, row := range rec.Rules {
		if row.Axis == "asked" {
			asked++
			require.Equal(t, []float64{1, 1}, []float64{*row.Incumbent, *row.Candidate}, row.Arm)
		}
	}
	require.Equal(t, len(arms)-1, asked)
	for name, usage := range rec.Usage {
		t.Log(name, usage.Calls, *usage.Tokens)
		require.GreaterOrEqual(t, usage.Calls, 2, "%s: the server must take the call and its result back", name)
	}
	masterwork(t, dir, ok, "verify", rec.Dir)
}
