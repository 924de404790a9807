package e2e

import (
	"fmt"
	"io/fs"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/strict"
)

// readingWorld has long results, so that compress rewrites them.
const readingWorld = `{
  tools: [{name: 'read', description: 'Read a line.', parameters: {type: 'object', properties: {line: {type: 'integer'}}}}],
  budget: 12,
  start(seed, case):: {task: 'Find the port.', state: 0},
  step(state, call):: {state: state + 1, reply: std.repeat('This line says very little that anyone would need, and it says so at length. ', 8)},
  axes: {read(state, events):: state == 5},
}`

// reader pins a fact, reads five lines and stops. It thinks before each.
func reader(r strict.Request) strict.Answer {
	results := 0
	for _, line := range r.Lines {
		if strings.HasPrefix(line, "result ") {
			results++
		}
	}
	answer := strict.Answer{Thought: fmt.Sprint("thought ", r.Number), Usage: strict.Usage{Input: 10, Output: 5}}
	call := chat.Call{ID: fmt.Sprintf("c%08d", r.Number), Name: "read", Arguments: fmt.Sprintf(`{"line": %d}`, results)}
	if len(r.Tools) > 1 {
		if results == 0 {
			call.Name, call.Arguments = "remember", `{"text": "The port is 80.", "pinned": true}`
		}
		results--
	}
	if results == 5 {
		answer.Text = fmt.Sprint("Done, ", r.Number)
	} else {
		answer.Calls = []chat.Call{call}
	}
	return answer
}

func TestPartsThatChangeAConversationArePlayedOnEveryVendor(t *testing.T) {
	t.Parallel()
	for _, vendor := range strict.Vendors {
		for _, part := range []string{"", "briefing: true", "compress: budget: 200", "memory: true"} {
			t.Run(fmt.Sprintf("%s/%s", vendor, part), func(t *testing.T) {
				t.Parallel()
				s, dir := &strict.Server{Vendor: vendor, Answer: reader, Bind: true, Novel: true}, t.TempDir()
				put(t, dir, "w.jsonnet", readingWorld)
				put(t, dir, "s.cue", fmt.Sprintf(`purpose: question: "?"
arms: incumbent: {model: %s, harness: {%s}}
scenes: port: world: "w.jsonnet"
seeds: 2
concurrency: 1`, modelOn(t, s, ""), part))
				rec := record(t, dir, ok, "s.cue")
				require.Equal(t, 2, rec.Cells.Done)
				for _, row := range rec.Rules {
					if row.Axis == "read" {
						assert.Equal(t, 1.0, *row.Incumbent)
					}
				}
				// A server that needs another spelling says so once in a run.
				refusals := 0
				if vendor == strict.Messages && part != "" || vendor == strict.Mistral && part == "briefing: true" {
					refusals = 1
				}
				assert.Len(t, s.Refusals(), refusals)
				assert.Equal(t, refusals, strings.Count(strings.Join(rec.Warnings, "\n"), "incumbent: its server "))
			})
		}
	}
}

func TestACeremonyAJudgeAndAnArmSpeakResponses(t *testing.T) {
	t.Parallel()
	writer := &strict.Server{Vendor: strict.Responses, Answer: func(r strict.Request) strict.Answer {
		return strict.Answer{Thought: "hm", Text: fmt.Sprint("I am Wren, ", r.Number), Usage: strict.Usage{Input: 10, Output: 5}}
	}}
	judge := &strict.Server{Vendor: strict.Responses, Answer: strict.InOrder(strict.Answer{Thought: "hm", Text: `{"reason": "so", "label": "yes"}`})}
	dir := t.TempDir()
	masterwork(t, dir, ok, "init", "--example", "local-model")
	put(t, dir, "s.cue", fmt.Sprintf(`purpose: question: "?"
arms: incumbent: {model: %s, piece: {file: "wren.md", corpus: "corpus/starter"}}
judge: %s
allow_self_judged: true
scenes: s: {ask: "Who?", axes: kind: rubric: {question: "Kind?", fields: ["text"], labels: {yes: 1, no: 0}}}`,
		modelOn(t, writer, "stream: true"), modelOn(t, judge, "")))
	rec := record(t, dir, ok, "s.cue")
	assert.Equal(t, []any{"kind", 1.0}, []any{rec.Rules[0].Axis, *rec.Rules[0].Incumbent})
	assert.Empty(t, append(writer.Refusals(), judge.Refusals()...))
	assert.Contains(t, judge.Requests()[0].Body, `"text":{"format":{"type":"json_schema"`)
}

