package display

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// measuredRow is a row in which the incumbent has 0.5, on 100 units.
func measuredRow(arm, rule, axis string, mean float64, outcome verdict.Verdict) results.Row {
	gain := mean - 0.5
	return results.Row{
		Arm: arm, Rule: rule, Axis: axis, Test: verdict.Beats, Outcome: outcome, Units: 100, Scale: conclude.Difference,
		Incumbent: new(0.5), Candidate: &mean, Estimate: &gain, Low: new(gain - 0.1), High: new(gain + 0.1),
	}
}

func spelled(t Table) (lines []string) {
	for _, line := range t.Lines {
		lines = append(lines, strings.Join(append(line.Texts(), line.Remarks...), " | "))
	}
	return lines
}

func TestTheMainAxisIsTheQualityThatWasAskedAbout(t *testing.T) {
	row := func(rule, axis, where string) results.Row { return results.Row{Rule: rule, Axis: axis, Where: where} }
	for want, rows := range map[string][]results.Row{
		"polite":                  {row("legal", "", ""), row("cheap", "cost", ""), row("tax", "correct", "topic=tax"), row("kind", "polite", "")},
		"correct":                 {row("tax", "correct", "topic=tax"), row("", "polite", ""), row("", "correct", "")},
		"correct where topic=tax": {row("tax", "correct", "topic=tax"), row("", "polite", "")},
		"brief":                   {row("cheap", "cost", ""), row("", "tokens", ""), row("", "brief", "")},
		"score":                   {row("", "level", ""), row("", "passed", ""), row("", "score", "")},
		"tone":                    {row("kind", "tone", ""), row("right", "correct", "")},
		"cost":                    {row("", "tokens", ""), row("cheap", "cost", "")},
	} {
		require.Equal(t, want, Measured(mainRow(&results.Record{Rules: rows}, rows)))
	}
}

func TestAnOverviewHasALineForEachArm(t *testing.T) {
	inSlice := measuredRow("dear", "cheap", "cost", 9, verdict.Rejected)
	inSlice.Where = "topic=tax"
	early := measuredRow("dear", "better", "correct", 0.9, verdict.Accepted)
	early.Units, early.Incumbent = 20, new(0.6)
	rec := &results.Record{
		Rules:   []results.Row{early, inSlice, measuredRow("good", "better", "correct", 0.8, verdict.Accepted)},
		Ungated: []results.Row{measuredRow("dear", "", "cost", 2, ""), measuredRow("good", "", "cost", 0.0012, "")},
		Choice:  &results.Choice{By: specs.FirstOf, Contenders: []results.Contender{{Arm: "good"}}, Unplayed: []string{"last"}},
	}
	conclude.Gated(rec, "runs/trial")
	o := NewOverview(rec)
	require.Equal(t, []string{
		"incumbent | - | 0.500 | - | $0.5000",
		"good | ACCEPTED | 0.800 | +0.300 [+0.200, +0.400] | $0.0012 | chosen: the first that was accepted",
		"dear | REJECTED | 0.900 | +0.400 [+0.300, +0.500] | $2.0000 | on 20 units | by rule cheap",
		"last | not played | - | - | -",
	}, spelled(o.Table()))
	require.Len(t, o.OtherTables(), 1)
	require.Contains(t, o.OtherTables()[0].Title, "where topic=tax")
	require.Equal(t, append(conclude.Choosing(rec), "dear, rule cheap: not better by enough for beats noise where topic=tax"), o.Reason())

	rec.Verdict = verdict.HeldAtGate
	require.Nil(t, NewOverview(rec))
	require.Nil(t, NewOverview(&results.Record{Rules: []results.Row{early, inSlice}}))
}

