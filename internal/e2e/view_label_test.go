package e2e

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/utils"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// givesAway matches the arms, cases and questions of the runs that are labelled here.
const givesAway = `incumbent|challenger|ticket-|Is it better|[0-9a-f]{64}`

func TestARunIsLabelledByKeyboardToItsVerdict(t *testing.T) {
	t.Parallel()
	browser := chromium(t, need(t, "MASTERWORK_CHROMIUM", "the path of a Chromium binary"))
	dir, run := awaitingPeople(t)
	address, kill := viewing(t, dir)
	page := openAddress(browser, address+"/gates")
	// The driver would wait ever longer between its looks, on each of twenty pages.
	const often = 30 * time.Millisecond
	page.Page = page.Sleeper(func() utils.Sleeper { return utils.BackoffSleeper(often, often, nil) })
	// shows waits for the page that has so many labels, and for that to take an answer.
	shows := func(labelled int) {
		page.MustElementR("#labelling.ready #progress", fmt.Sprintf(`^\s*%d of 16`, labelled))
		require.NotRegexp(t, givesAway, page.MustHTML()+page.MustInfo().URL)
	}
	keyFor := func(isRight bool) input.Key {
		if isDone := page.text(".field:last-child .said") == "Done."; isDone == isRight {
			return '1'
		}
		return '2'
	}
	ticket := func() string { return page.MustElement(".choices [name=ticket]").MustProperty("value").Str() }

	page.click(".waits .button")
	shows(0)
	first := ticket()
	page.Keyboard.MustType(keyFor(false))
	shows(1)
	page.Keyboard.MustType('u')
	shows(0)
	require.Equal(t, first, ticket())
	// While the reason is typed, its letters and digits press nothing.
	page.Keyboard.MustType('r', 's', 'u', 'm', ' ', '1', input.Enter, keyFor(true))
	shows(1)
	skipped := ticket()
	page.Keyboard.MustType('s')
	page.MustElement(fmt.Sprintf(".ready .choices [name=ticket]:not([value=%s])", skipped))
	// Of two presses at once, the first counts. The page sends them, since a busy machine could part them.
	const press = `keys => [...keys].forEach(key =>
		document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})))`
	page.MustEval(press, string([]rune{rune(keyFor(true)), rune(keyFor(false))}))
	shows(2)

	kill()
	restarted, _ := viewing(t, dir)
	page.MustNavigate(restarted + "/" + run + "/label")
	shows(2)
	require.Equal(t, skipped, ticket())
	require.Equal(t, 1, page.count("[data-key=u]"), "the last answer can still be taken back")
	for labelled := 3; labelled <= 16; labelled++ {
		page.Keyboard.MustType(keyFor(true))
		shows(labelled)
	}
	require.Contains(t, get(t, dir, run, "journal.jsonl"), `"reason":"sum 1"`)

	masterwork(t, dir, ok, strings.Fields(page.text("#done .command"))[1:]...)
	page.MustReload()
	page.click("#to-verdict")
	require.Contains(t, page.text("#verdict"), "ACCEPTED")
	require.NotContains(t, page.text("body"), "relabelled")
	rec := record(t, dir, ok, "s.cue")
	require.Equal(t, 1.0, *rec.Rules[0].Estimate)
	require.Equal(t, 16, rec.Judge.Labels)
	masterwork(t, dir, ok, "verify", run)
	page.keptTo(t, address, restarted)
}

// A labeller fills in the labelling page's forms, as a browser with no script does.
type labeller struct {
	t       *testing.T
	address string // of the page
	// page is the latest that was sent.
	page string
}

func labelling(t *testing.T, dir, run string) *labeller {
	address, _ := viewing(t, dir)
	l := &labeller{t: t, address: address + "/" + run + "/label"}
	l.page = viewed(t, l.address)
	return l
}

// form returns the hidden fields of the page's form whose address ends so.
func (l *labeller) form(ending string) url.Values {
	form := regexp.MustCompile(`(?s)action="[^"]*` + ending + `".*?</form>`).FindString(l.page)
	require.NotEmpty(l.t, form, l.page)
	values := url.Values{}
	for _, field := range regexp.MustCompile(`name="(ticket|given)" value="(\w+)"`).FindAllStringSubmatch(form, -1) {
		values.Set(field[1], field[2])
	}
	return values
}