func TestASecretHeaderReachesNoFileAndNoOutput(t *testing.T) {
	t.Parallel()
	const secret = "gw-4f9a1c77e02b"
	for _, vendor := range eachDialect {
		// The server repeats the secret in every place that it can.
		s := &strict.Server{Vendor: vendor, Answer: func(r strict.Request) strict.Answer {
			given := r.Header.Get("X-Gateway")
			_, token, _ := strings.Cut(given, " ")
			call := chat.Call{ID: fmt.Sprintf("c%08d", r.Number), Name: "read", Arguments: fmt.Sprintf(`{"line": %q}`, token)}
			return []strict.Answer{
				{Thought: token, Text: fmt.Sprint(given, r.Number), Calls: []chat.Call{call}},
				{Text: token, Error: &strict.Error{Message: "died with " + token}},
				{Text: fmt.Sprint(token, r.Number)},
				{Error: &strict.Error{Status: 403, Message: "not allowed: " + given}},
			}[r.Number%4]
		}}
		dir := t.TempDir()
		put(t, dir, "w.jsonnet", readingWorld)
		put(t, dir, "s.cue", fmt.Sprintf(`purpose: question: "?"
arms: incumbent: model: %s
scenes: port: world: "w.jsonnet"
seeds: 2
concurrency: 1`, modelOn(t, s, `stream: true, headers_env: "X-Gateway": "GATEWAY"`)))
		unset, _ := command(dir, "run", "s.cue").CombinedOutput()
		assert.Contains(t, string(unset), "the variable GATEWAY is not set")

		var said strings.Builder
		for _, args := range [][]string{{"run", "s.cue"}, {"run", "s.cue", "--json"}, {"run", "s.cue", "--dry-run"}} {
			cmd := command(dir, args...)
			cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "GATEWAY=Bearer "+secret), &said, &said
			_ = cmd.Run() // it is held, as a cell is lost
		}
		require.Equal(t, "Bearer "+secret, s.Requests()[0].Header.Get("X-Gateway"))
		assert.Contains(t, said.String(), "not allowed: [key]")
		assert.NotContains(t, said.String(), secret)

		var stored strings.Builder
		require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || entry.IsDir():
				return err
			case strings.HasSuffix(path, ".arrow"):
				return printArrow(&stored, path)
			}
			stored.WriteString(get(t, path))
			return nil
		}))
		assert.Contains(t, stored.String(), "[key]")
		assert.NotContains(t, stored.String(), secret)
	}
}

// Each block is played against the mock of its dialect, with the host of its address replaced.
func TestTheManualsBlockForEachServerPlaysAWorld(t *testing.T) {
	t.Parallel()
	blocks := regexp.MustCompile("(?s)\n\\*\\*([\\w.]+)\\.\\*\\*.*?```cue\n(.*?)```").FindAllStringSubmatch(get(t, module, "docs", "arms.md"), -1)
	vendors := map[string]strict.Vendor{
		"OpenAI": strict.Responses, "Anthropic": strict.Messages, "Gemini": strict.Gemini, "Azure": strict.Responses,
		"OpenRouter": strict.Chat, "vLLM": strict.Chat, "Ollama": strict.Chat, "llama.cpp": strict.Chat,
	}
	require.Len(t, blocks, len(vendors))
	for _, block := range blocks {
		name, model := block[1], block[2]
		s := &strict.Server{Vendor: vendors[name], Answer: reader, Bind: true}
		listener := httptest.NewServer(s)
		defer listener.Close()
		switch name {
		case "Anthropic":
			model += fmt.Sprintf("model: endpoint: %q", listener.URL)
		case "Azure":
			s.KeyHeader = "api-key"
		case "OpenRouter":
			model = strings.Replace(model, "params: provider:", "_provider:", 1) // the mock has only OpenAI's fields
		}
		model = regexp.MustCompile(`https?://[^/"]+`).ReplaceAllString(model, listener.URL)
		dir := t.TempDir()
		put(t, dir, "w.jsonnet", readingWorld)
		put(t, dir, "s.cue", "purpose: question: \"?\"\nscenes: port: world: \"w.jsonnet\"\narms: incumbent: {\n"+model+"\n}")
		cmd := command(dir, "run", "s.cue")
		if variable := regexp.MustCompile(`key_env: +"(\w+)"`).FindStringSubmatch(model); variable != nil {
			s.Key = "the-key-0123"
			cmd.Env = append(os.Environ(), variable[1]+"="+s.Key)
		}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s: %s", name, out)
		assert.Len(t, s.Requests(), 6, name)
		assert.Empty(t, s.Refusals(), name)
	}
}
