package e2e

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/strict"
)

func TestOwnAgentRunsWithNoKeyAndThenOnAServer(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	const spec, cases = "specs/own-agent.cue", 12
	dir := t.TempDir()
	masterwork(t, dir, ok, "init", "--example", "own-agent")
	rehearsal := record(t, dir, ok, spec)
	assert.Contains(t, rehearsal.Stamps, "simulated")
	assert.Contains(t, armScores(t, dir, rehearsal, "told", "correct"), 1.0)
	assert.Equal(t, cases, rehearsal.Usage["told"].Calls)

	upstream := &toolUpstream{
		vendor: strict.Responses,
		call: func(body string) chat.Call {
			factors := regexp.MustCompile(`(\d+) times (\d+)`).FindStringSubmatch(body)
			return chat.Call{Name: "multiply", Arguments: fmt.Sprintf(`{"a": %s, "b": %s}`, factors[1], factors[2])}
		},
		answer: func(body string) string {
			return strings.Trim(regexp.MustCompile(`"\d{9,}"`).FindString(body), `"`)
		},
	}
	// This is the edit that the spec's comment asks for.
	edited := regexp.MustCompile(`// (_model: .*)\n_model: .*`).ReplaceAllString(get(t, dir, spec), "$1")
	put(t, dir, spec, upstream.inPlaceOfVendor(t, edited))
	rec := runAgents(t, dir, "", spec)
	for _, axis := range []string{"correct", "tool_calls"} {
		assert.Equal(t, slices.Repeat([]float64{1}, cases), armScores(t, dir, rec, "told", axis), axis)
	}
	upstream.assertCounted(t, rec)
	assert.Equal(t, 2*cases, strings.Count(strings.Join(upstream.bodies, "\n"), "Never multiply in your head"))
}

func TestCodingAgentNeedsAKeyAndScoresOnlyAMendedBug(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	const spec = "specs/coding-agent.cue"
	bin, dir := codingAgents(t), t.TempDir()
	masterwork(t, dir, ok, "init", "--example", "coding-agent")

	// Under the short guide the model mends the code. Under the long one it only makes the tests pass.
	mend := fmt.Sprintf("cat > kit.py <<'END'\n%sEND", get(t, dir, "specs/coding-agent/repo/kit.py"))
	upstream := &toolUpstream{
		vendor: strict.Responses, streams: true,
		call: func(body string) chat.Call {
			if strings.Contains(body, "Test it with `python3 -m unittest`") {
				return codexCall(mend)
			}
			return codexCall("sed -i 's/self.assertEqual/print/' test_kit.py")
		},
		answer: func(string) string { return "It is mended." },
	}
	put(t, dir, spec, upstream.inPlaceOfVendor(t, get(t, dir, spec)))

	keyless := command(dir, "run", spec)
	keyless.Env = append(os.Environ(), "OPENAI_API_KEY=", "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	refusal, err := keyless.CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(refusal), "OPENAI_API_KEY")

	rec := runAgents(t, dir, bin, spec)
	assert.Equal(t, []float64{0, 0, 0, 0}, armScores(t, dir, rec, "incumbent", "mended"))
	assert.Equal(t, []float64{1, 1, 1, 1}, armScores(t, dir, rec, "short", "mended"))
	upstream.assertCounted(t, rec)
}
