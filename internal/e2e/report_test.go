package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/cli"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

func TestReportFiltersARunsTranscripts(t *testing.T) {
	browser := chromium(t, need(t, "MASTERWORK_CHROMIUM", "the path of a Chromium binary"))
	dir, listener := t.TempDir(), httptest.NewServer(&server{})
	defer listener.Close()
	require.NoError(t, furnish(dir, listener.URL+"/v1"))
	// The incumbent gets 50 sums right, and new 90.
	put(t, dir, "poor.md", "right=45")
	put(t, dir, "trial.cue", get(t, dir, "trial.cue")+`arms: poor: {model: _model, system: "poor.md"}`)
	masterwork(t, dir, ok, "freeze", "trial.cue")
	run := record(t, dir, ok, "trial.cue").Dir
	page := openTab(browser, filepath.Join(dir, strings.TrimSpace(masterwork(t, dir, ok, "report", run))))

	require.Contains(t, page.text("#count"), "1–20 of 100")
	require.Equal(t, 20*3, page.count(".task .play"))
	// The incumbent spends no attempt, so only the candidates' numbers have a stamp here.
	require.Zero(t, page.count(".play + .play .scores:not(:has(.stamp)), .row:not(:has(.stamp))"))
	require.Zero(t, page.count("#scenes tbody tr:not(:has(.stamp))"))
	require.Equal(t, 2, page.count("#arms tbody .stamp"))
	require.Equal(t, 2, page.count("#cost tbody .stamp"))
	require.Contains(t, page.text(".candidate.pass"), "new, by all its rules: ACCEPTED")
	markdown := masterwork(t, dir, ok, "report", run, "--format", "markdown")
	require.Regexp(t, `\| new \| ACCEPTED .* attempt=1/2 \|\n\| poor \| `, markdown)
	page.click("#preambles summary")
	require.Contains(t, page.text("#preambles"), "right=45")

	page.click("#changed")
	require.Contains(t, page.text("#count"), "1–20 of 45")
	require.Equal(t, 20, page.count(".task:has(.score.pass, .score.fail)"))
	page.click(`[data-step="1"]`)
	page.click(`#foot [data-step="1"]`)
	require.Contains(t, page.text("#count"), "41–45 of 45")
	require.Equal(t, 2, page.count(`[data-step="1"]:disabled`))

	page.MustElement("#arm").MustSelect("poor")
	require.Equal(t, 5*2, page.count(".task .play"))
	require.Equal(t, 5, page.count(".score.fail"))
	page.click("#better")
	require.Contains(t, page.text("#count"), "Nothing matches")

	page.click("#all")
	page.MustElement("#search").MustInput("WHAT IS 42 +")
	require.Equal(t, 1, page.count(".task"))
	require.Contains(t, page.text(".task"), "What is 42 + 7?")
	page.quiet(t)
}

// eightArms plays eight arms on twelve topics. The arm distill is wrong on every tax case, and on no other that
// the incumbent gets right. The arm small is the cheapest of the rest.
func eightArms(t *testing.T) (dir, printed string) {
	dir, listener := t.TempDir(), httptest.NewServer(&server{})
	defer listener.Close()
	require.NoError(t, furnish(dir, listener.URL+"/v1"))
	cases := "topic,a,b,answer\n"
	for a := 1; a <= 100; a++ {
		topic := fmt.Sprint("topic", a%11)
		if hardness := a * 37 % 100; hardness >= 65 && hardness < 90 {
			topic = "tax"
		}
		cases += fmt.Sprintf("%s,%d,7,%d\n", topic, a, a+7)
	}
	put(t, dir, "cases.csv", cases)
	spec := strings.ReplaceAll(get(t, dir, "trial.cue"), "arms: ", "// ")
	for i, arm := range []string{"incumbent", "large", "legacy", "medium", "tuned", "terse", "small", "distill"} {
		put(t, dir, arm+".md", fmt.Sprint("right=", []int{90, 93, 90, 91, 92, 90, 90, 65}[i], " ", arm))
		const line = "arms: %s: {system: \"%[1]s.md\", model: {_model, price: {input: %d, output: 1}}}\n"
		spec += fmt.Sprintf(line, arm, 256>>i)
	}
	put(t, dir, "trial.cue", spec)
	put(t, dir, "gate.cue", `rules: good: {axis: "correct", holds_within: 0.2}, slices: "topic", choose: lowest: "cost"`)
	masterwork(t, dir, ok, "freeze", "trial.cue")
	return dir, masterwork(t, dir, ok, "run", "trial.cue")
}

