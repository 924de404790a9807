package comment

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// madeUpKey is in two parts, so that no scanner takes it for a real one.
const madeUpKey = "sk-proj-" + "Zx81kQ7vB2mN4pL9rT6wY3cH5jD0fG8sA1eU"

func TestExcerptIsShortAndInert(t *testing.T) {
	require.Equal(t, "`@ada` \\| \\!\\[a\\](`http://b.example`) &lt;img&gt; `#12` \\[secret\\]",
		excerpt("@ada |\n\n![a](http://b.example) <img> #12 "+madeUpKey))

	// The key lies across the cut.
	long := excerpt(strings.Repeat("é ", 50) + madeUpKey + strings.Repeat(" then", 1000) + " It is 9")
	require.NotContains(t, long, "Zx81")
	require.Regexp(t, `^é é .* … .* It is 9$`, long)
	require.Less(t, utf8.RuneCountInString(long), longestText+10)
}

func TestHeldRunShowsNoSecretAndNoScore(t *testing.T) {
	said := "the program printed " + madeUpKey
	rec := &results.Record{Verdict: verdict.HeldAtSetpoint, Reason: said, Warnings: []string{said}}
	rec.Rules = []results.Row{{Arm: "new", Axis: "correct", Candidate: new(0.625)}}
	body := Of(&report.Run{Record: rec}).markdown("trial.cue", "abc", "page")
	require.Equal(t, 2, strings.Count(body, `the program printed \[secret\]`))
	require.NotContains(t, body, "0.625")
}

func TestLongBodyKeepsItsVerdictAndFits(t *testing.T) {
	tables := strings.Repeat("| é | 0.5 | simulated |\n\n", 5000)
	body := Body{verdict: "## REJECTED\n\n<details>\n\n" + tables + "</details>\n", cases: "### Cases\n\n" + tables}
	got := body.markdown("trial.cue", "abc", "page")
	const forMarker = 200
	require.Less(t, len(got), 65536-forMarker)
	require.Contains(t, got, "## REJECTED")
	require.Regexp(t, `simulated \|\n\n</details>\n\nThe rest is too long.*\n\n### Cases`, got)
}
