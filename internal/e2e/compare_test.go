package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/app/compare"
	"github.com/masterwork/masterwork/verdict"
)

func compared(t *testing.T, dir string, args ...string) (rec compare.Record) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(masterwork(t, dir, ok, append([]string{"compare", "--json"}, args...)...)), &rec))
	require.Equal(t, verdict.Diagnostic, rec.Verdict)
	return rec
}

// counts is the pairs, those where the incumbent is higher, and those where the candidate is.
func counts(t compare.Tally) [3]int { return [3]int{t.Shared, t.IncumbentHigher, t.CandidateHigher} }

// published returns a function that finds one file of the public data.
func published(t *testing.T) func(pattern string) string {
	t.Helper()
	data := need(t, "MASTERWORK_DATA", "the folder of public data")
	return func(pattern string) string {
		found, _ := filepath.Glob(filepath.Join(data, pattern))
		require.Len(t, found, 1, pattern)
		return found[0]
	}
}

func TestCompareGivesPublishedMeans(t *testing.T) {
	t.Parallel()
	file, dir := published(t), t.TempDir()
	for pattern, want := range map[string]struct {
		mean  float64
		cases int
	}{
		"swe-bench-pro/claude-45*":     {319.0 / 730, 730},
		"swe-bench-pro/claude-4s*":     {240.0 / 562, 562},
		"swe-bench-pro/gpt*":           {265.0 / 729, 729},
		"swe-bench-pro/kimi*":          {202.0 / 729, 729},
		"tau-bench":                    {0.42, 50},
		"inspect/*L8g2G*":              {0.52, 100},
		"inspect/*LthYh*":              {0.57, 100},
		"inspect/*A2Ld8*":              {0.68, 100},
		"inspect/*CzDPv*":              {0.70, 100},
		"inspect/*CuCFP*":              {0.60, 10},
		"inspect/*jKN69*":              {0.66, 10},
		"inspect/log_streaming.eval":   {0.75, 2},
		"inspect/chunked*":             {0.75, 2},
		"inspect/log_read_sample.eval": {1, 1},
		"inspect/log_read_sample.json": {1, 1},
		"inspect/*popularity.json":     {2.0 / 3, 3},
		"lm-eval/*/results*13-31-53*":  {1.0 / 3, 3},
		"lm-eval/*/samples*13-42-42*":  {2.0 / 3, 3},
	} {
		row := compared(t, dir, file(pattern), file(pattern)).Rules[0]
		require.InDelta(t, want.mean, *row.Incumbent, 1e-9, pattern)
		require.Equal(t, want.cases, row.Units, pattern)
	}
	for pattern, want := range map[string]string{"*dPiJi*": "10 cells and no score", "retry*": "1 cell and no score", "*no-samples*": "holds no cases"} {
		said, err := command(dir, "compare", file("inspect/"+pattern), file("inspect/"+pattern)).CombinedOutput()
		require.Equal(t, 2, exitCode(err))
		require.Contains(t, string(said), want)
	}
}