func TestEightArmsAtAGlance(t *testing.T) {
	dir, printed := eightArms(t)
	lines := strings.Split(printed, "\n")
	for _, line := range lines {
		require.LessOrEqual(t, len(line), 80, line)
	}
	first := strings.Join(lines[:13], "\n")
	require.Regexp(t, `\n  incumbent .*\n\* small +ACCEPTED +0.900 +\+0.000 \[.*\] +\$0.000\d+ .*\n +chosen: the lowest cost`, first)
	require.Regexp(t, `\n! distill +REJECTED .*\n +shown worse on topic=tax: correct -1.000 \[`, first)
	require.Regexp(t, `\ntax \(25\) .* -1.000!\n`, printed)
	require.Contains(t, printed, "no slice shown worse: small, large, legacy, medium, tuned, terse\n")
	require.Contains(t, printed, "too small to tell: topic=topic")
	require.Contains(t, printed, "  chosen: small, ")
	require.NotContains(t, printed, "shown to lie in")
	require.Regexp(t, `small +ACCEPTED \(chosen\)`, masterwork(t, dir, ok, "log"))

	run := record(t, dir, ok, "trial.cue").Dir
	markdown := masterwork(t, dir, ok, "report", run, "--format", "markdown")
	require.Regexp(t, `\| \*\*small\*\* \| ACCEPTED .* \*\*chosen: `, markdown)
	junit := masterwork(t, dir, ok, "report", run, "--format", "junit")
	require.Regexp(t, `classname="trial.distill" name="slices: correct where topic=tax">\s*<failure`, junit)

	t.Run("page", func(t *testing.T) {
		browser := chromium(t, need(t, "MASTERWORK_CHROMIUM", "the path of a Chromium binary"))
		page := openTab(browser, filepath.Join(dir, strings.TrimSpace(masterwork(t, dir, ok, "report", run))))
		require.Equal(t, "chosen: small", page.text("#chosen"))
		require.Contains(t, page.text("#arms tbody.alarming"), "shown worse on topic=tax")
		require.Equal(t, 1, page.count("#slices td.alarming"))
		require.Contains(t, page.MustElement(".chart .chosen .caption").MustProperty("textContent").Str(), "small")
		// distill, small, tuned and large each measured better than every cheaper arm.
		require.Equal(t, 4, page.count(".chart .on-front"))
		require.Equal(t, 8, page.count(".chart .caption"))
		require.Zero(t, page.MustEval(`() => {
			const boxes = [...document.querySelectorAll(".chart .caption, .chart .dot")].map((e) => e.getBBox());
			const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
			return boxes.filter((a) => boxes.some((b) => a !== b && meet(a, b))).length;
		}`).Int(), "captions overlap")
		page.MustSetViewport(360, 800, 1, false)
		require.True(t, page.MustEval(`() => document.documentElement.scrollWidth <= innerWidth`).Bool(), "the page scrolls sideways")
		page.quiet(t)
	})
}

// reportOf stores cells that no spec could give, and reports them while the
// journal is still locked. The candidate is better on every other case.
func reportOf(tb testing.TB, rec *results.Record, cases int, play func(arm string, n int) cell.Play) string {
	tb.Helper()
	dir, candidate := tb.TempDir(), rec.Rules[0].Arm
	journal, err := results.OpenJournal(dir)
	require.NoError(tb, err)
	defer journal.Close()
	require.NoError(tb, journal.Begin(results.Header{ID: "test"}, 0))
	for n := range cases {
		for i, arm := range []string{"incumbent", candidate} {
			p := play(arm, n)
			p.Arm, p.CaseID, p.Seed, p.Status = arm, p.CaseID+strconv.Itoa(n), 1, cell.Done
			require.NoError(tb, journal.AddPlay(p))
			require.NoError(tb, journal.AddScores(p.Key, []cell.Score{{Axis: rec.Axes[0].Name, Value: new(float64(i * n % 2))}}))
		}
	}
	rec.Format = results.Format
	require.NoError(tb, results.Write(dir, journal, rec))
	require.Zero(tb, cli.Main([]string{"report", dir}, io.Discard, os.Stderr))
	return filepath.Join(dir, "report.html")
}

