package e2e

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/strict"
)

// sdkClients are the names in testdata/sdk_clients.py.
var sdkClients = []string{
	"openai-chat", "openai-responses", "anthropic", "agents-chat", "agents-responses",
	"pydantic-chat", "pydantic-responses", "pydantic-responses-default", "pydantic-anthropic",
}

type sdkJob struct {
	Client  string `json:"client"`
	Stream  bool   `json:"stream"`
	Address string `json:"address"`
	Key     string `json:"key"`
}

// An sdkOutcome is what a client saw. Its tokens are summed over the turns.
type sdkOutcome struct {
	Ran, Answers          []string
	Streamed              string
	Input, Cached, Output int
	Error                 string
}

// startSDKs starts one Python, and gives a function that has it do a job.
func startSDKs(t *testing.T) func(*testing.T, sdkJob) sdkOutcome {
	tools := need(t, "MASTERWORK_TOOLS", "a Python environment's bin folder with the packages in .ci/tools.txt")
	cmd := exec.Command(filepath.Join(tools, "python"), filepath.Join(module, "testdata", "sdk_clients.py"))
	cmd.Env = append(os.Environ(), "OPENAI_AGENTS_DISABLE_TRACING=1", "PYDANTIC_AI_NO_BANNER=1")
	cmd.Stderr = t.Output()
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		stdin.Close()
		assert.NoError(t, cmd.Wait())
	})
	outcomes := json.NewDecoder(stdout)
	return func(t *testing.T, job sdkJob) (outcome sdkOutcome) {
		require.NoError(t, json.NewEncoder(stdin).Encode(job))
		require.NoError(t, outcomes.Decode(&outcome))
		return outcome
	}
}

// stocktaking has a turn of each form that carries a signature: text with calls, a call alone, and text alone.
// The last turn answers a second question, so that the one before it must come back too.
func stocktaking() []strict.Answer {
	count := func(id, arguments string) chat.Call { return chat.Call{ID: id, Name: "count", Arguments: arguments} }
	turns := []strict.Answer{
		{Thought: "Two shelves first.", Text: "I will look.", Calls: []chat.Call{
			count("call_a", `{"item":"crème \"brûlée\"","shelf":1}`), count("call_b", `{"item":"tea","shelf":2}`),
		}},
		{Thought: "One is left.", Calls: []chat.Call{count("call_c", `{"item":"rice","shelf":3}`)}},
		{Thought: "10 + 20 + 30 < 100.", Text: "There are 60 things.\n\nAll are fresh 🍵."},
		{Thought: "Nothing was missed.", Text: "That is all."},
	}
	for i := range turns {
		turns[i].Usage = strict.Usage{Input: 100, Cached: 40, Written: 25, Output: 10, Reasoning: 4}
	}
	return turns
}

// stocktakingHeard is the last request, without its system text and thoughts.
var stocktakingHeard = []string{
	"user: What is in stock?",
	"assistant: I will look.",
	`call call_a count {"item":"crème \"brûlée\"","shelf":1}`, `call call_b count {"item":"tea","shelf":2}`,
	`result call_a 10 of crème "brûlée"`, "result call_b 20 of tea",
	`call call_c count {"item":"rice","shelf":3}`, "result call_c 30 of rice",
	"assistant: There are 60 things.\n\nAll are fresh 🍵.",
	"user: Is that all?",
}

func TestTheVendorsClientsWorkThroughServe(t *testing.T) {
	t.Parallel()
	do := startSDKs(t)
	for _, vendor := range strict.Vendors {
		for _, client := range sdkClients {
			for _, stream := range []bool{false, true} {
				t.Run(fmt.Sprintf("%s/%s/stream=%t", vendor, client, stream), func(t *testing.T) {
					upstream := &strict.Server{Vendor: vendor, Bind: true, Novel: true, Answer: strict.InOrder(stocktaking()...)}
					job := sdkJob{client, stream, servingBefore(t, upstream), "the-token"}
					checkStocktaking(t, job, do(t, job), upstream)
				})
			}
		}
	}
}

// servingBefore serves an arm whose model is the upstream, and gives the address without /v1.
// Each job has a server of its own, so that none can pass on what another left in it.
func servingBefore(t *testing.T, upstream *strict.Server) string {
	listener := httptest.NewServer(upstream)
	t.Cleanup(listener.Close)
	params := "{}"
	if upstream.Vendor == strict.Gemini || upstream.Vendor == strict.Mistral {
		params = "seed: null"
	}
	dir := t.TempDir()
	put(t, dir, "system.md", "Work with care.")
	put(t, dir, "s.cue", fmt.Sprintf(`purpose: question: "?"
arms: incumbent: {
	model: {api: %q, endpoint: %q, name: "m", params: %s}
	system: "system.md"
}
scenes: stock: {cases: "cases.jsonl", ask: "{{input}}", axes: correct: contains: "{{target}}"}`,
		upstream.Vendor.API(), listener.URL+"/v1", params))
	address, _ := serving(t, dir, "s.cue", "incumbent", "--token-env", "TOKEN")
	return strings.TrimSuffix(address, "/v1")
}

func checkStocktaking(t *testing.T, job sdkJob, got sdkOutcome, upstream *strict.Server) {
	requests := upstream.Requests()
	require.NotEmpty(t, requests, got.Error)
	var refusals []string
	if upstream.Vendor == strict.Mistral && job.Stream {
		// Nothing but this refusal tells serve to leave the field out, and once must be enough.
		refusals = []string{"stream_options: Extra inputs are not permitted"}
	}
	if upstream.Vendor == strict.Mistral && job.Client == "pydantic-chat" {
		refusals = slices.Insert(refusals, 0, "max_completion_tokens: Extra inputs are not permitted")
	}
	require.Equal(t, refusals, upstream.Refusals(), "the last request: %q", requests[len(requests)-1].Lines)
	require.Empty(t, got.Error)

	turns := stocktaking()
	want := sdkOutcome{
		Ran:     []string{`crème "brûlée" 1`, "tea 2", "rice 3"},
		Answers: []string{turns[2].Text, turns[3].Text},
		Input:   400, Cached: 160, Output: 40,
	}
	if job.Stream {
		want.Streamed = turns[0].Text + turns[2].Text + turns[3].Text
	}
	assert.Equal(t, want, got)

	requests = requests[len(refusals):]
	require.Len(t, requests, len(turns))
	for _, request := range requests {
		assert.Equal(t, job.Stream, request.Stream)
		assert.Equal(t, []string{"count"}, request.Tools)
		assert.NotContains(t, request.Body, "skip_thought_signature_validator", "a signature was lost")
		assert.NotContains(t, request.Body, "drop_block", "the conversation changed under its thinking")
	}
	lines := requests[len(turns)-1].Lines
	first := slices.Index(lines, stocktakingHeard[0])
	require.Positive(t, first, lines)
	assert.Regexp(t, `(?s)^system: Work with care\..*Use the tool\.`, strings.Join(lines[:first], "\n"))
	isThought := func(line string) bool { return strings.HasPrefix(line, "thought ") }
	assert.Equal(t, stocktakingHeard, slices.DeleteFunc(slices.Clone(lines[first:]), isThought))
}
