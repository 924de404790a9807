package e2e

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
)

var linkPattern = regexp.MustCompile(`(?:href|src)="(/[^"#]*)`)

// crawl follows the viewer's links from some paths, and returns each page by its address.
// Of the links that differ only in their parameters' values, it takes a few.
func crawl(t *testing.T, address string, follows func(link string) bool, paths ...string) map[string]string {
	t.Helper()
	const fewAlike = 2
	values := regexp.MustCompile(`=[^&]*`)
	pages, alike := map[string]string{}, map[string]int{}
	for len(paths) > 0 {
		path := paths[0]
		paths = paths[1:]
		shape := values.ReplaceAllString(path, "")
		if _, known := pages[path]; known || alike[shape] >= fewAlike || !follows(path) {
			continue
		}
		alike[shape]++
		status, body := fetchPage(t, address+path)
		require.Less(t, status, http.StatusInternalServerError, "%s\n%s", path, body)
		pages[path] = body
		for _, link := range linkPattern.FindAllStringSubmatch(body, -1) {
			paths = append(paths, html.UnescapeString(link[1]))
		}
	}
	return pages
}

func everyLink(string) bool { return true }

func isUnwarned(link string) bool { return !strings.Contains(link, "read=") }

// awaitText asks for a page until it has a text.
func awaitText(t *testing.T, address, text string) {
	t.Helper()
	for began := time.Now(); !strings.Contains(viewed(t, address), text); time.Sleep(20 * time.Millisecond) {
		require.Less(t, time.Since(began), time.Minute, "%s never had %q", address, text)
	}
}

// pagesWith lists the addresses of those that hold a text.
func pagesWith(pages map[string]string, text string) (paths []string) {
	for path, body := range pages {
		if strings.Contains(body, text) {
			paths = append(paths, path)
		}
	}
	return paths
}

// sumsWithIDs are cases whose id is their first number, so that a test can guess their addresses.
func sumsWithIDs(from, count int) string {
	rows := "id,a,b,answer\n"
	for a := from; a < from+count; a++ {
		rows += fmt.Sprintf("%d,%d,7,%d\n", a, a, a+7)
	}
	return rows
}

// waysInto are the addresses at which someone might look for a run's case 7, whether or not a page links to them.
func waysInto(run, other string) []string {
	const sides = "/compare?a=%s&a_arm=incumbent&b=%s&b_arm=new"
	return []string{
		"/", "/runs/" + run + "?text=It+is", "/runs/" + run + "/progress", "/runs/" + run + "/case?scene=sums&case=7",
		"/runs/" + other + "/case?scene=sums&case=7&arm=incumbent&with=" + run + "&with_arm=new",
		fmt.Sprintf(sides, run, other), fmt.Sprintf(sides, other, run),
	}
}

func TestAWatchedRunShowsNoScoreUntilItsVerdictAndIsNotDisturbed(t *testing.T) {
	t.Parallel()
	s, dir := stallingWorkshop(t)
	put(t, dir, "cases.csv", sumsWithIDs(1, 100))
	put(t, dir, "gate.cue", get(t, dir, "gate.cue")+"\nattempts: 2\nunits: 80\n")
	masterwork(t, dir, ok, "freeze", "trial.cue")
	address, _ := viewing(t, dir)
	require.Contains(t, viewed(t, address), "no runs yet")

	playing := s.runUntil(t, dir, 60)
	folders, _ := filepath.Glob(filepath.Join(dir, "runs", "trial-*"))
	run := filepath.Base(folders[0])
	awaitText(t, address, "60 of 160 cells done")
	pages := crawl(t, address, everyLink, waysInto(run, run)...)
	require.Contains(t, pages["/runs/"+run], "Hidden until the verdict")
	require.Empty(t, pagesWith(pages, "What is "))
	require.Empty(t, pagesWith(pages, "It is 1"))
	require.NoError(t, playing.Process.Kill())
	require.Error(t, playing.Wait())

	// The run resumes and ends while its pages are asked for without a pause.
	s.left.Store(1000)
	resumed := command(dir, "run", "trial.cue")
	require.NoError(t, resumed.Start())
	ended := make(chan error, 1)
	go func() { ended <- resumed.Wait() }()
	for len(ended) == 0 {
		for _, path := range []string{"/", "/gates", "/runs/" + run} {
			viewed(t, address+path)
		}
		fetchPage(t, address+"/runs/"+run+"/label")
	}
	require.NoError(t, <-ended)
	require.Len(t, s.drain(), 160, "each cell is asked once")
	rec := record(t, dir, ok, "trial.cue")
	require.Equal(t, []string{"attempt=1/2"}, rec.Stamps)
	masterwork(t, dir, ok, "verify", run)

	// An attempt is left, so every way to the cases leads past the warning.
	pages = crawl(t, address, isUnwarned, waysInto(run, run)...)
	require.Contains(t, pages["/runs/"+run], "gate.cue has 1 attempt left")
	require.Empty(t, pagesWith(pages, "What is "))

	// Once it is read, just the 80 cases that were played open. The other 20 are the gate's reserve.
	shown := 0
	for a := 1; a <= 100; a++ {
		_, page := fetchPage(t, fmt.Sprintf("%s/runs/%s/case?scene=sums&case=%d&read=%.12s", address, run, a, rec.Hashes["lock"]))
		if strings.Contains(html.UnescapeString(page), fmt.Sprintf("What is %d + 7", a)) {
			shown++
		}
	}
	require.Equal(t, 80, shown)
}

