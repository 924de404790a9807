package recorded

import (
	"archive/zip"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachFormatGivesItsCasesColumnsAndKeepsItsHash(t *testing.T) {
	const scored = `"target":"4","scores":{"match":{"value":"C"}}`
	header := `{"status":"success",` + inspectEval + `}`
	for name, c := range map[string]struct{ content, want string }{
		"Inspect": {
			`{"status":"success",` + inspectEval + `,"samples":[` + sample("1", 1, scored+`,"metadata":{"topic":"tax"}`) + `]}`,
			`{"target":"4","topic":"tax"}`,
		},
		"Inspect in chunks": {
			archive(t, zip.Deflate, "header.json", header, "samples/1_epoch_1/sample.json", sample("1", 1, scored),
				"samples/1_epoch_1/metadata.json", `{"target":"own"}`),
			`{"target":"own"}`,
		},
		"promptfoo": {
			`{"promptIdx":0,"provider":{"id":"m"},"success":true,"score":1,"vars":{"to":"de"},"testCase":{"description":"d","metadata":{"to":"x","n":1}}}`,
			`{"description":"d","n":1,"to":"de"}`,
		},
		"lm-evaluation-harness": {`{"doc_id":0,"doc":{"subject":"law"},"metrics":["acc"],"acc":1}`, `{"subject":"law"}`},
		"DeepEval": {
			`{"metricsScores":[],"testCases":[{"name":"a","success":true,"tags":["x"],"additionalMetadata":{"topic":"tax"},"metadata":"odd",` +
				`"metricsData":[` + grade("Tone", 1, 0.5, true) + `]}]}`,
			`{"tags":["x"],"topic":"tax"}`,
		},
		"tau-bench": {`[{"task_id":1,"trial":0,"reward":1,"info":{"task":{"user_id":"mia"}}}]`, `{"user_id":"mia"}`},
		"table":     {"case_id,seed,question,topic,error,passed\n1,1,Why?,tax,,true\n", `{"question":"Why?","topic":"tax"}`},
		"map":       {`{"q1":{"passed":true,"topic":"tax"}}`, `{"topic":"tax"}`},
	} {
		with, err := readAs(t, c.content, Select{CaseColumns: true})
		require.NoError(t, err, name)
		columns, _ := json.Marshal(with.Cells[0].Columns.Row().All())
		require.JSONEq(t, c.want, string(columns), name)

		without, err := readAs(t, c.content, Select{})
		require.NoError(t, err, name)
		require.Empty(t, without.Cells[0].Columns, name)
		hashed, _ := json.Marshal(without.Cells)
		alike, _ := json.Marshal(with.Cells)
		require.Equal(t, string(hashed), string(alike), name)
	}
}
