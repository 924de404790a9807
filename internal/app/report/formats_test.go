package report

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

func TestMarkdownTextIsInert(t *testing.T) {
	for given, want := range map[string]string{
		"allow_missing, attempt=1/3":   "allow_missing, attempt=1/3",
		"a|b\n\n# c":                   "a\\|b `#` c",
		`a\|b`:                         `a\\\|b`,
		"<img src=x> &lt;":             "&lt;img src=x&gt; &amp;lt;",
		"ask @org/team on #12 or GH-3": "ask `@org/team` on `#12` or `GH-3`",
		"`@me`":                        "&#96;`@me`&#96;",
		"![a](https://a.example/b)":    "\\!\\[a\\](`https://a.example/b`)",
		"www.a.example :tada: $x$":     "`www.a.example` `:tada:` `$x$`",
		"*a* _b_ ~c~ \x1b":             "\\*a\\* \\_b\\_ \\~c\\~ \ufffd",
	} {
		require.Equal(t, want, Inert(given))
	}
	out := string(Markdown(&Run{Record: &results.Record{Warnings: []string{"---", "1. one"}}}))
	require.Contains(t, out, "- \\---\n- 1\\. one\n")
}

func parseJUnit(t require.TestingT, rec *results.Record) (parsed junitSuites) {
	data, err := JUnit(&Run{Record: rec})
	require.NoError(t, err)
	require.NoError(t, xml.Unmarshal(data, &parsed))
	return parsed
}

func TestOnlyARealAcceptancePassesInJUnit(t *testing.T) {
	for _, c := range []struct {
		verdict verdict.Verdict
		stamp   string
		want    junitCounts
		skipped int
	}{
		{verdict.Accepted, "signed", junitCounts{}, 0},
		{verdict.Accepted, "simulated", junitCounts{}, 2},
		{verdict.Rejected, "simulated", junitCounts{Failures: 2}, 0},
		{verdict.Unresolved, "", junitCounts{Errors: 2}, 0},
		{verdict.NeedsSignature, "", junitCounts{Errors: 2}, 0},
		{verdict.HeldAtSeal, "", junitCounts{Errors: 2}, 0},
		{verdict.Complete, "", junitCounts{}, 2},
		{verdict.Diagnostic, "diagnostic", junitCounts{}, 2},
		{"FROM_A_LATER_VERSION", "", junitCounts{Errors: 2}, 0},
	} {
		stamps := strings.Fields(c.stamp)
		row := results.Row{Arm: "new", Rule: "better", Outcome: c.verdict, Stamps: stamps}
		if c.verdict.Held() {
			row.Outcome = verdict.Accepted // which a hold overrules
		}
		got := parseJUnit(t, &results.Record{Run: "my-trial-1f0c", Verdict: c.verdict, Stamps: stamps, Rules: []results.Row{row}})
		c.want.Name, c.want.Tests = "my-trial", 2
		require.Equal(t, c.want, got.junitCounts, c.verdict)
		require.Equal(t, c.skipped, got.Suite.Skipped, c.verdict)
		for _, test := range got.Suite.Cases {
			require.Equal(t, []bool{c.want.Failures > 0, c.want.Errors > 0, c.skipped > 0}, []bool{test.Failure != nil, test.Error != nil, test.Skipped != nil})
			require.Contains(t, test.Output, stamped(string(c.verdict), stamps))
		}
	}
}

func TestJUnitIsXMLWhateverTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + "]]></failure>\"\x00\ufffe"
		row := results.Row{Arm: s, Rule: s, Question: s, Outcome: verdict.Rejected, Stamps: []string{s}}
		got := parseJUnit(t, &results.Record{Run: s, Verdict: verdict.Rejected, Reason: s, Stamps: row.Stamps, Rules: []results.Row{row}})
		require.Len(t, got.Suite.Cases, 2)
		require.Contains(t, got.Suite.Cases[0].Failure.Detail, "]]></failure>")
	})
}

func TestRowsWithoutNumbersSayWhy(t *testing.T) {
	run := &Run{Dir: t.TempDir(), Record: &results.Record{Verdict: verdict.NeedsSignature, Rules: []results.Row{
		{Arm: "same", Rule: "safe", Axis: "correct", Test: verdict.HoldsWithin, Threshold: new(0.1), Outcome: verdict.Accepted, Stamps: []string{"unchanged"}},
		{Arm: "same", Rule: "legal", Question: "Was it read?", Outcome: verdict.NeedsSignature},
	}}}
	html, err := HTML(run)
	require.NoError(t, err)
	junit, err := JUnit(run)
	require.NoError(t, err)
	for _, out := range [][]byte{html, junit, Markdown(run)} {
		for _, want := range []string{"holds_within 0.1", "unchanged", "Not played", "Was it read?"} {
			require.Contains(t, string(out), want)
		}
		require.NotContains(t, string(out), "0.000")
	}
	require.NotContains(t, string(html), "<svg")
}

func TestAPassThatIsNotUpheldIsNeitherGreenNorChosen(t *testing.T) {
	passing := func(arm string) results.Row {
		return results.Row{Arm: arm, Rule: "better", Axis: "correct", Test: verdict.Beats, Outcome: verdict.Accepted}
	}
	rec := &results.Record{
		Rules:  []results.Row{passing("first"), passing("second")},
		Choice: &results.Choice{By: "lowest", Axis: "cost", Units: 9, Contenders: []results.Contender{{Arm: "first"}, {Arm: "second"}}},
	}
	conclude.Gated(rec, "runs/trial")
	shown := func(arm string) (page string, junit junitSuites) {
		run := &Run{Dir: t.TempDir(), Record: rec}
		run.withdraw(map[string]*verdict.Hold{arm: {Reason: "too many started", Next: "test it again"}})
		html, err := HTML(run)
		require.NoError(t, err)
		require.Contains(t, string(html), "too many started")
		require.Equal(t, 1, strings.Count(string(html), `<tbody class="pass`))
		return string(html), parseJUnit(t, run.Record)
	}
	page, junit := shown("first")
	require.Contains(t, page, `id="verdict" class="card wait"`)
	require.Contains(t, page, "first: test it again")
	require.NotContains(t, page, "chosen:")
	require.Equal(t, 2, junit.Errors)

	page, junit = shown("second")
	require.Contains(t, page, `id="verdict" class="card pass"`)
	require.Contains(t, page, "chosen: <b>first</b>")
	require.Equal(t, 1, junit.Errors)
}

func TestAUsersTextCannotTurnAPagesNumbersRound(t *testing.T) {
	const value = "\u202eevil"
	page, err := HTML(&Run{Dir: t.TempDir(), Record: &results.Record{
		Reason: value + " (30)",
		Slices: []results.Slice{{Column: "two\nlines", Value: value, Units: 30}},
	}})
	require.NoError(t, err)
	require.NotContains(t, string(page), "\u202e")
	require.Contains(t, string(page), "by two lines")
}