func (l *labeller) post(ending string, form url.Values, status int) {
	l.t.Helper()
	resp, err := http.PostForm(l.address+ending, form)
	require.NoError(l.t, err)
	defer resp.Body.Close()
	raw, err := io.ReadAll(resp.Body)
	require.NoError(l.t, err)
	l.page = html.UnescapeString(string(raw))
	require.Equal(l.t, status, resp.StatusCode, l.page)
	require.NotRegexp(l.t, givesAway, l.page+resp.Request.URL.String())
}

// answer returns the form that it sent.
func (l *labeller) answer(label string) url.Values {
	l.t.Helper()
	form := l.form("/label")
	form.Set("label", label)
	l.post("", form, http.StatusOK)
	return form
}

// vote prefers the reply that says "Done.".
func (l *labeller) vote() url.Values {
	l.t.Helper()
	if first, _, _ := strings.Cut(l.page, "<h2>Reply 2"); strings.Contains(first, "Done.") {
		return l.answer("1")
	}
	return l.answer("2")
}

func (l *labeller) command() []string {
	command := regexp.MustCompile(`class="command">masterwork ([^<]*)<`).FindStringSubmatch(l.page)
	require.NotNil(l.t, command, l.page)
	return strings.Fields(command[1])
}

func specToLabel(judge, axis string) string {
	return `purpose: question: "Is it better?"
arms: {incumbent: model: simulated: care: 0, challenger: model: simulated: care: 1}
judge: ` + judge + `
scenes: s: {
	cases: [for n in [1, 2, 3, 4] {id: "ticket-\(n)", q: "<b>Task</b> \(n)", picture: "cat.gif"}]
	ask: "{{q}}"
	images: "picture"
	axes: good: ` + axis + `
}`
}

func TestPairsAreLabelledBesideOtherCommands(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	spec := specToLabel(`"human"`, `prefer: {question: "Which is done?", fields: ["input", "images", "text"]}`)
	put(t, dir, "cat.gif", "GIF89a cat")
	put(t, dir, "s.cue", spec)
	run := record(t, dir, []int{4}, "s.cue").Dir
	l := labelling(t, dir, run)
	require.Contains(t, l.page, "&lt;b&gt;Task")
	image := regexp.MustCompile(`<img src="[^"]*(/image[^"]*)"`).FindStringSubmatch(l.page)[1]
	require.Equal(t, "GIF89a cat", viewed(t, l.address+html.UnescapeString(image)))

	// The same answer twice is one label. Another answer, as from a second tab, is refused.
	sent := l.vote()
	undoFirst := l.form("/undo")
	l.post("", sent, http.StatusOK)
	sent.Set("label", "tie")
	l.post("", sent, http.StatusConflict)
	require.Regexp(t, `(?s)1 of 8 labelled.*“tie” was not saved`, l.page)
	l.post("", url.Values{"ticket": {"L0"}, "label": {"1"}}, http.StatusConflict)

	// An undo that comes twice does not take back the answer that was given in between.
	l.post("/undo", undoFirst, http.StatusOK)
	masterwork(t, dir, []int{2}, "verify", run)
	l.vote()
	l.post("/undo", undoFirst, http.StatusConflict)
	require.Contains(t, l.page, "1 of 8 labelled")

	// While another command has the run, a page is shown and an answer is handed back.
	held, err := results.OpenJournal(filepath.Join(dir, run))
	require.NoError(t, err)
	l.page = viewed(t, l.address)
	sent = l.form("/label")
	sent.Set("label", "1")
	sent.Set("reason", "it is kept")
	l.post("", sent, http.StatusConflict)
	require.Regexp(t, `(?s)was not saved.*another masterwork is using this run.*>it is kept</textarea>`, l.page)
	require.Contains(t, l.page, "try again on this page")
	require.NoError(t, held.Close())

	// rescore shows nothing of a label that can be taken back. An ending makes it final.
	for range 6 {
		l.vote()
	}
	undoLast := l.form("/undo")
	rescored := masterwork(t, dir, ok, "rescore", run, "--json")
	require.Contains(t, rescored, "can still take them back: 5 labels")
	require.Contains(t, rescored, `"labels": 2,`)
	require.Contains(t, record(t, dir, []int{4}, "s.cue").Reason, "1 of 8 cells")
	l.post("/undo", undoLast, http.StatusConflict)
	require.Contains(t, l.page, "that answer is final")

	put(t, dir, "s.cue", strings.Replace(spec, "Which is done?", "Which is short?", 1))
	_, l.page = fetchPage(t, l.address)
	require.Contains(t, l.page, "masterwork rescore")
	put(t, dir, "s.cue", spec+"\narms: challenger: model: 3")
	_, l.page = fetchPage(t, l.address)
	require.Contains(t, l.page, "cannot be read")
	require.NotRegexp(t, givesAway, l.page)
	put(t, dir, "s.cue", spec)

	l.page = viewed(t, l.address)
	sent = l.vote()
	require.Contains(t, masterwork(t, dir, ok, append(l.command(), "--json")...), `"wins": 4,`)
	require.NotContains(t, get(t, dir, run, "record.json"), "relabelled")
	masterwork(t, dir, ok, "verify", run)
	sent.Set("label", "tie")
	l.post("", sent, http.StatusConflict)
	require.Contains(t, l.page, "its labels are final")

	// The run that rescore made is labelled like any other.
	copies, err := filepath.Glob(filepath.Join(dir, run+"-rescored-*"))
	require.NoError(t, err)
	l.address = strings.Replace(l.address, filepath.Base(run), filepath.Base(copies[0]), 1)
	l.page = viewed(t, l.address)
	for range 6 {
		l.vote()
	}
	require.Contains(t, masterwork(t, dir, ok, append(l.command(), "--json")...), `"wins": 4,`)
}