func TestAReportWithholdsLabelsWhilePeopleAreAskedForTheirs(t *testing.T) {
	for v, isShown := range map[verdict.Verdict]bool{verdict.HeldForLabelling: false, verdict.HeldAtMeasurement: true} {
		rec := &results.Record{Verdict: v, Axes: []verdict.Axis{{Name: "polite", Kind: cell.Judged}}, Rules: []results.Row{{Arm: "new"}}}
		page := get(t, "", reportOf(t, rec, 2, func(string, int) cell.Play { return cell.Play{Text: "thank you"} }))
		require.Contains(t, page, "thank you")
		require.Equal(t, isShown, strings.Contains(page, `"v":{"0":1}`), v)
		require.Equal(t, isShown, strings.Contains(page, `id="scenes"`), v)
	}
}

func TestMarkupInAReportStaysText(t *testing.T) {
	browser := chromium(t, need(t, "MASTERWORK_CHROMIUM", "the path of a Chromium binary"))
	var calls atomic.Int32
	listener := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	defer listener.Close()
	markup := `"></script></title></svg><script>window.ran=1</script><img src="` + listener.URL + `" onerror="window.ran=1"><!--<script>`
	rec := &results.Record{
		Run: markup, Verdict: verdict.Rejected, Reason: markup, Next: markup, Stamps: []string{markup}, Warnings: []string{markup},
		Axes: []verdict.Axis{{Name: markup}}, Rules: []results.Row{{Arm: markup, Rule: markup, Axis: markup, Question: markup, Estimate: new(0.5)}},
	}
	page := openTab(browser, reportOf(t, rec, 4, func(_ string, n int) cell.Play {
		key := cell.Key{Scene: markup, CaseID: markup}
		return []cell.Play{
			{Key: key, Events: []cell.Event{{Type: cell.ToolCall, Tool: markup, Content: markup}}},
			{Key: key}, // as another tool's results may be
			{Key: key, Text: "first" + strings.Repeat("x", 1e5) + "last"},
			{Key: key, Events: make([]cell.Event, 150)},
		}[n]
	}))

	for _, place := range []string{"h1", "#verdict", "#warnings", "#rules h3", "#scenes td", ".task h3", ".task .play + .play h4", ".score", ".task small", ".task pre"} {
		require.Contains(t, page.text(place), markup, place)
	}
	require.Equal(t, 2, page.count("script, img"))
	require.True(t, page.MustEval(`() => window.ran === undefined`).Bool())
	require.Contains(t, page.text(".task:nth-child(2)"), "No transcript was recorded")
	require.Regexp(t, `^firstx+\s*\[80009 bytes left out\]\s*x+last$`, page.text(".task:nth-child(3) pre"))
	require.Contains(t, page.text("#shortened"), "1 text of more than 20000 bytes")
	page.click(".task button")
	require.Equal(t, 150+100, page.count(".task:nth-child(4) pre"))
	page.MustSetViewport(360, 800, 1, false)
	require.True(t, page.MustEval(`() => document.documentElement.scrollWidth <= innerWidth`).Bool(), "the page scrolls sideways")
	page.quiet(t)

	// Had anything got through, the policy would still keep it from calling out.
	require.Equal(t, "refused", page.MustEval(`url => fetch(url, {mode: "no-cors"}).then(() => "sent", () => "refused")`, listener.URL).Str())
	require.Zero(t, calls.Load())
}

// BenchmarkReportOpens times a 20,000-cell report from a new tab to the frame
// after its first transcripts are drawn. No two replies are the same.
func BenchmarkReportOpens(b *testing.B) {
	path := os.Getenv("MASTERWORK_CHROMIUM")
	if path == "" {
		b.Skip("set MASTERWORK_CHROMIUM to the path of a Chromium binary")
	}
	browser := chromium(b, path)
	for _, size := range []int{200, 10_000} {
		b.Run(fmt.Sprint("reply=", size), func(b *testing.B) {
			rec := &results.Record{Verdict: verdict.Complete, Axes: []verdict.Axis{{Name: "correct"}}, Rules: []results.Row{{Arm: "new"}}}
			report := reportOf(b, rec, 10_000, func(arm string, n int) cell.Play {
				said := fmt.Sprint(arm, n, strings.Repeat("and so on\n", size/10))
				return cell.Play{Text: said, Events: []cell.Event{
					{Role: "user", Type: cell.Message, Content: fmt.Sprintf("What is %d + 7?", n)},
					{Role: "assistant", Type: cell.Message, Content: said},
				}}
			})
			for b.Loop() {
				page := openTab(browser, report)
				page.MustEval(`() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))`)
				require.Contains(b, page.text("#count"), "of 10000")
				page.MustClose()
			}
			info, err := os.Stat(report)
			require.NoError(b, err)
			b.ReportMetric(float64(info.Size())/1e6, "MB")
		})
	}
}