func TestNoPageGivesAnArmAwayWhileLabelsAreAwaited(t *testing.T) {
	t.Parallel()
	dir, _ := servedWorkshop(t)
	ungated := strings.Replace(get(t, dir, "trial.cue"), `gate: "gate.cue"`, "", 1)
	put(t, dir, "cases.csv", sumsWithIDs(1, 8))
	put(t, dir, "dev.cue", ungated)
	put(t, dir, "tone.cue", ungated+`judge: "human"
		scenes: sums: axes: polite: rubric: {question: "Polite?", fields: ["text"], labels: {yes: 1, no: 0}}`)
	put(t, dir, "others.csv", sumsWithIDs(500, 8))
	put(t, dir, "others.cue", strings.Replace(ungated, "cases.csv", "others.csv", 1))
	earlier := record(t, dir, ok, "dev.cue").Run
	unrelated := record(t, dir, ok, "others.cue").Run
	masterwork(t, dir, ok, "compare", "runs/"+earlier, "--arm", "incumbent", "--arm", "new")
	put(t, dir, "a.csv", "case_id,correct\n1,0\n2,1\n")
	put(t, dir, "b.csv", "case_id,correct\n1,1\n2,1\n")
	masterwork(t, dir, ok, "compare", "a.csv", "b.csv")
	unrelatedAgain := rescored(t, dir, unrelated)
	waiting := record(t, dir, []int{4}, "tone.cue").Run
	rescored(t, dir, waiting)
	address, _ := viewing(t, dir)

	isNotLabelling := func(link string) bool { return !strings.Contains(link, "/label") }
	ways := slices.Concat(waysInto(waiting, earlier), waysInto(earlier, unrelated), waysInto(waiting, unrelated))
	pages := crawl(t, address, isNotLabelling, ways...)
	require.Empty(t, pagesWith(pages, "What is 7 "))
	require.Empty(t, pagesWith(pages, "It is 14"))
	require.Contains(t, pages["/runs/"+earlier], "Hidden while another run awaits labels")
	require.NotContains(t, pages["/runs/"+waiting]+pages["/runs/"+earlier], "right=", "how an arm is told to speak")
	require.NotContains(t, pages["/runs/"+earlier], "estimate")
	require.Contains(t, pages["/"], "a.csv, b.csv")
	require.Equal(t, 3, strings.Count(pages["/"], `class="interval"`), "only the runs of other cases have numbers")
	require.Empty(t, pagesWith(pages, "/case?case=7&"))
	require.Contains(t, pages["/runs/"+unrelated], "What is 507 ")
	require.Contains(t, pages["/runs/"+unrelatedAgain], "What is 507 ")

	// The way on that the page gives.
	require.NoError(t, os.Rename(filepath.Join(dir, "runs", waiting), filepath.Join(dir, "given-up")))
	require.Contains(t, viewed(t, address+"/runs/"+earlier+"/case?scene=sums&case=7"), "It is 14")

	// Rescore asks for labels without a hold.
	again := rescored(t, dir, earlier, "--spec", "tone.cue")
	require.Contains(t, viewed(t, address+"/runs/"+again), again+"/label")
	require.Empty(t, pagesWith(crawl(t, address, isNotLabelling, waysInto(again, earlier)...), "It is 14"))
}

func rescored(t *testing.T, dir, run string, flags ...string) (name string) {
	t.Helper()
	var rec results.Record
	printed := masterwork(t, dir, ok, append([]string{"rescore", run, "--json"}, flags...)...)
	require.NoError(t, json.Unmarshal([]byte(printed), &rec))
	return rec.Run
}

