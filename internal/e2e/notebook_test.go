package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// servedWorkshop is the workshop that a script starts in, with its server.
func servedWorkshop(t *testing.T) (dir string, s *server) {
	t.Helper()
	dir, s = t.TempDir(), &server{}
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	require.NoError(t, furnish(dir, listener.URL+"/v1"))
	return dir, s
}

func TestNotebook(t *testing.T) {
	t.Parallel()
	python := need(t, "MASTERWORK_PYTHON", "a Python that has polars, matplotlib, nbclient and ipykernel")
	dir, s := servedWorkshop(t)
	require.NoError(t, os.Mkdir(filepath.Join(dir, "docs"), 0o777))
	execute := func(run string) (shown map[string]string, failure string) {
		var stderr bytes.Buffer
		cmd := exec.Command(python, filepath.Join(module, "testdata", "run_notebook.py"), filepath.Join(module, "docs", "compare-arms.ipynb"))
		cmd.Dir, cmd.Env, cmd.Stderr = filepath.Join(dir, "docs"), append(os.Environ(), "MASTERWORK_RUN="+run), &stderr
		stdout, err := cmd.Output()
		if err != nil {
			return nil, err.Error() + "\n" + stderr.String()
		}
		require.NoError(t, json.Unmarshal(stdout, &shown))
		return shown, ""
	}

	_, failure := execute("")
	require.Regexp(t, `there is no run under \S+runs: make one`, failure)

	// The incumbent knows the 50 easiest sums, and the candidate the 90 easiest.
	cases := "a,b,answer,topic,label\n"
	for a := range 100 {
		rank := a * 37 % 100
		cases += fmt.Sprintf("%d,7,%d,%s,%t\n", a, a+7, []string{"easy", "hard"}[rank/50], rank < 90)
	}
	put(t, dir, "cases.csv", cases)
	unfrozen := record(t, dir, []int{4}, "trial.cue")
	masterwork(t, dir, ok, "freeze", "trial.cue")
	s.set("cut", 0) // for a second stamp
	accepted := record(t, dir, ok, "trial.cue")
	shown, failure := execute("")
	require.Empty(t, failure)
	const stamps = "truncated=200, attempt=1/1"
	require.Contains(t, shown["load"], accepted.Run+": ACCEPTED ("+stamps+")")
	require.Regexp(t, `new\W+better\W+correct\W+ACCEPTED\W+difference\W+0\.4 .* `+stamps, shown["verdict"])
	require.Regexp(t, `correct\W+counted\W+incumbent\W+0\.5\W+100\W+0\W+`+stamps, shown["arms"])
	require.Regexp(t, `correct\W+counted\W+new\W+0\.9\W+100\W+0\W+`+stamps, shown["arms"])
	require.Equal(t, "<png>", shown["plot"])
	require.Contains(t, shown["figure-words"], "new, rule better: ACCEPTED ("+stamps+")")
	require.Regexp(t, `new\W+correct\W+40\W+0\W+60\W+0\W+`+stamps, shown["changes"])
	require.Contains(t, shown["changed"], "shape: (40, ")
	require.Regexp(t, `0\.0\W+1\.0\W+It is \d+\W+It is \d+\W+`+stamps, shown["changed"])
	require.Contains(t, shown["slices"], "shape: (4, ")
	require.Regexp(t, `new\W+correct\W+topic\W+easy\W+50\W+1\.0\W+1\.0\W+0\.0\W+`+stamps, shown["slices"])
	require.Regexp(t, `new\W+correct\W+topic\W+hard\W+50\W+0\.0\W+0\.8\W+0\.8\W+`+stamps, shown["slices"])
	require.Regexp(t, `case_label\W+false\W+10\W+0\.0\W+0\.0\W+0\.0\W+`+stamps, shown["slices"])
	require.Regexp(t, `(?s)`+unfrozen.Run+`\W+HELD_AT_GATE\W+null.*`+accepted.Run+`\W+ACCEPTED .* `+stamps, shown["stack"])

	// Under prefer, the incumbent has the share that the candidate lacks.
	stored := filepath.Join(accepted.Dir, "record.json")
	put(t, dir, stored, strings.Replace(get(t, dir, stored), `"name": "correct",`, `"name": "correct", "pairwise": true,`, 1))
	shown, failure = execute("")
	require.Empty(t, failure)
	require.Regexp(t, `new\W+correct\W+90\W+10\W+0\W+0\W+`+stamps, shown["changes"])
	require.Regexp(t, `topic\W+hard\W+50\W+0\.2\W+0\.8\W+0\.6\W+`+stamps, shown["slices"])

	shown, failure = execute(filepath.Join(dir, unfrozen.Dir))
	require.Empty(t, failure)
	require.Contains(t, shown["plot"], "Nothing to plot. "+unfrozen.Run+": HELD_AT_GATE")
	require.Contains(t, shown["changed"], "shape: (0, ")
	require.Contains(t, shown["slices"], "No column to slice by.")
}

// Outputs would be numbers that nobody can trace to a run.
func TestNotebookIsKeptWithoutOutputs(t *testing.T) {
	require.NotContains(t, get(t, module, "docs", "compare-arms.ipynb"), `"output_type"`)
}