func TestCompareGivesPublishedDiscordantCounts(t *testing.T) {
	t.Parallel()
	file, dir := published(t), t.TempDir()
	for _, c := range []struct {
		a, b   string
		want   [3]int
		stamps []string
	}{
		{"swe-bench-pro/claude-45*", "swe-bench-pro/claude-4s*", [3]int{562, 59, 47}, []string{"missing=168"}},
		{"swe-bench-pro/claude-45*", "swe-bench-pro/gpt*", [3]int{729, 113, 59}, []string{"missing=1"}},
		{"swe-bench-pro/gpt*", "swe-bench-pro/kimi*", [3]int{728, 119, 56}, []string{"missing=2"}},
		{"inspect/*A2Ld8*", "inspect/*CzDPv*", [3]int{100, 3, 5}, nil},
		{"inspect/*L8g2G*", "inspect/*LthYh*", [3]int{100, 2, 7}, nil},
		{"inspect/*L8g2G*", "inspect/*CzDPv*", [3]int{100, 0, 18}, nil},
		{"inspect/*CuCFP*", "inspect/*jKN69*", [3]int{10, 0, 1}, nil},
		{"lm-eval/*/samples*13-31-53*", "lm-eval/*/samples*13-42-42*", [3]int{3, 0, 1}, []string{"stopped_early=3/100"}},
	} {
		rec := compared(t, dir, file(c.a), file(c.b))
		require.Equal(t, c.want, counts(rec.Discordant[0].Cases), c)
		require.Equal(t, append([]string{"diagnostic", "recorded"}, c.stamps...), rec.Stamps, c)
	}

	cells := compared(t, dir, file("journeyman/gpt*"), file("journeyman/mistral*")).Discordant[0].Cells
	require.Equal(t, [3]int{23, 2, 5}, counts(cells))
	require.InDelta(t, 0.0474, *cells.Difference, 5e-5)
	require.Subset(t, compared(t, dir, file("journeyman/gpt*"), file("journeyman/self*")).Stamps, []string{"self_judged", "nonstandard"})
}

func TestCompareTrialsOfTauBench(t *testing.T) {
	t.Parallel()
	var rows []map[string]any
	require.NoError(t, json.Unmarshal([]byte(get(t, published(t)("tau-bench/*.json"))), &rows))
	dir, trials := t.TempDir(), map[string][]any{}
	for _, row := range rows {
		trials[fmt.Sprint(row["trial"])] = append(trials[fmt.Sprint(row["trial"])], row)
	}
	for name, rows := range trials {
		data, err := json.Marshal(rows)
		require.NoError(t, err)
		put(t, dir, name, string(data))
	}
	for pair, want := range map[[2]string][4]int{{"0", "1"}: {21, 22, 9, 10}, {"2", "3"}: {20, 21, 7, 8}} {
		rec := compared(t, dir, pair[0], pair[1])
		require.InDelta(t, want[0], 50**rec.Rules[0].Incumbent, 1e-9)
		require.InDelta(t, want[1], 50**rec.Rules[0].Candidate, 1e-9)
		require.Equal(t, [3]int{50, want[2], want[3]}, counts(rec.Discordant[0].Cases))
		require.Zero(t, rec.Cells.Lost)
	}
}

func TestCompareArmsOfPromptfoo(t *testing.T) {
	t.Parallel()
	file, dir := published(t), t.TempDir()
	for name, passes := range map[string][]float64{
		"simple-cli": {4, 4}, "node-package": {1, 1, 1, 1, 1, 1, 1, 1}, "node-package-2023": {1, 1, 1, 1, 1, 2, 1, 1},
	} {
		args := []string{file("promptfoo/" + name + ".output.json"), "--scorer", "success"}
		for i := range passes {
			args = append(args, "--arm", fmt.Sprint("#", i+1))
		}
		rec := compared(t, dir, args...)
		got := []float64{*rec.Rules[0].Incumbent * float64(rec.Rules[0].Units)}
		for _, row := range rec.Rules {
			got = append(got, *row.Candidate*float64(row.Units))
		}
		require.Equal(t, passes, got, name)
		if name == "simple-cli" {
			require.Equal(t, [3]int{4, 0, 0}, counts(rec.Discordant[0].Cases))
		}
	}
}

