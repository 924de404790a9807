package recorded

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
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