func TestRescoreDoesNotShowAGatedRunBeforeItsVerdict(t *testing.T) {
	t.Parallel()
	dir, _ := servedWorkshop(t)
	put(t, dir, "trial.cue", get(t, dir, "trial.cue")+"budget: tokens: 1200")
	masterwork(t, dir, ok, "freeze", "trial.cue")
	held := record(t, dir, []int{4}, "trial.cue")
	require.Positive(t, held.Cells.Done)
	again := rescored(t, dir, held.Run)
	masterwork(t, dir, ok, "compare", held.Run, "--arm", "incumbent", "--arm", "new")
	address, _ := viewing(t, dir)
	pages := crawl(t, address, everyLink, waysInto(again, held.Run)...)
	require.Empty(t, pagesWith(pages, "What is "))
	require.Empty(t, pagesWith(pages, `class="interval"`))
	require.Contains(t, pages["/runs/"+held.Run], "masterwork report", "the way on, for a run that is given up")
}

func TestAnAcceptanceIsShownWithTheRejectionThatStandsAgainstIt(t *testing.T) {
	t.Parallel()
	dir, _ := servedWorkshop(t)
	masterwork(t, dir, ok, "freeze", "trial.cue")
	accepted := record(t, dir, ok, "trial.cue").Run
	put(t, dir, "best.md", "right=100")
	put(t, dir, "more.csv", sumsWithIDs(1001, 300))
	put(t, dir, "second.cue", get(t, dir, "gate.cue"))
	others := strings.NewReplacer("current.md", "best.md", "cases.csv", "more.csv", "gate.cue", "second.cue")
	put(t, dir, "again.cue", others.Replace(get(t, dir, "trial.cue")))
	masterwork(t, dir, ok, "freeze", "again.cue")
	record(t, dir, []int{1}, "again.cue")
	address, _ := viewing(t, dir)
	require.Contains(t, viewed(t, address+"/runs/"+accepted), "a rejection of the same arm stands")
	require.Contains(t, masterwork(t, dir, ok, "report", accepted, "--format", "markdown"), "a rejection of the same arm")
}

func TestTheIncumbentAloneDoesNotShowAGatesCases(t *testing.T) {
	t.Parallel()
	dir, _ := servedWorkshop(t)
	alone := regexp.MustCompile(`(?m)^(arms: new|gate):.*$`).ReplaceAllString(get(t, dir, "trial.cue"), "")
	put(t, dir, "alone.cue", strings.Replace(alone, "scenes: sums:", "scenes: renamed:", 1))
	put(t, dir, "some.csv", sumsWithIDs(1, 10))
	put(t, dir, "some.cue", strings.Replace(alone, "cases.csv", "some.csv", 1))
	ungated := strings.Replace(get(t, dir, "trial.cue"), `gate: "gate.cue"`, "", 1)
	simulated := regexp.MustCompile(`\{endpoint:.*`).ReplaceAllString(ungated, "{simulated: care: 0.5}")
	put(t, dir, "simulated.cue", simulated)
	put(t, dir, "cases.csv", sumsWithIDs(1, 100))
	run := record(t, dir, ok, "alone.cue").Run
	some := record(t, dir, ok, "some.cue").Run
	masterwork(t, dir, ok, "run", "simulated.cue")
	address, _ := viewing(t, dir)
	require.Contains(t, viewed(t, address+"/runs/"+run), "What is ", "no gate has these cases yet")

	masterwork(t, dir, ok, "band", "trial.cue")
	masterwork(t, dir, ok, "rescore", "latest")
	masterwork(t, dir, ok, "compare", some, some)
	masterwork(t, dir, ok, "compare", "latest", "--arm", "incumbent", "--arm", "candidate")
	masterwork(t, dir, ok, "compare", "gate.pilot.arrow", "gate.pilot.arrow")
	// The ledger does not know a folder by this name.
	require.NoError(t, os.CopyFS(filepath.Join(dir, "runs", "baseline"), os.DirFS(filepath.Join(dir, "runs", run))))
	masterwork(t, dir, ok, "freeze", "trial.cue")
	awaitText(t, address+"/runs/"+run, "gate.lock has attempts left")
	pages := crawl(t, address, isUnwarned, append(waysInto(run, run), "/?kind=all")...)
	require.Contains(t, pages["/runs/"+some], "A gate may have some of these cases")
	require.Contains(t, pages["/runs/baseline"], "Its cases belong to a gate")
	require.NotEmpty(t, pagesWith(pages, "A pilot plays the cases"))
	require.Empty(t, pagesWith(pages, "/case?case="))
	require.Empty(t, pagesWith(pages, "What is "))
}