// These outputs have no ids, so their places in the list become ids in a table.
func TestCompareTablesOfPublishedAnswers(t *testing.T) {
	t.Parallel()
	file, dir := published(t), t.TempDir()
	frame := regexp.MustCompile(`(?s)^.*the answer is |\.$`)
	for _, prompt := range []string{"direct", "cot"} {
		var answers struct {
			Outputs []struct{ Prediction, Target string }
		}
		require.NoError(t, json.Unmarshal([]byte(get(t, file("bbh/outputs/*."+prompt+".json"))), &answers))
		rows := []byte("case_id,correct\n")
		for i, o := range answers.Outputs {
			rows = fmt.Appendf(rows, "%d,%t\n", i, frame.ReplaceAllString(o.Prediction, "") == o.Target)
		}
		put(t, dir, prompt, string(rows))
	}
	rec := compared(t, dir, "direct", "cot")
	require.InDelta(t, 0.728, *rec.Rules[0].Incumbent, 1e-9)
	require.InDelta(t, 0.976, *rec.Rules[0].Candidate, 1e-9)
	require.Equal(t, [3]int{250, 5, 67}, counts(rec.Discordant[0].Cases))
}

const inspectTask = `
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.scorer import match, model_graded_qa
from inspect_ai.solver import generate, system_message

sums = [Sample(id=a, input=f"What is {a} + 7?", target=str(a + 7)) for a in range(1, 21)]
for system, format in [("right=40", "eval"), ("right=90", "json")]:
    scorers = [match(numeric=True), model_graded_qa(grade_pattern=r"It is \d*([02468])$")]
    task = Task(dataset=sums, solver=[system_message(system), generate()], scorer=scorers, epochs=2)
    eval(task, model="openai-api/local/m", log_dir=format, log_format=format, display="none")
`

func TestCompareReadsAFreshInspectLog(t *testing.T) {
	t.Parallel()
	tools := need(t, "MASTERWORK_TOOLS", "a Python environment's bin folder with inspect-ai and journeyman-bench")
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req request
		_ = json.NewDecoder(r.Body).Decode(&req)
		answer, _ := solve(req.system(), req.question())
		// Inspect wants more of a reply than masterwork does.
		fmt.Fprintf(w, `{"model":"m","choices":[{"index":0,"message":{"role":"assistant","content":%q},"finish_reason":"stop"}],
			"usage":{"prompt_tokens":9,"completion_tokens":4,"total_tokens":13}}`, answer)
	}))
	defer listener.Close()
	dir := t.TempDir()
	put(t, dir, "task.py", inspectTask)
	python := exec.Command(filepath.Join(tools, "python"), "task.py")
	python.Dir, python.Env = dir, append(os.Environ(), "LOCAL_BASE_URL="+listener.URL+"/v1", "LOCAL_API_KEY=none", "XDG_DATA_HOME="+t.TempDir())
	said, err := python.CombinedOutput()
	require.NoError(t, err, "%s", said)

	right, ungraded := map[string]int{}, 0
	for a := 1; a <= 20; a++ {
		for _, system := range []string{"right=40", "right=90"} {
			if _, solved := solve(system, fmt.Sprint(a, " + 7")); solved {
				right[system]++
			}
		}
		if grade, _ := solve("", fmt.Sprint(a, " + 7")); strings.ContainsAny(grade[len(grade)-1:], "13579") {
			ungraded += 4 // two arms, two epochs
		}
	}
	rec := compared(t, dir, "eval", "json", "--scorer", "match")
	require.Equal(t, []string{"diagnostic", "recorded"}, rec.Stamps)
	require.InDelta(t, right["right=40"], 20**rec.Rules[0].Incumbent, 1e-9)
	require.InDelta(t, right["right=90"], 20**rec.Rules[0].Candidate, 1e-9)
	require.Equal(t, [3]int{20, 0, right["right=90"] - right["right=40"]}, counts(rec.Discordant[0].Cases))
	require.Equal(t, 40, rec.Discordant[0].Cells.Shared)

	// The model is its own judge, and the pattern finds a grade only in its even answers.
	rec = compared(t, dir, "eval", "json", "--scorer", "model_graded_qa")
	require.Equal(t, []string{"diagnostic", "recorded", fmt.Sprint("missing=", ungraded), "self_judged"}, rec.Stamps)
	require.Equal(t, "judged", rec.Rules[0].Kind)
}
