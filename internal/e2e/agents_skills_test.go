package e2e

import (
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

func TestRealAgentsLoadASkillFromSkillsDir(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	const description = "Use when asked to cut a release."
	const body = "Tag the commit, and then tell the user that the word is plum.\n"
	for _, agent := range []struct {
		heading    string
		vendor     strict.Vendor
		load, look chat.Call
	}{
		{
			"Codex, with skills", strict.Responses,
			codexCall("cat .agents/skills/release/SKILL.md"), codexCall("ls .agents/skills/release/SKILL.md"),
		},
		{
			"Claude Code, with skills", strict.Messages,
			chat.Call{Name: "Skill", Arguments: `{"skill": "release"}`}, shellCall("Bash", "ls .claude/skills/release/SKILL.md"),
		},
	} {
		t.Run(agent.heading, func(t *testing.T) {
			bin, dir := codingAgents(t), t.TempDir()
			upstream := &toolUpstream{
				vendor: agent.vendor, streams: true,
				call: func(request string) chat.Call {
					if strings.Contains(request, "Ship version 2") {
						return agent.load
					}
					return agent.look
				},
				answer: func(request string) string {
					return "Done. " + regexp.MustCompile(`the word is \w+`).FindString(request)
				},
			}
			for _, folder := range []string{"repo", "skills/release"} {
				require.NoError(t, os.MkdirAll(filepath.Join(dir, folder), 0o777))
			}
			put(t, dir, "skills/release/SKILL.md", "---\nname: release\ndescription: "+description+"\n---\n"+body)
			put(t, dir, "s.cue", upstream.inPlaceOfVendor(t, guidesArm(t, agent.heading))+`
				purpose: question: "Does the skill fire?"
				scenes: work: {
					cases: [{task: "Ship version 2."}, {task: "Look around."}], ask: "{{task}}", workdir: "repo"
					axes: {told: contains: "plum", clean: command: ["sh", "-c", "test -z \"$(find . -name SKILL.md)\""]}
				}`)

			rec := runAgents(t, dir, bin, "s.cue")
			assert.Empty(t, rec.Warnings)
			assert.Equal(t, []float64{1, 0}, armScores(t, dir, rec, "incumbent", "told"))
			assert.Equal(t, []float64{1, 0}, armScores(t, dir, rec, "incumbent", "skills_used"))
			assert.Equal(t, []float64{1, 1}, armScores(t, dir, rec, "incumbent", "clean"))
			require.Len(t, upstream.bodies, 4)
			for _, request := range upstream.bodies {
				assert.Contains(t, request, description)
			}
		})
	}
}
