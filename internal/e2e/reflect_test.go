package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/strict"
)

// Each episode of this world ends with a call, so the harness hears of it from no request.
const lockWorld = `{
  tools: [{name: 'dial', description: 'Dial a number.', parameters: {type: 'object', properties: {n: {type: 'integer'}}}}],
  budget: 4,
  start(seed, case):: {task: 'Open the safe.', state: {tries: 0, open: false}},
  step(state, call):: {state: {tries: state.tries + 1, open: call.arguments.n == 7}} +
    if state.tries == 0 then {reply: 'Wrong: it takes 7.', task: 'Open the safe.'} else {reply: 'Time is up.', done: true},
  axes: {opened(state, events):: state.open},
}`

func TestAnEpisodeHelpsInAWorldsNextAndInNoOtherCell(t *testing.T) {
	t.Parallel()
	upstream := &strict.Server{Vendor: strict.Chat, Answer: func(r strict.Request) strict.Answer {
		call := chat.Call{ID: "call_1", Name: "dial", Arguments: `{"n":1}`}
		if strings.Contains(r.Body, "it takes 7") {
			call.Arguments = `{"n":7}`
		}
		return strict.Answer{Calls: []chat.Call{call}, Usage: strict.Usage{Input: 7, Output: 3}}
	}}
	dir := t.TempDir()
	put(t, dir, "w.jsonnet", lockWorld)
	put(t, dir, "s.cue", fmt.Sprintf(`purpose: question: "?"
		_arm: {model: %s, user: "Please: {{input}}"}
		arms: incumbent: _arm & {harness: memory: true}
		arms: reflects: _arm & {harness: memory: reflect: true}
		scenes: safe: world: "w.jsonnet"
		seeds: [1, 2]`, modelOn(t, upstream, "")))
	rec := record(t, dir, ok, "s.cue")
	assert.Equal(t, []float64{0, 0}, armScores(t, dir, rec, "incumbent", "opened"))
	assert.Equal(t, []float64{1, 1}, armScores(t, dir, rec, "reflects", "opened"))
	for _, axis := range []string{"tokens", "turns", "tool_calls"} {
		assert.Equal(t, armScores(t, dir, rec, "incumbent", axis), armScores(t, dir, rec, "reflects", axis), axis)
	}

	var recalled []string
	for _, r := range upstream.Requests() {
		if strings.Contains(r.Body, "Recalled") {
			recalled = append(recalled, r.Lines...)
		}
	}
	require.Len(t, recalled, 2, "only the second episode of each cell has anything to recall")
	assert.Equal(t, `user: Please: Open the safe.

[Recalled from your memory. These are notes on earlier work, and may not fit this task.]
e1 (episode): The task was: Open the safe.
  tried: dial {"n":1} gave: Wrong: it takes 7.
  decided: dial {"n":1}
  learned: The last result was: Wrong: it takes 7.`, recalled[0])

	var events strings.Builder
	require.NoError(t, printArrow(&events, filepath.Join(dir, rec.Dir, "events.arrow")))
	for _, logged := range []string{"recalled nothing", "saved e1", "[Recalled", "saved e2"} {
		assert.Equal(t, 2, strings.Count(events.String(), logged), logged)
	}
	masterwork(t, dir, ok, "verify", rec.Dir)
}

func TestAServedConversationIsOneEpisodeForTheNext(t *testing.T) {
	t.Parallel()
	upstream, dir := reciting(t, "memory: reflect: true", "It is 80.", "Then it is 8080.", "8080.")
	address, kill := serving(t, dir, "s.cue", "incumbent")
	post(t, address, asking("Which port?"))
	post(t, address, `{"messages": [{"role": "user", "content": "Which port?"}, {"role": "assistant", "content": "It is 80."},
		{"role": "user", "content": "No, that port was closed."}]}`)
	kill()
	address, _ = serving(t, dir, "s.cue", "incumbent")
	post(t, address, asking("Which port?"))

	bodies := upstream.drain()
	assert.NotContains(t, bodies[1], "Recalled")
	var last request
	require.NoError(t, json.Unmarshal([]byte(bodies[2]), &last))
	assert.Equal(t, `Task: Which port?

[Recalled from your memory. These are notes on earlier work, and may not fit this task.]
e1 (episode): The task was: Which port?
  decided: Then it is 8080.
  learned: The user last said: No, that port was closed.`, last.Messages[len(last.Messages)-1].Content)
}

