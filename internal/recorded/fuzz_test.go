package recorded

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
)

// sound holds any source that was read to what the statistics rely on.
func sound(t *testing.T, path string, sel Select) {
	s, err := Read(path, sel)
	if err != nil {
		require.ErrorContains(t, err, filepath.Base(filepath.Dir(path)), "the error gives no place")
		return
	}
	seen := map[cell.Key]bool{}
	for _, c := range s.Cells {
		require.False(t, seen[c.Key], "twice: %v", c.Key)
		seen[c.Key] = true
		require.Equal(t, c.Status == cell.Done, len(c.Reported) > 0)
		require.Equal(t, c.Status == cell.Lost, c.Reason != "")
		for _, a := range s.Axes {
			x, scored := c.Reported[a.Name]
			require.True(t, !scored || a.Range().Low <= x && x <= a.Range().High, "%g is outside %v", x, a)
		}
	}
	_, err = json.Marshal(s) // a journal must be able to hold it
	require.NoError(t, err)
}

// fuzzFormat fuzzes the last of the files, which are pairs of name and content.
func fuzzFormat(f *testing.F, format string, more []string, files ...string) {
	dir, path := filepath.Join(f.TempDir(), "source"), ""
	for pair := range slices.Chunk(files, 2) {
		path = filepath.Join(dir, pair[0])
		require.NoError(f, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(f, os.WriteFile(path, []byte(pair[1]), 0o666))
	}
	first := filepath.Join(dir, files[0])
	s, err := Read(first, Select{})
	require.NoError(f, err)
	require.Equal(f, format, s.Format)
	for _, seed := range append(more, files[len(files)-1]) {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		require.NoError(t, os.WriteFile(path, content, 0o666))
		sound(t, first, Select{})
	})
}

func FuzzTable(f *testing.F) {
	fuzzFormat(f, tableFormat.name, []string{
		"```csv\nCase ID;Score\na;0,5\nb;50 %\n```", `{"case_id":"a","score":NaN}` + "\n" + `{"case_id":"b","score":true}`,
		`{"case_id":1,"s":{"ok":1}} {"case_id":2} {"case_id":1,"s":[{}]} {"case_id":2,"s":{}}`,
		"case_id,n\na,1.7e308\nb,-1\n", "case_id,seed,n,tokens,seconds\na,1e30,1,1e400,NaN\n",
	}, "r", "case_id,seed,ok,error\na,1,1,\nb,2,0,late\n")
}

func FuzzMap(f *testing.F) {
	fuzzFormat(f, mapFormat.name, []string{"// by hand\n" + `{"a":{"score":1},"b":{}}`, `{"old":{"q1":{"ok":1},"q2":{}}}`}, "r", `{"a":0.5,"b":null,"c":true}`)
}

const (
	inspectHead = `"status":"success","eval":{"model":"m","created":"2026-01-02T03:04:05Z","dataset":{"sample_ids":[1,"b"]},"config":{"epochs":2}}`
	inspectRow  = `{"id":1,"epoch":1,"input":[{"content":"q"}],"scores":{"s":{"value":"C"}},"total_time":1.5,"events":[{"event":"span_begin","type":"scorer","id":"x"},{"event":"model","span_id":"x","model":"m"}]}`
)

func FuzzInspect(f *testing.F) {
	fuzzFormat(f, "Inspect", nil, "r", `{`+inspectHead+`,"samples":[`+inspectRow+`]}`)
}

func FuzzInspectArchive(f *testing.F) {
	var packed bytes.Buffer
	z := zip.NewWriter(&packed)
	for _, member := range [][2]string{{"header.json", "{" + inspectHead + "}"}, {"samples/1_epoch_1.json", inspectRow}} {
		w, err := z.Create(member[0])
		require.NoError(f, err)
		fmt.Fprint(w, member[1])
	}
	require.NoError(f, z.Close())
	fuzzFormat(f, "Inspect", nil, "r", packed.String())
}

func FuzzPromptfoo(f *testing.F) {
	fuzzFormat(f, "promptfoo", nil, "r", `{"results":{"version":3,"timestamp":"2026-01-02T03:04:05Z","results":[
		{"provider":{"id":"p"},"vars":{"q":1},"success":true,"score":0.5,"latencyMs":3,"gradingResult":{"assertion":{"type":"llm-rubric","provider":"p"}}},
		{"provider":{"id":"p"},"testIdx":1,"failureReason":2,"error":"late","response":{"cached":true}}]}}`)
}

const (
	lmSamplesName, lmSamples = "samples_t_2026-01-02T03.jsonl", `{"doc_id":0,"metrics":["acc"],"filter":"none","acc":1,"resps":[["a"]]}` + "\n" + `{"doc_id":1,"metrics":["acc"],"acc":0}`
	lmTotalsName, lmTotals   = "results_2026-01-02T03.json", `{"results":{},"configs":{},"date":1767323045.5,"n-samples":{"t":{"effective":3}},"higher_is_better":{"t":{"acc":false}}}`
)

func FuzzLMEvalSamples(f *testing.F) {
	fuzzFormat(f, lmEvalFormat.name, nil, lmTotalsName, lmTotals, lmSamplesName, lmSamples)
}

func FuzzLMEvalTotals(f *testing.F) {
	fuzzFormat(f, lmEvalFormat.name, []string{`{"date":1767323045000}`}, lmSamplesName, lmSamples, lmTotalsName, lmTotals)
}

func FuzzJourneyman(f *testing.F) {
	fuzzFormat(f, journeymanFormat.name, nil, "r", `{"schema_version":1,"seal":{"model":"m","seeds":[1,2]},"nonstandard":"x","axes":{"a":{"kind":"counted","per_seed":{"1":0.5,"2":null}}}}`)
}

func FuzzTau(f *testing.F) {
	fuzzFormat(f, "tau-bench", nil, "r", `[{"task_id":0,"trial":0,"reward":1,"traj":[{"role":"assistant","content":"a","tool_calls":[{"function":{"name":"f"}}]}]},
		{"task_id":1,"trial":1,"reward":0,"info":{"error":"x"}}]`)
}

func kept(f *testing.F, name string) string {
	content, err := os.ReadFile(filepath.Join("..", "..", "testdata", "format1", "kept", "trial-7ff711f45215", name))
	require.NoError(f, err)
	return string(content)
}

func FuzzOwnScores(f *testing.F) {
	f.Add([]byte(kept(f, scoresFile)))
	path := filepath.Join(f.TempDir(), scoresFile)
	f.Fuzz(func(t *testing.T, content []byte) {
		require.NoError(t, os.WriteFile(path, content, 0o666))
		sound(t, path, Select{Arm: "#1"})
	})
}
