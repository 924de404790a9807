package e2e

import (
	"bytes"
	"fmt"
	"html"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const caseSpec = `name: "shop"
purpose: question: "Is it better?"
seeds: 2
on_failure: "worst"
judge: simulated: care: 1
arms: incumbent: {command: ["sh", "agent.sh", "18"], output: "json"}
arms: new: {command: ["sh", "agent.sh", "26"], output: "json"}
arms: third: {command: ["sh", "agent.sh", "fail"], output: "json"}
scenes: eggs: {
	cases:  "cases.csv"
	ask:    "How many {{what}}?"
	images: "picture"
	axes: correct: number: "{{answer}}"
	axes: clear: prefer: {question: "Which is clearer?", fields: ["input", "text"]}
}
scenes: mend: {workdir: "repo", ask: "Mend it.", axes: said: contains: "answer"}
`

const caseAgent = `[ "$1" = fail ] && { echo out of ideas >&2; exit 1; }
if [ -f cart.txt ]; then
	printf 'one\n%s\n' "$1" > cart.txt
	rm old.txt
	printf 'a\000b' > data.bin
	ln -s ../elsewhere link
fi
echo '{"text": "<b>The</b> answer is '$1'.", "events": [
	{"type": "tool_call", "tool": "count", "content": {}, "bad": true},
	{"type": "tool_result", "tool": "count", "content": "'$(printf %020000d 7)'"}]}'
`

// requireReads checks what a person reads on a page.
func requireReads(t *testing.T, page string, wanted ...string) {
	t.Helper()
	words := wordsOfPage(page)
	for _, want := range wanted {
		require.Contains(t, words, want)
	}
}

// linkTo is the first address on a page that holds a pattern.
func linkTo(t *testing.T, page, pattern string) string {
	t.Helper()
	found := regexp.MustCompile(`href="([^"]*` + pattern + `[^"]*)"`).FindStringSubmatch(page)
	require.NotNil(t, found, pattern)
	return html.UnescapeString(found[1])
}

func caseWorkshop(t *testing.T) string {
	dir := t.TempDir()
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	require.NoError(t, os.Mkdir(filepath.Join(dir, "repo"), 0o777))
	put(t, dir, "repo/cart.txt", "one\ntwo\n")
	put(t, dir, "repo/old.txt", "gone\n")
	put(t, dir, "egg.png", picture.String())
	put(t, dir, "shop.cue", caseSpec)
	put(t, dir, "agent.sh", caseAgent)
	put(t, dir, "cases.csv", "id,what,answer,picture,topic\nc1,eggs,18,egg.png,farming\n")
	return dir
}

func TestViewShowsACase(t *testing.T) {
	t.Parallel()
	dir := caseWorkshop(t)
	run := record(t, dir, ok, "shop.cue").Run
	folder := filepath.Join(dir, "runs", run)
	site, _ := viewing(t, dir)
	eggs, mend := site+"/runs/"+run+"/case?scene=eggs&case=c1", site+"/runs/"+run+"/case?scene=mend"
	refused := func(address string, want int) {
		t.Helper()
		status, _ := fetchPage(t, address)
		require.Equal(t, want, status, address)
	}

	page := viewed(t, eggs)
	require.Contains(t, page, "&lt;b&gt;The&lt;/b&gt; answer is <del class=\"word\">18</del>.")
	require.Contains(t, page, "answer is <ins class=\"word\">26</ins>.")
	requireReads(t, page, "How many eggs?", "Expected correct: number 18", "topic farming", "seed 2 1 → 0",
		`correct ✗ 0 ▼ worse simulated`, `extracted "26", expected number "18"`, "as reply 1.", "as reply 2.",
		"call count bad call", "12.0 kB left out", "No other run is known")
	require.Len(t, viewed(t, site+linkTo(t, page, "step=")), 20000)
	requireReads(t, viewed(t, site+linkTo(t, page, "arm=third")), "third failed", "out of ideas")
	for _, wrong := range []string{"0", "&arm=old", "&seed=3", "&with=none"} {
		refused(eggs+wrong, http.StatusNotFound)
	}

	_, missing := fetchPage(t, eggs+"0")
	require.Equal(t, "/runs/"+run+"#cases", linkTo(t, missing, "#cases"))

	picture := site + linkTo(t, page, "/images/")
	require.Equal(t, get(t, dir, "egg.png"), viewed(t, picture))
	stored := only(t, folder, "images/*")
	require.NoError(t, os.Remove(stored))
	require.NoError(t, os.Symlink(filepath.Join(dir, "egg.png"), stored))
	put(t, folder, "images/page.svg", "<svg/>")
	for _, name := range []string{filepath.Base(stored), "page.svg", "..%2Frecord.json"} {
		refused(site+"/runs/"+run+"/images/"+name, http.StatusNotFound)
	}
	requireReads(t, viewed(t, eggs), "Image 1 is gone")

	page = viewed(t, mend)
	requireReads(t, page, "cart.txt changed, +1 −1", "-two +26", "old.txt deleted", "data.bin binary, 3 bytes",
		"link a link to ../elsewhere")
	require.Equal(t, "one\n18\n", viewed(t, site+linkTo(t, page, "file=cart")))
	masterwork(t, dir, ok, "rescore", folder)
	rescored := filepath.Base(only(t, dir, "runs/*-rescored-*"))
	requireReads(t, viewed(t, strings.Replace(mend, run, rescored, 1)), "-two +26")
	put(t, dir, "repo/cart.txt", "edited since\n")
	requireReads(t, viewed(t, mend), "-two +26")
	require.NoError(t, os.RemoveAll(filepath.Join(folder, "work", "before")))
	page = viewed(t, mend)
	requireReads(t, page, "cart.txt as the arm left it")
	require.NotContains(t, page, "edited since")

	// A viewer that never saw the scenes as they were.
	later, _ := viewing(t, dir)
	eggs = strings.Replace(eggs, site, later, 1)
	page = viewed(t, eggs)
	requireReads(t, page, "have changed since this run", "How many eggs?", "topic farming", "correct ✗ 0")
	require.NotContains(t, page, "expected number")

	put(t, folder, "journal.jsonl", strings.Replace(get(t, folder, "journal.jsonl"), "\n", "\nnonsense\n", 1))
	requireReads(t, viewed(t, eggs), "journal.jsonl:2: the journal is damaged", "restore it", "answer is 26")
	require.NoError(t, os.Remove(filepath.Join(folder, "journal.jsonl")))
	requireReads(t, viewed(t, eggs), "the journal is gone", "answer is 26", "call count")
}

func TestViewShowsWhatAnArmDidAfterTheSetup(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "repo"), 0o777))
	put(t, dir, "repo/kit.txt", "one\ntwo\n")
	put(t, dir, "repo/conf.env", "AWS_SECRET_ACCESS_KEY=q8FAKEx7Lm2Pw9Rt4Vb6Nc1Zq8FAKEx7Lm2Pw9Rt\n")
	put(t, dir, "mend.cue", `name: "mend"
purpose: question: "Does it mend?"
arms: incumbent: command: ["sh", "-c", "printf 'one\\ntwo\\n' > kit.txt; echo x > new.txt; echo gone > conf.env; echo Mended."]
arms: " idle ": command: ["sh", "-c", "echo three >> kit.txt; echo Tried."]
scenes: bugs: {
	cases: [{id: "a", bug: "s/one/bug/"}, {id: "b", bug: "s/two/bug/"}]
	ask:     "Mend {{id}}."
	workdir: "repo"
	setup: ["sh", "-c", "sed $0 kit.txt > bugged && mv bugged kit.txt", "{{bug}}"]
	axes: mended: command: ["sh", "-c", "! grep bug kit.txt"]
}`)
	run := record(t, dir, ok, "mend.cue").Run
	site, _ := viewing(t, dir)
	address := site + "/runs/" + run + "/case?scene=bugs&arm=+idle+&case="

	// The incumbent left the same changes in both cases.
	requireReads(t, viewed(t, address+"b"), "one -bug +two")
	page := viewed(t, address+"a")
	requireReads(t, page, "-bug +one two", "new.txt new, 1 line", "changed, +1 −0", "bug two +three",
		"wrote nothing to stderr", ".tar.gz over it")
	require.Equal(t, "bug\ntwo\nthree\n", viewed(t, site+linkTo(t, page, `idle[^"]*file=kit`)))

	originals, _ := filepath.Glob(filepath.Join(dir, "runs", run, "work", "before", "*"))
	require.NotEmpty(t, originals)
	for _, path := range originals {
		require.NotContains(t, get(t, path), "q8FAKE", "a secret that the arm took out")
	}
	require.NotContains(t, page, "q8FAKE")

	require.NoError(t, os.RemoveAll(filepath.Join(dir, "runs", run, "work", "before")))
	page = viewed(t, address+"a")
	requireReads(t, page, "are shown whole", "bug two three")
	require.NotContains(t, page, "is-added")
}

