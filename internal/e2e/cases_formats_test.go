package e2e

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

// sameCases are a header and its rows. A spreadsheet or a CSV file holds a list or an object as JSON text.
var sameCases = [][]any{
	{"q", "share", "answer", "options", "meta"},
	{"half", 0.5, "1/2", []any{"1/2", "2/1"}, map[string]any{"topic": "parts", "zip": "02134"}},
	{"quarter", 0.25, "1/4", []any{"4/1", "1/4"}, map[string]any{"topic": "parts", "zip": "00501"}},
	{"eighth", 0.125, "1/8", []any{"1/8"}, map[string]any{"topic": "parts", "zip": "10001"}},
	{"one, \"and\"\na half", 1.5, "3/2", []any{"3/2", "2/3"}, map[string]any{"topic": "parts", "zip": "é"}},
	{"dropped", 7.5, "15/2", []any{"15/2"}, map[string]any{"topic": "other", "zip": "0"}},
}

const sameCasesSpec = `purpose: question: "Does the format matter?"
arms: incumbent: model: {endpoint: %q, name: "m"}
scenes: s: {
	cases: {file: %q, where: "meta.topic": "parts"}
	ask: "{{q}} | {{share}} | {{meta.zip}} | {{options.0}}"
	axes: correct: equals: "{{answer}}"
}`

func writeSameCases(t *testing.T, dir string) {
	var delimited, lines strings.Builder
	w, book := csv.NewWriter(&delimited), excelize.NewFile()
	for n, row := range sameCases {
		var fields []string
		cells, object := slices.Clone(row), map[string]any{}
		for i, value := range row {
			object[fmt.Sprint(sameCases[0][i])] = value
			switch value.(type) {
			case []any, map[string]any:
				written, err := json.Marshal(value)
				require.NoError(t, err)
				cells[i] = string(written)
			}
			fields = append(fields, fmt.Sprint(cells[i]))
		}
		require.NoError(t, w.Write(fields))
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", n+1), &cells))
		if n > 0 {
			require.NoError(t, json.NewEncoder(&lines).Encode(object))
		}
	}
	w.Flush()
	put(t, dir, "cases.csv", delimited.String())
	put(t, dir, "cases.jsonl", lines.String())
	put(t, dir, "cases.yaml", "- "+strings.ReplaceAll(strings.TrimSpace(lines.String()), "\n", "\n- "))
	require.NoError(t, book.SaveAs(filepath.Join(dir, "cases.xlsx")))
}

// playSameCases returns the questions that a model was asked, and its score. It always picks the first option.
func playSameCases(t *testing.T, dir, file string) (questions []string, score float64) {
	var mu sync.Mutex
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req request
		if body, _ := io.ReadAll(r.Body); json.Unmarshal(body, &req) != nil {
			http.NotFound(w, r)
			return
		}
		mu.Lock()
		defer mu.Unlock()
		questions = append(questions, req.question())
		reply(w, req.Model, strings.Split(req.question(), " | ")[3], "stop", 10)
	}))
	defer listener.Close()
	put(t, dir, "spec.cue", fmt.Sprintf(sameCasesSpec, listener.URL+"/v1", file))
	rec := record(t, dir, ok, "spec.cue")
	require.Equal(t, "correct", rec.Rules[0].Axis)
	mu.Lock()
	defer mu.Unlock()
	return slices.Sorted(slices.Values(questions)), *rec.Rules[0].Incumbent
}

func TestTheSameCasesGiveTheSameScoresInEveryFormat(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{"csv", "jsonl", "yaml", "xlsx", "parquet"} {
		t.Run(ending, func(t *testing.T) {
			dir := t.TempDir()
			writeSameCases(t, dir)
			if ending == "parquet" {
				python := need(t, "MASTERWORK_PYTHON", "a Python that has pyarrow")
				write := exec.Command(python, filepath.Join(module, "testdata", "write_parquet.py"), "cases.jsonl", "cases.parquet")
				write.Dir = dir
				out, err := write.CombinedOutput()
				require.NoError(t, err, "%s", out)
			}
			questions, score := playSameCases(t, dir, "cases."+ending)
			require.Equal(t, []string{
				"eighth | 0.125 | 10001 | 1/8", "half | 0.5 | 02134 | 1/2",
				"one, \"and\"\na half | 1.5 | é | 3/2", "quarter | 0.25 | 00501 | 4/1",
			}, questions)
			require.Equal(t, 0.75, score)
		})
	}
}
