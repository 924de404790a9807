package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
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
	"github.com/masterwork/masterwork/results"
)

func init() { talkers["scholar"] = scholar }

var listedSkill = regexp.MustCompile(`(?m)^- ([\w-]+): (.*)$`)

// scholar loads each skill whose description says "always", and for a sum each that says "sums".
// It then answers as if what it loaded were its system text.
func scholar(w http.ResponseWriter, req request, _ string) {
	var question, loaded string
	for _, m := range req.Messages {
		switch m.Role {
		case "user":
			question = m.Content
		case "tool":
			loaded += m.Content
		}
	}
	var calls []any
	for _, listed := range listedSkill.FindAllStringSubmatch(req.system(), -1) {
		fits := strings.Contains(listed[2], "always") || strings.Contains(listed[2], "sums") && sumPattern.MatchString(question)
		if fits && loaded == "" {
			function := map[string]string{"name": "load_skill", "arguments": fmt.Sprintf(`{"name": %q}`, listed[1])}
			calls = append(calls, map[string]any{"id": listed[1], "type": "function", "function": function})
		}
	}
	if calls == nil {
		answer, _ := solve(loaded, question)
		reply(w, req.Model, "Well. "+answer, "stop", 10)
		return
	}
	_ = json.NewEncoder(w).Encode(map[string]any{
		"model":   req.Model,
		"choices": []any{map[string]any{"message": map[string]any{"tool_calls": calls}, "finish_reason": "tool_calls"}},
		"usage":   map[string]int{"prompt_tokens": 10, "completion_tokens": 4},
	})
}

const portsBody = "It is really very important that you do, in all cases, look quite carefully at the second line. " +
	"That is basically where the port is, and you will of course find that it is just as simple as that."

// withPortsSkill gives the incumbent of s.cue a skill, and adds more lines to that spec.
func withPortsSkill(t *testing.T, dir, more string) {
	require.NoError(t, os.Mkdir(filepath.Join(dir, "ports"), 0o777))
	put(t, dir, "ports/SKILL.md", "---\nname: ports\ndescription: For ports.\n---\n"+portsBody+"\n")
	put(t, dir, "ports/known.md", "Mail is on 25.\n")
	put(t, dir, "s.cue", get(t, dir, "s.cue")+"\narms: incumbent: skills: [\"ports\"]\n"+more)
}

func meansOfIncumbent(rec results.Record, axes ...string) (means []float64) {
	for _, axis := range axes {
		for _, row := range rec.Rules {
			if row.Axis == axis && row.Incumbent != nil {
				means = append(means, *row.Incumbent)
			}
		}
	}
	return means
}

func TestSkillsLoadInAWorldBesideEveryPart(t *testing.T) {
	t.Parallel()
	upstream, dir := reciting(t,
		`loop_breaker: true, idle_nudge: 1, call_check: true, briefing: true, memory: snapshot: "notes.jsonl", compress: budget: 200`,
		`LoadSkill {'name': 'ports'}`, `read {"line": 1} | load_skill {"name": "ports", "file": "known.md"} | recall {"query": "port"}`,
		`load_skill {"name": "ports", "file": "../s.cue"}`, `read {"line": 2}`, `read {"line": 3}`, `read {"line": 4}`, `read {"line": 5}`, "Done.")
	withPortsSkill(t, dir, `_file: {tool: "load_skill", arguments: file: "known.md"}
		_first: {tool: "read", arguments: line: 1}
		scenes: port: axes: {
			body_first: {called: ["load_skill", _first], in_order: true}
			file_first: {called: [_file, _first], in_order: true}
			file_next: {called: [_first, _file, {tool: "read", arguments: line: 2}], in_order: true}
			twice: called: {tool: "load_skill", times: 2}
		}`)
	rec := record(t, dir, ok, "s.cue")
	assert.Equal(t, []float64{1, 0, 1, 1, 1}, meansOfIncumbent(rec, "body_first", "file_first", "file_next", "twice", "read"))
	assert.Equal(t, []float64{2, 8, 9, 1, 80}, meansOfIncumbent(rec, "skills_used", "turns", "tool_calls", "bad_calls", "tokens"))
	assert.Equal(t, 8, rec.Usage["incumbent"].Calls)

	sent := upstream.drain()
	last := sent[len(sent)-1]
	assert.Contains(t, last, "[pruned", "compress was at work")
	assert.Contains(t, last, portsBody)
	assert.Regexp(t, `Work with care.\\n\\nYou have these skills.*- ports: For ports.\\n\\nPinned`, last)
	masterwork(t, dir, ok, "verify", rec.Dir)
	masterwork(t, dir, ok, "rescore", rec.Dir)
}

