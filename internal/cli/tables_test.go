package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

func TestATableFitsTheScreenAndLosesNothing(t *testing.T) {
	word := rapid.StringMatching(`[a-zé]{1,45}`)
	rapid.Check(t, func(t *rapid.T) {
		table := display.Table{Title: "title", Headings: rapid.SliceOfN(word, 2, 12).Draw(t, "headings")}
		said := append([]string{"simulated"}, table.Headings...)
		for range 3 {
			line := display.Line{Chosen: rapid.Bool().Draw(t, "chosen"), Stamps: []string{"simulated", word.Draw(t, "stamp")}}
			for range table.Headings {
				line.Entries = append(line.Entries, display.Entry{Text: word.Draw(t, "entry")})
			}
			table.Lines = append(table.Lines, line)
			said = append(append(said, line.Texts()...), line.Stamps...)
		}
		var out strings.Builder
		printTables(newTerminal(&out, io.Discard), table)
		for line := range strings.SplitSeq(out.String(), "\n") {
			require.LessOrEqual(t, text.Width(line), screenWidth, line)
		}
		for _, s := range said {
			require.Contains(t, out.String(), s)
		}
	})
}

func printed(rec *results.Record) string {
	var out strings.Builder
	printNumbers(newTerminal(&out, io.Discard), rec, display.NewOverview(rec))
	return out.String()
}

// twoCandidates is a record in which both arms have 0.75 against 0.5, and have this verdict.
func twoCandidates(v verdict.Verdict, first string) *results.Record {
	rec := &results.Record{Verdict: v}
	for _, arm := range []string{first, "b"} {
		rec.Rules = append(rec.Rules, results.Row{
			Arm: arm, Rule: "good", Axis: "correct", Outcome: v, ArmVerdict: v, Units: 60, Scale: conclude.Difference,
			Incumbent: new(0.5), Candidate: new(0.75), Estimate: new(0.25), Low: new(0.125), High: new(0.375),
		})
		for _, axis := range []string{"cost", "seconds"} {
			rec.Ungated = append(rec.Ungated, results.Row{Arm: arm, Axis: axis, Incumbent: new(0.00005), Candidate: new(0.5)})
		}
	}
	return rec
}

func TestNamesStayBesideTheirNumbers(t *testing.T) {
	out := printed(twoCandidates(verdict.NeedsSignature, "通义千问"))
	require.Contains(t, out, "\nincumbent -   ")
	require.Contains(t, out, "\n通义千问  NEEDS_SIGNATURE")

	rec := twoCandidates(verdict.NeedsSignature, "a")
	rec.Chosen = "a"
	require.Regexp(t, `\n  incumbent +- +0.500`, printed(rec))
}

func TestManyArmsSlicesKeepEachArmsOwnNumbers(t *testing.T) {
	rec := twoCandidates(verdict.Unresolved, "a")
	early := rec.Rules[1]
	early.Units, early.Stamps = 20, []string{"stopped_early=20/60"}
	doubted := early
	doubted.Rule, doubted.Test, doubted.Where = "slices", verdict.Slices, "topic=tax"
	rec.Slices = []results.Slice{
		conclude.Slice(rec.Rules[0], "topic", "tax", results.NotShownWorse),
		conclude.Slice(early, "topic", "tax", results.InDoubt),
		conclude.Slice(rec.Rules[0], "language", "de", results.DecidesNothing),
	}
	rec.Rules = append(rec.Rules, doubted)
	out := printed(rec)
	require.Contains(t, out, `
topic  a            b
                    stopped_early=20/60
tax    +0.250 (60)  +0.250~ (20)
`)
	require.Contains(t, out, "in doubt on topic=tax\n")
	require.Contains(t, out, `"~" is in doubt.`)
	require.NotContains(t, out, "no slice shown worse")
	require.Regexp(t, `\nde +0.500 +0.750 +\+0.250 \[\+0.125, \+0.375\] +60\n`, out)
}

func TestTheChoicesNumbersAreShownIfTheArmsLinesLackThem(t *testing.T) {
	rec := twoCandidates(verdict.Accepted, "a")
	rec.Chosen = "a"
	rec.Choice = &results.Choice{
		By: "lowest", Axis: "cost", Units: 20,
		Contenders: []results.Contender{{Arm: "a", Value: new(0.5)}, {Arm: "b", Value: new(0.5)}},
	}
	require.NotContains(t, printed(rec), "The choice")

	rec.Choice.Contenders[0].Value = new(0.00025)
	require.Contains(t, printed(rec), "on the 20 units that these all played\n  arm  cost\n* a    $0.000250  chosen\n  b    $0.500000\n")
	rec.Ungated = nil // as when the incumbent has no price
	require.Contains(t, printed(rec), "* a    $0.00025  chosen\n")
}