func TestViewCountsAFailedCellAsTheListDoes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	put(t, dir, "agent.sh", `grep -q "\"seed\": *[$1]" && exit 1; echo 4`)
	put(t, dir, "seeds.cue", `name: "seeds"
purpose: question: "Is it better?"
seeds: [1, 2, 3]
judge: simulated: care: 1
arms: incumbent: command: ["sh", "agent.sh", "13"]
arms: new: command: ["sh", "agent.sh", "3"]
scenes: s: {
	cases: [{id: "c"}]
	ask: "Case {{id}}: 2 + 2?"
	axes: correct: number: "4"
	axes: clear: prefer: {question: "Which is clearer?", fields: ["text"]}
}`)
	out := masterwork(t, dir, []int{0, 4}, "run", "seeds.cue")
	site, _ := viewing(t, dir)
	address := site + "/runs/" + regexp.MustCompile(`seeds-[0-9a-f]{12}`).FindString(out) + "/case?scene=s&case=c"

	requireReads(t, viewed(t, address), "incumbent seed 2")
	requireReads(t, viewed(t, address+"&seed=1"), "correct ✓ 1 ▲ better", "clear 1 ▲ better")
}

func TestViewGivesEachArmItsOwnStamps(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cases := "id,a\n"
	for n := range 100 {
		cases += fmt.Sprintf("c%d,%d\n", n, n)
	}
	put(t, dir, "cases.csv", cases)
	put(t, dir, "gate.cue", `rules: better: {axis: "correct", beats: "noise"}, attempts: 2, looks: 2`)
	put(t, dir, "two.cue", `name: "two"
purpose: {question: "Is it better?", if_accepted: "ship it", if_rejected: "drop it"}
arms: incumbent: model: simulated: care: 0.5
arms: good: model: simulated: care: 1
arms: meh: model: simulated: care: 0.55
scenes: s: {cases: "cases.csv", ask: "Say {{a}}.", axes: correct: number: "{{a}}"}
gate: "gate.cue"`)
	masterwork(t, dir, ok, "freeze", "two.cue")
	run := record(t, dir, ok, "two.cue").Run
	site, _ := viewing(t, dir)
	list := viewed(t, site+"/runs/"+run+"?arm=good")
	if strings.Contains(list, "show-cases") {
		list = viewed(t, site+strings.TrimSuffix(linkTo(t, list, "read="), "#cases"))
	}
	address := site + linkTo(t, list, `/case\?`)

	for arm, stoppedEarly := range map[string]bool{"good": true, "meh": false} {
		page := viewed(t, strings.Replace(address, "arm=good", "arm="+arm, 1))
		sides := regexp.MustCompile(`(?s)<article.*?</article>`).FindAllString(page, -1)
		require.Contains(t, sides[1], "<h2>"+arm)
		require.NotContains(t, sides[0], "stopped_early")
		require.Equal(t, stoppedEarly, strings.Contains(sides[1], "stopped_early"), arm)
	}
}