func TestALoadedSkillLastsThroughAConversationInARunAndUnderServe(t *testing.T) {
	t.Parallel()
	upstream, dir := reciting(t, "", `load_skill {"name": "ports"}`, "It is on the second line.", "You are welcome.")
	put(t, dir, "s.cue", strings.Replace(get(t, dir, "s.cue"), `world: "w.jsonnet"`,
		`{cases: [{turns: ["Which port?", "Thanks."]}], conversation: script: "turns", axes: polite: contains: "welcome"}`, 1))
	withPortsSkill(t, dir, "")
	rec := record(t, dir, ok, "s.cue")
	assert.Equal(t, []float64{1, 1}, meansOfIncumbent(rec, "polite", "skills_used"))
	inRun := upstream.drain()
	require.Len(t, inRun, 3)
	assert.Contains(t, inRun[2], portsBody)

	var first request
	require.NoError(t, json.Unmarshal([]byte(inRun[0]), &first))
	address, _ := serving(t, dir, "s.cue", "incumbent")
	turns := `{"role": "user", "content": "Which port?"}`
	for range 2 {
		status, answer := post(t, address, fmt.Sprintf(`{"seed": %d, "messages": [%s]}`, first.Seed, turns))
		require.Equal(t, http.StatusOK, status, answer)
		assert.NotContains(t, answer, "load_skill")
		turns += `, {"role": "assistant", "content": "It is on the second line."}, {"role": "user", "content": "Thanks."}`
	}
	assert.Equal(t, inRun, upstream.drain())

	status, answer := post(t, address, `{"messages": [`+turns+`], "tools": [{"type": "function", "function": {"name": "load_skill"}}]}`)
	assert.Equal(t, http.StatusBadRequest, status)
	assert.Contains(t, answer, "rename yours")
}

func TestAModelThatLoadsForEverIsStoppedInEveryDialect(t *testing.T) {
	t.Parallel()
	for api, vendor := range map[string]strict.Vendor{"openai": strict.Chat, "responses": strict.Responses, "anthropic": strict.Messages} {
		load := strict.Answer{Calls: []chat.Call{{Name: "load_skill", Arguments: `{"name": "ports"}`}}, Usage: strict.Usage{Input: 8, Output: 2}}
		upstream := &strict.Server{Vendor: vendor, Answer: strict.InOrder(load)}
		listener, dir := httptest.NewServer(upstream), t.TempDir()
		t.Cleanup(listener.Close)
		put(t, dir, "s.cue", fmt.Sprintf(`purpose: question: "?"
			arms: incumbent: model: {endpoint: %q, name: "m", api: %q}
			scenes: s: {ask: "Which port?", axes: {right: contains: "25", repeats: range: [0, 20]}}`, listener.URL+"/v1", api))
		withPortsSkill(t, dir, "")
		rec := record(t, dir, ok, "s.cue")
		assert.Equal(t, []float64{0, 8, 7, 90}, meansOfIncumbent(rec, "right", "skills_used", "repeats", "tokens"), api)
		assert.Len(t, upstream.Requests(), 9, api)
	}
}
