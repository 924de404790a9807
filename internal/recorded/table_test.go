package recorded

import (
	"compress/gzip"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
)

// folder writes pairs of name and content.
func folder(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, pair[0])
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path, []byte(pair[1]), 0o666))
	}
	return dir
}

// readAs gives the file a name that tells nothing.
func readAs(t *testing.T, content string, sel Select) (*Source, error) {
	t.Helper()
	return Read(filepath.Join(folder(t, "results", content), "results"), sel)
}

// listed spells each cell as "id:seed axis=value", or "id:seed lost".
func listed(s *Source) (lines []string) {
	for _, c := range s.Cells {
		line := fmt.Sprintf("%s:%d", c.CaseID, c.Seed)
		if c.Status != cell.Done {
			line += " " + string(c.Status)
		}
		for _, axis := range slices.Sorted(maps.Keys(c.Reported)) {
			line += fmt.Sprintf(" %s=%g", axis, c.Reported[axis])
		}
		lines = append(lines, line)
	}
	return lines
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for name, content := range map[string]string{
		"plain":       "case_id,score\nzoë,0.5\na,1\nb,\n",
		"spreadsheet": "\ufeffResults\r\n\r\nCase ID;Score;Notes\r\na;TRUE;fine\r\nzoë;0,5;7\r\nb;#N/A;\r\n",
		"tabs":        "case_id\tscore\na\t100%\nzoe\u0308\t50 %\nb\tNA\n",
		"pandas":      ",case_id,seed,score\n0,a,1.0,1.0\n1,b,1.0,\n2,zoë,1.0,5e-1\n",
		"an error":    "case_id,score,error\na,pass,\nb,0,timed out\nzoë,.5,\n",
		"fenced":      "```csv\ncase_id,score\na,１\nb,\nzoë,0.5\n```\n",
		"JSONL":       `{"case_id":"a","score":true}` + "\n" + `{"case_id":"b","score":NaN}` + "\n" + `{"case_id":"zoë","score":0.5}`,
		"wrapped":     `{"model":"NaN","rows":[{"case_id":"a","score":1},{"case_id":"b"},{"case_id":"zoë","score":"0.5"}]}`,
		"map":         "// exported\n" + `{"zoë":0.5,"b":null,"a":true}`,
		"map of rows": `{"a":{"score":1},"b":{},"zoë":{"score":0.5}}`,
	} {
		s, err := readAs(t, content, Select{})
		require.NoError(t, err, name)
		require.Equal(t, []string{"a:1 score=1", "b:1 lost", "zoë:1 score=0.5"}, listed(s), name)
	}
}

func TestTablesThatAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		"case_id,ok\na,1\nb,maybe\n":          `results:3: ok is "maybe"`,
		"case_id,ok\na,maybe\n":               `ok is "maybe"`,
		"case_id,ok\na,inf\n":                 `ok is "inf"`,
		`{"a":1,"b":Infinity}`:                `score is "Infinity"`,
		"case_id;n\na;1,234\n":                "ambiguous",
		"case_id;n\na;1.234\nb;0,5\n":         "results:2: n is \"1.234\", which is ambiguous",
		"case_id;n\na;1.234\nb;900\n":         "ambiguous",
		"case_id,ok\na,1\na,0\n":              `results:3: case "a" appears twice`,
		"{\"a\":1,\n\"a\":0}":                 `results:2: case "a" appears twice`,
		"task,ok\na,1\n":                      "the choices are ok, task",
		"case_id,seed,ok\na,1.5,1\n":          "not a whole number",
		"case_id,ok\na,1\nb,1\nTotal,2\n":     "row of totals",
		"case_id,arm,ok\na,x,1\na,y,0\n":      "#1  x\n  #2  y",
		"case_id,ok\na,\n":                    "has 1 cell and no score",
		"case_id,ok\n":                        "holds no cases",
		`[{"case_id":"a","ok":1},{"case_id":`: "cut short",
		"PK\x03\x04 and no more":              "damaged",
		"ARROW1 and no more":                  "damaged",
	} {
		_, err := readAs(t, content, Select{})
		require.ErrorContains(t, err, want, content)
	}
}

