package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// asStrictAsOpenAI refuses what OpenAI does: any other model may be retired, and this one reasons unless told not to.
func asStrictAsOpenAI(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		var asked map[string]any
		switch {
		case json.Unmarshal(body, &asked) != nil:
			next.ServeHTTP(w, r)
		case asked["model"] != "gpt-6-luna":
			http.Error(w, `{"error": {"message": "no such model"}}`, http.StatusNotFound)
		case asked["max_tokens"] != nil, asked["temperature"] != nil && asked["reasoning_effort"] != "none":
			http.Error(w, `{"error": {"message": "unsupported parameter"}}`, http.StatusBadRequest)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// The repository is set up by the page's own commands, and the jobs' scripts run as they are written.
func TestExampleJobsGuardAPrompt(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"bash", "git"} {
		if _, err := exec.LookPath(program); err != nil {
			require.Empty(t, os.Getenv("MASTERWORK_NO_SKIP"), "%s is not on the PATH", program)
			t.Skipf("the jobs need %s", program)
		}
	}
	listener := httptest.NewServer(asStrictAsOpenAI(&server{}))
	defer listener.Close()
	dir := t.TempDir()
	env := []string{
		"OPENAI_API_KEY=a-test-key", "CI_MERGE_REQUEST_DIFF_BASE_SHA=HEAD", "ORIGIN=" + t.TempDir(), "GITHUB_STEP_SUMMARY=",
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	}
	shell := func(code int, script ...string) string {
		t.Helper()
		cmd := exec.Command("bash", "-eo", "pipefail", "-c", strings.Join(script, "\n"))
		cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
		out, err := cmd.CombinedOutput()
		require.Equal(t, code, exitCode(err), "%s", out)
		return string(out)
	}
	require.NoError(t, os.CopyFS(dir, os.DirFS(ciExamples)))
	const spec, hosted = "specs/guard.cue", "https://api.openai.com"
	require.Contains(t, get(t, dir, spec), hosted)
	put(t, dir, spec, strings.Replace(get(t, dir, spec), hosted, listener.URL, 1))
	put(t, dir, "prompt.md", "right=80")
	put(t, dir, "cases.csv", string(sums(1, 300)))
	_, setup, found := strings.Cut(get(t, module, "docs", "ci.md"), "freeze the gate:\n\n```sh\n")
	require.True(t, found)
	setup, _, _ = strings.Cut(setup, "```")
	shell(0, `git init -q --bare "$ORIGIN"`, "git init -q", `git remote add origin "$ORIGIN"`,
		"git config user.name test", "git config user.email test@example.com", setup)

	var gitlab struct{ Guard struct{ Script []string } }
	decodeYAML(t, filepath.Join(ciExamples, "gitlab.yml"), &gitlab)
	for _, change := range []struct {
		prompt, verdict string
		code            int
	}{{"right=80", "ACCEPTED", 0}, {"Please: right=80", "ACCEPTED", 0}, {"right=40", "REJECTED", 1}} {
		shell(0, "git clean -qfdx") // as in a fresh checkout
		put(t, dir, "prompt.md", change.prompt)
		outputs, _ := actionStep(t, dir, "run", change.code, append([]string{"MASTERWORK_SPEC=" + spec}, env...)...)
		require.Contains(t, outputs, "verdict="+change.verdict+"\ndir=runs/guard-")
		shell(0, "git clean -qfdx")
		shell(change.code, gitlab.Guard.Script...)
		require.Contains(t, get(t, dir, "junit.xml"), "<testcase")
		require.Equal(t, change.code != 0, strings.Contains(get(t, dir, "junit.xml"), "<failure"))
		require.Contains(t, get(t, dir, "report.html"), change.verdict)
	}

	shell(0, "git clean -qfdx")
	withoutKey := append([]string{"unset OPENAI_API_KEY"}, gitlab.Guard.Script...)
	require.Contains(t, shell(2, withoutKey...), "Is it a protected variable?")

	// A gate that was loosened and frozen again passes every check but --since.
	shell(0, "git clean -qfdx", "rm gates/guard.lock")
	put(t, dir, "gates/guard.cue", strings.Replace(get(t, dir, "gates/guard.cue"), "0.1", "0.5", 1))
	masterwork(t, dir, ok, "freeze", spec)
	actionStep(t, dir, "gate", 0, "MASTERWORK_GATES=gates/", "MASTERWORK_SINCE=")
	for _, gates := range []string{"gates/", spec} {
		outputs, _ := actionStep(t, dir, "gate", 4, "MASTERWORK_GATES="+gates, "MASTERWORK_SINCE=HEAD")
		require.Equal(t, "verdict=HELD_AT_GATE\n", outputs)
	}
	require.Contains(t, shell(4, gitlab.Guard.Script...), "HELD_AT_GATE")
}