func TestAShortReasonKeepsWhatItDoesNotKnow(t *testing.T) {
	rec := &results.Record{Rules: []results.Row{
		measuredRow("a", "better", "correct", 0.5, verdict.Unresolved),
		measuredRow("b", "better", "correct", 0.55, verdict.Unresolved),
		measuredRow("c", "better", "correct", 0.9, verdict.Accepted),
	}}
	conclude.Gated(rec, "runs/trial")
	rec.Reason += "\nb, rule better: in other words\nand a last line"
	require.Equal(t, []string{
		"passed every rule: c",
		"b, rule better: in other words",
		"and a last line",
		"a, b, rule better: 100 units could not settle beats noise. No grid of a practical size would settle it.",
	}, NewOverview(rec).Reason())
}

func TestSlicesSayWhetherTheyDecide(t *testing.T) {
	row := measuredRow("new", "", "correct", 0.2, "")
	tables := SliceTables([]results.Slice{
		conclude.Slice(row, "topic", "tax", results.ShownWorse),
		conclude.Slice(row, "topic", "", results.TooSmall),
		conclude.Slice(row, "language", "de", results.DecidesNothing),
	})
	require.Len(t, tables, 2)
	require.Equal(t, []string{
		"tax | 0.500 | 0.200 | -0.300 [-0.400, -0.200] | 100 | shown worse",
		"(blank) | 0.500 | 0.200 | -0.300 [-0.400, -0.200] | 100 | too small to tell",
	}, spelled(tables[0]))
	require.Equal(t, "correct by topic, as the gate tested it", tables[0].Title)
	require.Equal(t, "correct by language, which decides nothing", tables[1].Title)
}

func TestJudgeTablesGiveTheVotesAndTheAudit(t *testing.T) {
	tables := JudgeTables(&results.Record{
		Preferences: []results.Preference{{Arm: "new", Axis: "nicer", Wins: 9, Ties: 4, Losses: 2, Identical: 1, Voted: 14, OrderChanged: 3, Unequal: 10, LongerWon: 7}},
		Audits:      []results.Audit{{Arm: "new", Axis: "nicer", Units: 40, Labels: 80, Agreed: 71, Bias: 0.05, Low: -0.1, High: 0.2}},
	})
	require.Equal(t, []string{"new | 9 | 4 | 2 | 3 of 14 | 7 of 10 | 1 tie between identical replies, with no vote"}, spelled(tables[0]))
	require.Equal(t, []string{"new | 40 | 71 of 80 | +0.050 [-0.100, +0.200]"}, spelled(tables[1]))
	require.Contains(t, strings.Join(tables[1].Notes, " "), "can miss a small bias")
}

func sliceRow(arm, where string, outcome verdict.Verdict) results.Row {
	r := measuredRow(arm, "slices", "correct", 0.1, outcome)
	r.Test, r.Where, r.Worse = verdict.Slices, where, outcome == verdict.Rejected
	return r
}

func TestAReasonLeadsWithTheArmsThatGaveTheVerdict(t *testing.T) {
	rec := &results.Record{Stamps: []string{"standing"}, Rules: []results.Row{
		measuredRow("open", "better", "correct", 0.5, verdict.Unresolved),
		measuredRow("good", "better", "correct", 0.9, verdict.Accepted),
		measuredRow("harms", "better", "correct", 0.9, verdict.Accepted),
		sliceRow("harms", "topic=tax", verdict.Rejected),
		sliceRow("harms", "topic=law", verdict.Rejected),
	}}
	conclude.Gated(rec, "runs/trial")
	require.Equal(t, []string{
		"harms, rule slices: shown worse on topic=tax, topic=law",
		"passed every rule: good",
		"open, rule better: 100 units could not settle beats noise. No grid of a practical size would settle it.",
	}, NewOverview(rec).Reason())
}

func TestOnlyAttemptsThatFollowOneAnotherAreJoined(t *testing.T) {
	given := strings.Fields("simulated attempt=1/7 signed attempt=2/7 attempt=3/7 attempt=5/7 attempt=6/9")
	require.Equal(t, strings.Fields("simulated attempt=1-3/7 signed attempt=5/7 attempt=6/9"), JoinAttempts(given))
}