func TestViewFindsTheSameQuestionInOtherRuns(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const spec = `name: "sums"
purpose: question: "Is it better?"
arms: incumbent: model: simulated: care: 1
arms: new: model: simulated: care: 0
scenes: sums: {cases: "cases.csv", ask: "What is {{a}} + 1?", axes: correct: number: "{{answer}}"}
`
	play := func(note, spec, rows string, codes ...int) string {
		put(t, dir, "sums.cue", spec)
		put(t, dir, "cases.csv", "id,a,answer\n"+rows)
		out := masterwork(t, dir, append(codes, 0), "run", "sums.cue", "--note", note)
		return regexp.MustCompile(`sums-[0-9a-f]{12}`).FindString(out)
	}
	stranger := play("the id alone", spec, "c1,50,51\nc2,60,61\n")
	renumbered := play("renumbered", spec, "c1,7,8\nc9,1,2\n")
	play("reworded", strings.Replace(spec, "What is", "Work out", 1), "c1,1,2\nc2,3,4\n")
	run := play("the latest", spec, "c1,1,2\nc2,3,4\n")
	site, _ := viewing(t, dir)
	own := site + "/runs/" + run + "/case?scene=sums&case=c1"

	page := viewed(t, own)
	requireReads(t, page, "the latest (this run)", "asked in other words", "incumbent correct 1 new correct 0")
	require.Equal(t, "/runs/"+renumbered+"/case?case=c9&scene=sums", linkTo(t, page, renumbered))
	require.NotContains(t, page, "the id alone")
	requireReads(t, viewed(t, own+"&arm=new&with="+stranger+"&with_arm=incumbent"),
		"this decides nothing", "Their scenes differ", "It was asked otherwise What is 50 + 1?")

	// People are to label a case that only the renumbered run has too.
	const judged = `judge: "human"
scenes: sums: axes: kind: rubric: {question: "Is it kind?", fields: ["text"], labels: {yes: 1, no: 0}}`
	play("blind", spec+judged, "c1,7,8\n", 4)
	put(t, dir, "sums.cue", spec)
	page = viewed(t, own)
	requireReads(t, page, "1 run left out. Hidden while another run awaits labels.")
	require.NotContains(t, page, renumbered)
	hidden := site + "/runs/" + renumbered
	for _, address := range []string{hidden + "/case?scene=sums&case=c1", own + "&with=" + renumbered} {
		page = viewed(t, address)
		requireReads(t, page, "Hidden while another run awaits labels")
		require.NotContains(t, page, "What is")
	}
	for _, path := range []string{"/case/text?scene=sums&case=c1&arm=new&seed=1", "/images/a.png"} {
		status, _ := fetchPage(t, hidden+path)
		require.Equal(t, http.StatusForbidden, status)
	}
}