func TestAnAgentThroughTheProxyRecallsItsEarlierConversation(t *testing.T) {
	t.Parallel()
	upstream := &strict.Server{Vendor: strict.Chat, Answer: strict.InOrder(strict.Answer{Text: "It is 80."}, strict.Answer{Text: "Still 80."})}
	dir := t.TempDir()
	put(t, dir, "s.cue", fmt.Sprintf(`purpose: question: "?"
		arms: incumbent: {command: ["caller", "m", "m", "{{input}}"], through: %s, harness: memory: reflect: true}
		scenes: port: ask: "Which port?"`, modelOn(t, upstream, "")))
	record(t, dir, ok, "s.cue")
	requests := upstream.Requests()
	require.Len(t, requests, 2)
	assert.Equal(t, []string{"user: Which port?"}, requests[0].Lines)
	assert.Contains(t, requests[1].Lines[0], "decided: It is 80.\n  learned: Nothing checked the reply.")
}

// portCheck is green once the conversation holds the right port.
const portCheck = "grep -q 8080 || { echo the port is not 8080; exit 1; }\n"

func TestAnEpisodeIsSavedOnceWithWhatTheCheckSaid(t *testing.T) {
	t.Parallel()
	const red = "When last red, it said: the port is not 8080"
	for _, c := range []struct {
		tries   int
		lines   []string
		learned string
	}{
		{2, []string{"80.", `read {"line": 1}`, "8080."}, "The check ended green. It was red 1 time. " + red},
		{1, []string{"80.", "81."}, "The check ended red. It was red 2 times. " + red},
		{0, []string{"80."}, "Nothing checked the reply."},
	} {
		upstream, dir := reciting(t, fmt.Sprintf(`memory: reflect: true, done_check: {check: ["sh", "check.sh"], tries: %d}`, c.tries), c.lines...)
		put(t, dir, "check.sh", portCheck)
		address, _ := serving(t, dir, "s.cue", "incumbent", "--state", "state")
		_, answer := post(t, address, asking("Which port?"))
		var first struct {
			Choices []struct{ Message json.RawMessage }
		}
		require.NoError(t, json.Unmarshal([]byte(answer), &first))
		if id := regexp.MustCompile(`"id":"([^"]+)"`).FindSubmatch(first.Choices[0].Message); id != nil {
			post(t, address, fmt.Sprintf(`{"messages": [{"role": "user", "content": "Which port?"}, %s,
				{"role": "tool", "tool_call_id": %q, "content": "port=8080"}]}`, first.Choices[0].Message, id[1]))
		}
		saved := get(t, dir, "state", "memory.jsonl")
		assert.Equal(t, 1, strings.Count(saved, `"episode"`), saved)
		assert.Contains(t, saved, `"learned":"`+c.learned)

		upstream.drain()
		post(t, address, asking("Which port is it now?"))
		assert.Contains(t, upstream.drain()[0], c.learned)
	}
}

func TestAWorldsNextEpisodeRecallsWhatTheCheckSaid(t *testing.T) {
	t.Parallel()
	upstream, dir := reciting(t, `memory: reflect: true, done_check: {check: ["sh", "check.sh"], tries: 2}`, "80.", "8080.", "8080.")
	put(t, dir, "check.sh", portCheck)
	put(t, dir, "w.jsonnet", `{
  tools: [{name: 'read', description: 'Read a line.', parameters: {type: 'object'}}],
  budget: 4,
  start(seed, case):: {task: 'Find the port.', state: 0},
  step(state, call):: {state: state, reply: ''},
  say(state, text):: {state: state + 1, reply: ''} + if state == 0 then {task: 'Find the other port.'} else {done: true},
  axes: {both(state, events):: state == 2},
}`)
	record(t, dir, ok, "s.cue")
	bodies := upstream.drain()
	require.Len(t, bodies, 3)
	assert.Contains(t, bodies[2], "The check ended green. It was red 1 time. When last red, it said: the port is not 8080")
	assert.Equal(t, 1, strings.Count(bodies[2], "(episode)"))
}