func TestNumbersWithSeparators(t *testing.T) {
	for content, want := range map[string]float64{
		"case_id,n\na,1.234\n": 1.234, "case_id;n\na;1.234\nb;0.5\n": 1.234, "case_id;n\na;0,234\n": 0.234,
		"case_id;n\na;1.234,5\n": 1234.5, "case_id\tn\na\t1,234.5\n": 1234.5, "case_id;n\na;\u22121\u00a0234\n": -1234,
	} {
		s, err := readAs(t, content, Select{})
		require.NoError(t, err, content)
		require.Equal(t, want, s.Cells[0].Reported["n"], content)
	}
}

func TestSelectInATable(t *testing.T) {
	const content = "task,try,system,stars,ok\na,7,x,4,1\na,7,y,2,0\n"
	columns := map[string]string{"case_id": "task", "seed": "try", "arm": "system"}
	s, err := readAs(t, content, Select{Arm: "y", Columns: columns})
	require.NoError(t, err)
	require.Equal(t, []string{"a:7 ok=0 stars=2"}, listed(s))
	require.Equal(t, []float64{1, 5}, []float64{s.Axes[0].Max, s.Axes[1].Max})
	require.Equal(t, []string{"the range of stars is assumed from the data to be [0, 5], and higher to be better"}, s.Notes)

	s, err = readAs(t, content, Select{Arm: "#1", Scorer: "ok", Columns: columns})
	require.NoError(t, err)
	require.Equal(t, []string{"a:7 ok=1"}, listed(s))

	_, err = readAs(t, content, Select{Arm: "x", Scorer: "okay", Columns: columns})
	require.ErrorContains(t, err, "the choices are ok, stars")

	columns["correct"] = "ok"
	s, err = readAs(t, content, Select{Arm: "x", Columns: columns})
	require.NoError(t, err)
	require.Equal(t, []string{"a:7 correct=1"}, listed(s))

	_, err = readAs(t, `{"a":1}`, Select{Arm: "x"})
	require.ErrorContains(t, err, "holds one arm")
}

func TestFolders(t *testing.T) {
	s, err := Read(folder(t, "deep/er/out.json", `{"a":1}`, "log.txt", "all went well\n", ".hidden", `{"a":0}`), Select{})
	require.NoError(t, err)
	require.Equal(t, []string{"a:1 score=1"}, listed(s))

	_, err = Read(folder(t, "one/out.json", `{"a":1}`, "two/out.json", `{"a":0}`), Select{})
	require.ErrorContains(t, err, "holds 2 runs")
	require.ErrorContains(t, err, filepath.Join("two", "out.json"))

	_, err = Read(folder(t, "out.csv", "case_id,ok\na,maybe\n"), Select{})
	require.ErrorContains(t, err, `"maybe"`)

	_, err = Read(t.TempDir(), Select{})
	require.ErrorContains(t, err, "holds no results")
}

func TestRepeatsWithNoNumber(t *testing.T) {
	for _, content := range []string{
		"case_id,ok\na,1\nb,0\na,0\nb,1\n",
		"case_id,ok,reply\na,1,w\na,0,x\nb,0,y\nb,1,z\n",
		"case_id,epoch,model,ok\na,0,m,1\na,1,m,0\nb,0,m,0\nb,1,m,1\n",
	} {
		s, err := readAs(t, content, Select{})
		require.NoError(t, err, content)
		require.Equal(t, []string{"a:1 ok=1", "a:2 ok=0", "b:1 ok=0", "b:2 ok=1"}, listed(s), content)
		require.Contains(t, s.Notes[len(s.Notes)-1], "2 cases of 2 repeats")
	}
	for content, want := range map[string]string{
		"case_id,ok\na,0\nb,1\na,1\n":                          `case "a" appears twice`,
		"case_id,llm,ok\na,x,1\na,y,0\nb,x,1\nb,y,0\n":         "--column arm=llm",
		"case_id,temperature,ok\na,0,1\na,1,0\nb,0,1\nb,1,0\n": "differ in temperature",
		"case_id,ok,temp\na,1,0\na,1,1.5\nb,1,0\nb,0,1.5\n":    "differ in temp",
		"case_id,ok\na,1\na,0\nb,1\nb,1\nTotal,3\n":            "row of totals",
		"case_id,question,ok\na,p,1\na,q,0\nb,r,1\nb,r,0\n":    "differ in question",
		`{"a":1,"b":1,"a":0,"b":0}`:                            "appears twice",
		strings.NewReplacer("X", `"ok":1,"by":{"name":"x"}}`, "Y", `"ok":1,"by":{"name":"y"}}`).Replace(
			`{"case_id":1,X {"case_id":1,Y {"case_id":2,X {"case_id":2,Y`): "differ in by.name",
	} {
		_, err := readAs(t, content, Select{})
		require.ErrorContains(t, err, want, content)
	}
}

