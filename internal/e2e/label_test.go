package e2e

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/verdict"
)

// awaitingPeople is a gated run of sixteen cells, held for its labels.
func awaitingPeople(t *testing.T) (dir, run string) {
	dir = t.TempDir()
	put(t, dir, "gate.cue", `rules: better: {axis: "good", beats: "noise"}`)
	put(t, dir, "s.cue", fmt.Sprintf(`purpose: {question: "Is it better?", if_accepted: "keep it", if_rejected: "drop it"}
arms: {incumbent: model: simulated: care: 0, challenger: model: simulated: care: 1}
judge: "human"
scenes: s: {
	cases: [for n in [1, 2, 3, 4, 5, 6, 7, 8] {id: "ticket-\(n)", q: %q + "\n\u001b[2J\(n)"}]
	ask: "{{q}}"
	axes: good: rubric: {question: "Is it done?", fields: ["input", "text"], labels: {yes: 1, no: 0}}
}
gate: "gate.cue"`, awkward))
	masterwork(t, dir, ok, "freeze", "s.cue")
	rec := record(t, dir, []int{4}, "s.cue")
	require.Equal(t, verdict.HeldForLabelling, rec.Verdict)
	require.Empty(t, rec.Warnings, "they would quote a reply beside its arm")
	return dir, rec.Dir
}

func TestLabelsGoThroughASpreadsheetAndBack(t *testing.T) {
	t.Parallel()
	dir, run := awaitingPeople(t)
	masterwork(t, dir, ok, "label", run, "--export", "sheet.csv")
	masterwork(t, dir, []int{2}, "label", run, "--export", "sheet.csv")
	sheet := get(t, dir, "sheet.csv")
	require.NotRegexp(t, `incumbent|challenger|ticket-`, sheet)
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(sheet, "\ufeff"))).ReadAll()
	require.NoError(t, err)
	require.Equal(t, []string{"id", "question", "input", "text", "choices", "label", "reason"}, rows[0])
	for _, row := range rows[1:] {
		require.True(t, strings.HasPrefix(row[2], "'"+awkward), row[2])
		row[5] = map[bool]string{true: "Yes ", false: "NO"}[row[3] == "Done."]
	}
	slices.Reverse(rows[1:])
	bring := func(code int, flags ...string) string {
		var saved strings.Builder
		w := csv.NewWriter(&saved)
		w.Comma, w.UseCRLF = ';', true
		require.NoError(t, w.WriteAll(rows))
		put(t, dir, "sheet.csv", saved.String())
		return masterwork(t, dir, []int{code}, append([]string{"label", run, "--import", "sheet.csv"}, flags...)...)
	}

	first := slices.Clone(rows[1])
	for column, wrong := range map[int]string{0: "L000000000000000", 5: "maybe"} {
		rows[1][column] = wrong
		bring(2)
		copy(rows[1], first)
	}
	rows[1][5] = ""
	require.Contains(t, bring(0), "saved 15 labels")
	require.Contains(t, record(t, dir, []int{4}, "s.cue").Reason, "1 of 16 cells")
	copy(rows[1], first)
	require.Contains(t, bring(0), "saved 1 label;")
	rec := record(t, dir, ok, "s.cue")
	require.Equal(t, []string{"simulated", "attempt=1/1"}, rec.Stamps)
	require.Equal(t, 1.0, *rec.Rules[0].Estimate)

	rows[1][5] = map[bool]string{false: "no", true: "yes"}[first[5] == "NO"]
	bring(2)
	require.Contains(t, bring(0, "--relabel"), "DIAGNOSTIC")
	rec = record(t, dir, ok, "s.cue")
	require.Equal(t, verdict.Diagnostic, rec.Verdict)
	require.Contains(t, rec.Stamps, "relabelled")
	require.Equal(t, 1, rec.Judge.Replaced)
	masterwork(t, dir, ok, "verify", run)
}

func TestLabellingInTheTerminalStopsAndGoesOn(t *testing.T) {
	t.Parallel()
	dir, run := awaitingPeople(t)
	typed := func(keys string, flags ...string) string {
		cmd := command(dir, append([]string{"label", run}, flags...)...)
		cmd.Stdin = strings.NewReader(keys)
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		require.NotRegexp(t, `incumbent|challenger|ticket-|\x1b`, string(out))
		return string(out)
	}
	out := typed("what\n1\nb\nn: too vague\ns\nyes\nq\n")
	require.Contains(t, out, "Type one of: [1] yes   [2] no.")
	require.Contains(t, out, "saved 2 labels; 2 of 16")
	require.Contains(t, get(t, dir, run, "journal.jsonl"), `"label":"no","reason":"too vague"`)
	require.Contains(t, typed(strings.Repeat("y\n", 14)), "saved 14 labels; 16 of 16")

	// Before the verdict, a replaced label stamps the run, which still decides.
	require.Contains(t, typed("y\n", "--relabel"), "saved 1 label")
	rec := record(t, dir, []int{3}, "s.cue")
	require.Contains(t, rec.Stamps, "relabelled")
}