func TestAnAuditIsLabelledInTheViewer(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const rubric = `rubric: {question: "Is it done?", fields: ["text"], labels: {yes: 1, no: 0}}`
	put(t, dir, "cat.gif", "GIF89a cat")
	put(t, dir, "s.cue", specToLabel("simulated: care: 1", "{audit: 2, "+rubric+"}"))
	run := record(t, dir, []int{4}, "s.cue").Dir
	l := labelling(t, dir, run)
	site, _, _ := strings.Cut(l.address, "/runs/")
	require.Regexp(t, `(?s)<b>Audit</b>.*/label">Label it.*masterwork freeze`, viewed(t, site+"/gates"))
	require.Regexp(t, "<h1>Auditing.*"+filepath.Base(run), l.page)

	labelOf := map[bool]string{true: "yes", false: "no"}
	mistake := l.form("/label")
	mistake.Set("label", labelOf[!strings.Contains(l.page, "Done.")])
	mistake.Set("reason", "it comes back")
	l.post("", mistake, http.StatusOK)
	require.NotContains(t, l.page, "it comes back")
	require.Regexp(t, `(?s)have been given since.*/label">See what is left`, viewed(t, site+"/gates"))
	l.post("/undo", l.form("/undo"), http.StatusOK)
	require.Contains(t, l.page, ">it comes back</textarea>")
	require.Contains(t, masterwork(t, dir, ok, "label", run, "--export", "sheet.csv"), "wrote 4 rows")
	for range 4 {
		l.answer(labelOf[strings.Contains(l.page, "Done.")])
	}
	undoLast := l.form("/undo")
	masterwork(t, dir, ok, l.command()...)
	rec := record(t, dir, ok, "s.cue")
	require.Equal(t, verdict.Complete, rec.Verdict)
	require.Equal(t, 4, rec.Audits[0].Agreed)
	require.NotContains(t, rec.Stamps, "relabelled")

	// A kill can fall between the ledger's entry and the journal's end marker. The labels are final all the same.
	journal := filepath.Join(dir, run, "journal.jsonl")
	lines := get(t, journal)
	require.NoError(t, os.Truncate(journal, int64(strings.LastIndex(lines, `{"end":`))))
	l.post("/undo", undoLast, http.StatusConflict)
	masterwork(t, dir, ok, "verify", run)

	put(t, dir, "model.cue", specToLabel("simulated: care: 1", rubric))
	status, page := fetchPage(t, site+"/"+record(t, dir, ok, "model.cue").Dir+"/label")
	require.Equal(t, http.StatusConflict, status)
	require.Contains(t, page, "is judged by a model")
}