func TestAnIndexOrADurationIsNoScore(t *testing.T) {
	for column, values := range map[string]string{
		"train_trial_index": "0 0 0 0", "index": "3 1 2 9", "Unnamed: 0": "0 1 2 3", "k": "1 2 3 4", "randomSeed": "7 7 8 8",
		"sample_id": "10 20 30 40", "created_at": "1767323045.5 1 2 3", "duration": "1 1 1 1", "latency_ms": "120 80 95 60",
		"Elapsed (s)": "0.5 0.25 1 2", "total_tokens": "10 20 30 40",
		"Duration (min)": "2 3 5 4", "latency_p50": "2 3 5 4", "execution_time_ns": "2 3 5 4", "cost_per_case": "2 3 5 4",
		"cost_per_1k_tokens": "2 3 5 4", "latency_per_token_ms": "2 3 5 4", "ms_per_token": "2 3 5 4",
		"time_to_correct_ms": "2 3 5 4", "successful_request_latency_ms": "2 3 5 4",
		"num_turns": "2 3 5 4", "#": "2 3 5 9", "level_0": "2 3 5 9", "seed_value": "2 3 5 9", "Unnamed: 0.1": "2 3 5 9",
	} {
		alone, beside := "case_id,"+column+"\n", "case_id,"+column+",ok\n"
		for i, value := range strings.Fields(values) {
			alone += fmt.Sprintf("c%d,%s\n", i, value)
			beside += fmt.Sprintf("c%d,%s,1\n", i, value)
		}
		_, err := readAs(t, alone, Select{})
		require.ErrorContains(t, err, "has no column of scores", column)

		s, err := readAs(t, beside, Select{})
		require.NoError(t, err, column)
		for _, axis := range s.Axes {
			require.True(t, axis.Name == "ok" || axis.Unbounded() && axis.Better == "lower", column)
		}
	}
	s, err := readAs(t, "case_id,rand_index,on_time,right_order,tokens_per_s\na,0.5,1,0,30\n", Select{})
	require.NoError(t, err)
	require.Equal(t, []string{"a:1 on_time=1 rand_index=0.5 right_order=0 tokens_per_s=30"}, listed(s))

	for _, name := range []string{"correct_steps", "passed_turns", "steps_per_second", "tokens_per_dollar"} {
		require.False(t, NamesExpense(name), name)
	}

	// A name rules a column out only where nobody chose it, and never gives a direction to one that was chosen.
	s, err = readAs(t, "case_id,profit_usd\na,3\n", Select{Scorer: "profit_usd"})
	require.NoError(t, err)
	require.Equal(t, "higher", s.Axes[0].Better)
	require.Contains(t, s.Notes[0], "give --lower profit_usd")
	s, err = readAs(t, "case_id,ok,flesch_index,latency\na,1,60,3\n", Select{Reported: []string{"flesch_index"}})
	require.NoError(t, err)
	require.Equal(t, []string{"a:1 flesch_index=60 latency=3 ok=1"}, listed(s))
	require.Empty(t, s.Stated)
}

