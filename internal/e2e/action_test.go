package e2e

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"cuelang.org/go/cue/cuecontext"
	cueyaml "cuelang.org/go/encoding/yaml"
	"github.com/stretchr/testify/require"
)

var ciExamples = filepath.Join(module, "docs", "examples")

func decodeYAML(t *testing.T, path string, into any) {
	t.Helper()
	file, err := cueyaml.Extract(path, get(t, path))
	require.NoError(t, err)
	require.NoError(t, cuecontext.New().BuildFile(file).Decode(into))
}

// An actionFile is action.yml.
type actionFile struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			ID, If, Run string
			Env         map[string]string
		}
	}
}

func readAction(t *testing.T) (action actionFile) {
	t.Helper()
	decodeYAML(t, filepath.Join(module, "action.yml"), &action)
	return action
}

// actionScripts returns the action's scripts by the id of their step.
func actionScripts(t *testing.T) map[string]string {
	t.Helper()
	scripts := map[string]string{}
	for _, step := range readAction(t).Runs.Steps {
		if step.Run != "" {
			scripts[step.ID] = step.Run
		}
	}
	require.Len(t, scripts, 5)
	return scripts
}

// actionStep runs one of the action's steps as GitHub's "shell: bash" does.
func actionStep(t *testing.T, dir, id string, code int, env ...string) (outputs, printed string) {
	t.Helper()
	exit, outputs, printed := actionScript(t, dir, actionScripts(t)[id], env)
	require.Equal(t, code, exit, printed)
	return outputs, printed
}

