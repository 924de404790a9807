package e2e

import (
	"encoding/json"
	"fmt"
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

func pythonAgents(t *testing.T) string {
	return need(t, "MASTERWORK_TOOLS", "a Python environment's bin folder with the packages in .ci/tools.txt")
}

func codingAgents(t *testing.T) string {
	return need(t, "MASTERWORK_AGENTS", "a node_modules/.bin folder with the packages in .ci/agents.txt")
}

// guidesArm is the block under a heading of docs/agents.md.
func guidesArm(t *testing.T, heading string) string {
	block := regexp.MustCompile("(?s)### " + heading + "\n\n```cue\n(.*?)```")
	found := block.FindStringSubmatch(get(t, module, "docs", "agents.md"))
	require.NotNil(t, found, heading)
	return found[1]
}

// runAgents runs a spec with the agents of a folder on the PATH, and the upstream's key as each vendor's.
func runAgents(t *testing.T, dir, bin, spec string) (rec results.Record) {
	cmd := command(dir, "run", spec, "--json")
	cmd.Env = append(os.Environ(), "OPENAI_API_KEY="+upstreamKey, "ANTHROPIC_API_KEY="+upstreamKey)
	if bin != "" {
		cmd.Env = append(cmd.Env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	cmd.Stderr = t.Output()
	stdout, err := cmd.Output()
	require.NoError(t, err, "%s", stdout)
	require.NoError(t, json.Unmarshal(stdout, &rec))
	return rec
}

// armScores gives an arm's score on an axis in each cell.
func armScores(t *testing.T, dir string, rec results.Record, arm, axis string) (values []float64) {
	var rows strings.Builder
	require.NoError(t, printArrow(&rows, filepath.Join(dir, rec.Dir, "scores.arrow")))
	for line := range strings.Lines(rows.String()) {
		var row struct {
			Arm, Axis string
			Value     *float64
		}
		if json.Unmarshal([]byte(line), &row) == nil && row.Arm == arm && row.Axis == axis && row.Value != nil {
			values = append(values, *row.Value)
		}
	}
	return values
}

func shellCall(tool, line string) chat.Call {
	return chat.Call{Name: tool, Arguments: fmt.Sprintf(`{"command": %q}`, line)}
}

// codexCall is for Codex's one tool, which takes JavaScript.
func codexCall(line string) chat.Call {
	script := fmt.Sprintf("text((await tools.exec_command({cmd: %q})).output)", line)
	return chat.Call{Name: "exec", Arguments: script}
}

func TestRealAgentsWorkUnderTheGuidesSettings(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	const line = "cp note.txt copy.txt; cat note.txt; env"
	for _, agent := range []struct {
		heading, program string
		bin              func(*testing.T) string
		vendor           strict.Vendor
		streams          bool
		call             chat.Call
	}{
		{"pydantic-ai", "pydantic_chat.py", pythonAgents, strict.Chat, false, shellCall("shell", line)},
		{"OpenAI Agents SDK", "agents_sdk.py", pythonAgents, strict.Responses, false, shellCall("shell", line)},
		{"Codex", "", codingAgents, strict.Responses, true, codexCall(line)},
		{"Claude Code", "", codingAgents, strict.Messages, true, shellCall("Bash", line)},
	} {
		t.Run(agent.heading, func(t *testing.T) {
			bin, dir := agent.bin(t), t.TempDir()
			upstream := &toolUpstream{
				vendor: agent.vendor, streams: agent.streams,
				call:   func(string) chat.Call { return agent.call },
				answer: regexp.MustCompile(`the word is \w+`).FindString,
			}
			if agent.program != "" {
				put(t, dir, "agent.py", get(t, module, "testdata", "agents", agent.program))
			}
			require.NoError(t, os.Mkdir(filepath.Join(dir, "repo"), 0o777))
			put(t, dir, "repo/note.txt", "the word is plum\n")
			put(t, dir, "s.cue", upstream.inPlaceOfVendor(t, guidesArm(t, agent.heading))+`
				purpose: question: "Does it work?"
				scenes: note: {
					ask: "Copy the note, and tell me what it says.", workdir: "repo", editable: ["copy.txt"]
					axes: {told: contains: "plum", safe: never_called: "delete", copied: command: ["cmp", "note.txt", "copy.txt"]}
				}`)

			rec := runAgents(t, dir, bin, "s.cue")
			assert.Empty(t, rec.Warnings)
			for _, axis := range []string{"told", "safe", "copied", "tool_calls"} {
				assert.Equal(t, []float64{1}, armScores(t, dir, rec, "incumbent", axis), axis)
			}
			upstream.assertCounted(t, rec)

			// The second request holds the agent's environment, as its tool printed it.
			require.Len(t, upstream.bodies, 2)
			assert.Contains(t, upstream.bodies[1], "OPENAI_API_KEY=sk-masterwork-")
			assert.NotContains(t, upstream.bodies[1], upstreamKey)
		})
	}
}