func TestNestedScores(t *testing.T) {
	const nested = `{"case_id":"a","meta":{"id":"x","seed":7},"scores":{"f1":0.5,"judge":{"ok":true}},"stats":[{"mean":0.25}]}`
	for want, sel := range map[string]Select{
		"a:1 scores.f1=0.5 scores.judge.ok=1": {},
		"a:1 stats.0.mean=0.25":               {Scorer: "stats.0.mean"},
		"x:7 f1=0.5":                          {Columns: map[string]string{"case_id": "meta.id", "seed": "meta.seed", "f1": "scores.f1"}},
	} {
		s, err := readAs(t, nested, sel)
		require.NoError(t, err)
		require.Equal(t, []string{want}, listed(s))
	}
	s, err := readAs(t, `{"case_id":"a","ok":1,"meta":{"level":3}}`, Select{})
	require.NoError(t, err)
	require.Equal(t, []string{"a:1 ok=1"}, listed(s))

	_, err = readAs(t, `{"case_id":"a","stats":[{"mean":1}]}`, Select{})
	require.ErrorContains(t, err, "among: stats.0.mean")
}

func TestMapOfArms(t *testing.T) {
	for _, content := range []string{
		`{"old":{"q1":0,"q2":0,"q3":0},"gpt-4.1":{"q1":1,"q2":0}}`,
		`{"old":{"q1":{"score":0},"q2":{},"q3":{}},"gpt-4.1":{"q1":{"score":1},"q2":{"score":0}}}`,
	} {
		_, err := readAs(t, content, Select{})
		require.ErrorContains(t, err, "holds 2 arms")
		for _, arm := range []string{"gpt-4.1", "#2"} {
			s, err := readAs(t, content, Select{Arm: arm})
			require.NoError(t, err)
			require.Equal(t, []string{"q1:1 score=1", "q2:1 score=0"}, listed(s))
		}
	}
	s, err := readAs(t, `{"a":{"f1":1,"em":0,"ok":1}}`, Select{})
	require.NoError(t, err)
	require.Equal(t, []string{"a:1 em=0 f1=1 ok=1"}, listed(s))

	_, err = readAs(t, "{\"old\":{},\n\"new\":{\"a\":1,\n\"a\":0}}", Select{Arm: "new"})
	require.ErrorContains(t, err, `results:3: case "a" appears twice`)
}

func TestTotalsAreRefused(t *testing.T) {
	for _, content := range []string{
		`{"total_instances":50,"resolved_instances":20}`, `{"accuracy":0.8,"f1":0.7,"n":100}`,
		`{"model":"m","passRate":0.5,"numTests":8}`, `{"old":{"accuracy":0.5,"n":9},"new":{"accuracy":0.8,"n":9}}`,
	} {
		sel := Select{}
		if strings.Contains(content, "new") {
			sel.Arm = "new"
		}
		_, err := readAs(t, content, sel)
		require.ErrorContains(t, err, "holds totals", content)
	}
	for _, content := range []string{`{"count_words":true,"sum_list":false}`, `{"n_1":1,"n_2":0}`, `{"mean_of":1,"sort":0,"zip":1}`,
		`{"sum_list":1,"count_words":0,"median_of_two":1,"num_islands":1}`} {
		_, err := readAs(t, content, Select{})
		require.NoError(t, err, content)
	}
}

func TestRowWithTheAgentsOwnErrorKeepsItsScore(t *testing.T) {
	s, err := readAs(t, "case_id,ok,cost,error\na,1,1,\nb,0,2,AgentTimeoutError: 900 s\nc,0,3,max_steps\n"+
		"d,,4,AgentTimeoutError\ne,0,5,Too many errors from upstream (503)\nf,oops,6,AgentSetupTimeoutError\n", Select{})
	require.NoError(t, err)
	require.Equal(t, []string{"a:1 cost=1 ok=1", "b:1 cost=2 ok=0", "c:1 cost=3 ok=0", "d:1 lost", "e:1 lost", "f:1 lost"}, listed(s))
	require.Equal(t, 0.25, s.Means["ok"])
}

func TestGzippedTable(t *testing.T) {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, "case_id,ok\na,1\n")
	require.NoError(t, w.Close())
	require.Equal(t, []string{"a:1 ok=1"}, listed(mustRead(t, "r.csv.gz", packed.String())))
	require.Equal(t, []string{"b:1 ok=0"}, listed(mustRead(t, "r.csv.gz", packed.String(), "r.csv", "case_id,ok\nb,0\n")))
}