func actionScript(t *testing.T, dir, script string, env []string) (code int, outputs, printed string) {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil {
		require.Empty(t, os.Getenv("MASTERWORK_NO_SKIP"), "bash is not on the PATH")
		t.Skip("the action needs bash")
	}
	temp := t.TempDir()
	put(t, temp, "step.sh", script)
	put(t, temp, "outputs", "")
	cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", filepath.Join(temp, "step.sh"))
	cmd.Dir = dir
	cmd.Env = append(append(os.Environ(), "GITHUB_STEP_SUMMARY=", "RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+filepath.Join(temp, "outputs")), env...)
	out, err := cmd.CombinedOutput()
	return exitCode(err), filepath.ToSlash(get(t, temp, "outputs")), string(out)
}

func TestActionGivesItsOutputsWhateverTheVerdict(t *testing.T) {
	t.Parallel()
	dir, _ := servedWorkshop(t)
	const spec = "-my $(spec) *.cue" // a name that neither the shell nor the flags may read
	put(t, dir, spec, get(t, dir, "trial.cue"))
	put(t, dir, "gate.cue", get(t, dir, "gate.cue")+"attempts: 2\n")
	expect := func(code int, verdict string) {
		t.Helper()
		outputs, printed := actionStep(t, dir, "run", code, "MASTERWORK_SPEC="+spec)
		require.Contains(t, printed, verdict)
		require.Equal(t, "verdict="+verdict+"\ndir="+record(t, dir, []int{0, code}, "./"+spec).Dir+"\n", outputs)
	}
	expect(4, "HELD_AT_GATE")
	masterwork(t, dir, ok, "freeze", "trial.cue")
	expect(0, "ACCEPTED")
	put(t, dir, "new.md", "right=10")
	expect(1, "REJECTED")
	put(t, dir, spec, strings.Replace(get(t, dir, spec), `gate: "gate.cue"`, "", 1))
	expect(4, "COMPLETE") // which run alone would pass

	outputs, printed := actionStep(t, dir, "run", 2, "MASTERWORK_SPEC=absent.cue")
	require.Empty(t, outputs)
	require.Contains(t, printed, "absent.cue")
}

func TestActionGivesTheChosenArmAsItIsNamed(t *testing.T) {
	t.Parallel()
	dir, _ := servedWorkshop(t)
	const name = ` a\nverdict=X\c\\"$(touch b)" %s <<E \u2028 é` + "\u2028\u2029" + `7", \`
	quoted, err := json.Marshal(name)
	require.NoError(t, err)
	put(t, dir, "trial.cue", strings.Replace(get(t, dir, "trial.cue"), "arms: new:", "arms: "+string(quoted)+":", 1))
	put(t, dir, "gate.cue", get(t, dir, "gate.cue")+"attempts: 2\nchoose: lowest: \"tokens\"\n")
	masterwork(t, dir, ok, "freeze", "trial.cue")
	outputs, _ := actionStep(t, dir, "run", 0, "MASTERWORK_SPEC=trial.cue")
	require.Equal(t, filepath.ToSlash("verdict=ACCEPTED\ndir="+record(t, dir, ok, "trial.cue").Dir+"\nchosen="+name+"\n"), outputs)

	stored := filepath.Join(record(t, dir, ok, "trial.cue").Dir, "record.json")
	put(t, dir, stored, strings.ReplaceAll(get(t, dir, stored), "\n", "\n  "))
	again, _ := actionStep(t, dir, "run", 0, "MASTERWORK_SPEC=trial.cue")
	require.Equal(t, outputs, again, "the record was reformatted")

	put(t, dir, "new.md", "right=10")
	outputs, _ = actionStep(t, dir, "run", 1, "MASTERWORK_SPEC=trial.cue")
	require.Contains(t, outputs, "verdict=REJECTED")
	require.NotContains(t, outputs, "chosen")

	rehearsal := strings.NewReplacer(
		`model: _model, system: "current.md"`, "model: simulated: care: 0.2",
		`model: _model, system: "new.md"`, "model: simulated: care: 1",
	)
	put(t, dir, "trial.cue", rehearsal.Replace(get(t, dir, "trial.cue")))
	require.NoError(t, os.Remove(filepath.Join(dir, "gate.lock")))
	require.NoError(t, os.RemoveAll(filepath.Join(dir, "ledger")))
	masterwork(t, dir, ok, "freeze", "trial.cue")
	outputs, printed := actionStep(t, dir, "run", 4, "MASTERWORK_SPEC=trial.cue")
	require.Contains(t, printed, "chosen: ")
	require.NotContains(t, outputs, "chosen")
}

func TestActionRechecksEachGate(t *testing.T) {
	t.Parallel()
	dir, _ := servedWorkshop(t)
	masterwork(t, dir, ok, "freeze", "trial.cue")
	outputs, printed := actionStep(t, dir, "gate", 0, "MASTERWORK_GATES=trial.cue", "MASTERWORK_SINCE=")
	require.Empty(t, outputs)
	require.Contains(t, printed, "ok  gate.cue")

	put(t, dir, "other gate.cue", get(t, dir, "gate.cue"))
	outputs, printed = actionStep(t, dir, "gate", 4, "MASTERWORK_GATES=gate.cue\n\nother gate.cue\n", "MASTERWORK_SINCE=")
	require.Equal(t, "verdict=HELD_AT_GATE\n", outputs)
	require.Contains(t, printed, "other gate.cue is not frozen")
}

func TestActionPastesNothingIntoItsScripts(t *testing.T) {
	for id, script := range actionScripts(t) {
		require.NotContains(t, script, "${{", id)
	}
}

func TestActionlintPassesTheExampleWorkflow(t *testing.T) {
	t.Parallel()
	actionlint := need(t, "MASTERWORK_ACTIONLINT", "the actionlint program, with shellcheck beside it")
	shellcheck := filepath.Join(filepath.Dir(actionlint), "shellcheck")
	dir, workflow := t.TempDir(), get(t, ciExamples, "github.yml")
	for _, folder := range []string{".git", ".github/workflows", "tools/masterwork"} {
		require.NoError(t, os.MkdirAll(filepath.Join(dir, folder), 0o777))
	}
	put(t, dir, "tools/masterwork/action.yml", get(t, module, "action.yml"))
	lint := func(workflow string, code int) string {
		put(t, dir, ".github/workflows/prompt.yml", workflow)
		cmd := exec.Command(actionlint, "-shellcheck", shellcheck)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		require.Equal(t, code, exitCode(err), "%s", out)
		return string(out)
	}
	lint(workflow, 0)
	// actionlint is silent about an action that it cannot find, so show that it read this one.
	require.Contains(t, lint(strings.Replace(workflow, "since:", "snice:", 1), 1), `input "snice" is not defined`)
	require.Contains(t, lint(strings.Replace(workflow, "outputs.verdict", "outputs.result", 1), 1), `"result" is not defined`)

	// Nor does it look into an action's scripts.
	for id, script := range actionScripts(t) {
		cmd := exec.Command(shellcheck, "--shell=bash", "-")
		cmd.Stdin = strings.NewReader("set -eo pipefail\n" + script)
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s: %s", id, out)
	}
}

// The earlier versions of upload-artifact run on Node 20, which GitHub's runners are dropping.
func TestExamplesUseCurrentActions(t *testing.T) {
	used := regexp.MustCompile(`actions/\S+`).FindAllString(get(t, ciExamples, "github.yml")+get(t, module, "action.yml"), -1)
	require.Equal(t, []string{"actions/checkout@v7", "actions/upload-artifact@v7", "actions/setup-go@v7"}, used)
}

func TestCIPageQuotesItsExamples(t *testing.T) {
	page, quoted := get(t, module, "docs", "ci.md"), 0
	require.NoError(t, fs.WalkDir(os.DirFS(ciExamples), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			language := map[string]string{".cue": "cue", ".yml": "yaml"}[filepath.Ext(name)]
			require.Contains(t, page, "```"+language+"\n"+get(t, ciExamples, name)+"```\n", name)
			quoted++
		}
		return err
	}))
	require.Equal(t, quoted, strings.Count(page, "```cue\n")+strings.Count(page, "```yaml\n"))
}
