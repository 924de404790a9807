package e2e

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

var (
	rowOfCases = regexp.MustCompile(`(?s)<td class="which">.*?</tr>`)
	htmlTag    = regexp.MustCompile(`<[^>]*>`)
)

// wordsOfPage is a page's text, on one line.
func wordsOfPage(page string) string {
	return text.Squeeze(html.UnescapeString(htmlTag.ReplaceAllString(page, " ")))
}

// listedCases gives the words of each row in a page's table of cases.
func listedCases(page string) (rows []string) {
	for _, row := range rowOfCases.FindAllString(page, -1) {
		rows = append(rows, wordsOfPage(row))
	}
	return rows
}

// listedIDs gives the first word of each of those rows.
func listedIDs(page string) string {
	var ids []string
	for _, row := range listedCases(page) {
		ids = append(ids, strings.Fields(row)[0])
	}
	return strings.Join(ids, " ")
}

// addressOfLink finds the first link whose words are these.
func addressOfLink(t *testing.T, page, words string) string {
	t.Helper()
	for _, link := range regexp.MustCompile(`(?s)<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>`).FindAllStringSubmatch(page, -1) {
		if wordsOfPage(link[2]) == words {
			return html.UnescapeString(link[1])
		}
	}
	require.Fail(t, "no such link", "%q in %s", words, page)
	return ""
}

// echoSpec has arms that say one word of each question. The word crash fails a cell, and away loses it.
func echoSpec(cases, check string) string {
	return fmt.Sprintf(`purpose: question: "Who says yes?"
arms: incumbent: command: ["sh", "say.sh", "2", "{{input}}"]
arms: new: command: ["sh", "say.sh", "3", "{{input}}"]
scenes: talk: {cases: %q, ask: "{{text}}", axes: right: contains: %q}`, cases, check)
}

func echoWorkshop(t *testing.T) string {
	dir := t.TempDir()
	put(t, dir, "say.sh", `word=$(echo "$2" | cut -d' ' -f"$1")
case $word in crash) echo 'out of memory' >&2; exit 1;; away) exit 75;; esac
echo "$word!"`)
	return dir
}

func TestARunsCasesAreSortedAndFiltered(t *testing.T) {
	t.Parallel()
	dir := echoWorkshop(t)
	put(t, dir, "cases.jsonl", `{"id": "q1", "text": "one yes yes", "topic": "tax", "about": {"level": 1}}
{"id": "q2", "text": "two no yes", "topic": "tax", "about": {"level": 2}}
{"id": "q3", "text": "<b>three</b> yes ÉCLAIR", "topic": "law", "about": {"level": 2}}
{"id": "q4", "text": "four no no", "topic": "law", "about": {"level": 1}}
{"id": "q9", "text": "nine yes away", "topic": "law", "about": {"level": 1}}
{"id": "q10", "text": "ten yes crash", "topic": "tax", "about": {"level": 1}}`)
	put(t, dir, "s.cue", echoSpec("cases.jsonl", "yes"))
	held := []int{4}
	rec := record(t, dir, held, "s.cue")
	site, _ := viewing(t, dir)
	run := site + "/runs/" + filepath.Base(rec.Dir)

	page := viewed(t, run)
	require.Equal(t, []string{
		"q3 <b>three</b> yes ÉCLAIR 1 0 ▼ worse by 1",
		"q10 ten yes crash 1 failed ▼ worse by 1",
		"q4 four no no 0 0 = same",
		"q1 one yes yes 1 1 = same",
		"q2 two no yes 0 1 ▲ better by 1",
		"q9 nine yes away 1 lost",
	}, listedCases(page))
	require.Contains(t, wordsOfPage(page), "6 in all ▼ 2 worse = 2 same ▲ 1 better 3 changed 1 with no score")
	require.Contains(t, page, `<option value="topic=tax">`)
	require.Contains(t, site+addressOfLink(t, page, "<b>three</b> yes ÉCLAIR"),
		run+"/case?arm=new&axis=right&case=q3&scene=talk&")
	require.Equal(t, "q2", listedIDs(viewed(t, site+addressOfLink(t, page, "▲ 1 better"))))

	for filters, ids := range map[string]string{
		"sort=id":                      "q1 q2 q3 q4 q9 q10",
		"sort=better&scene=talk":       "q2 q1 q4 q3 q10 q9",
		"score=changed":                "q3 q10 q2",
		"slice=topic=tax&score=same":   "q1",
		"slice=about.level=2":          "q3 q2",
		"status=failed":                "q10",
		"status=lost":                  "q9",
		"status=unscored":              "q9",
		"min=1":                        "q1 q2",
		"of=incumbent&max=0.5":         "q4 q2",
		"text=éclair!":                 "q3",
		"text=Out+of+memory":           "q10",
		"text=FOUR":                    "q4",
		"text=nowhere":                 "",
		"axis=seconds&sort=id&page=99": "q1 q2 q3 q4 q9 q10",
	} {
		require.Equal(t, ids, listedIDs(viewed(t, run+"?"+filters)), filters)
	}
	for filters, way := range map[string]string{
		"arm=old":         "the choices are new",
		"axis=wrong":      "the choices are right, ",
		"score=bad":       "the choices are worse, same, better, changed",
		"slice=topic":     "such as topic=tax",
		"slice=topik=tax": `did you mean "topic"?`,
		"slice=topic=zoo": "the choices are tax, law",
		"min=half":        "give a number",
		"min=1&max=0":     "swap them",
	} {
		refused := viewed(t, run+"?"+filters)
		require.Contains(t, wordsOfPage(refused), way, filters)
		require.Empty(t, listedCases(refused), filters)
		require.Equal(t, run+"#cases", site+addressOfLink(t, refused, "Clear the filters"))
	}

	// The table that was read must not outlive its files.
	require.NoError(t, os.Remove(filepath.Join(dir, rec.Dir, "events.arrow")))
	page = viewed(t, run)
	require.Contains(t, page, "events.arrow: no such file")
	require.Regexp(t, "^q3 Open it .* 1 0 ▼ worse by 1", listedCases(page)[0])
	put(t, dir, filepath.Join(rec.Dir, "scores.arrow"), "damaged")
	require.Contains(t, viewed(t, run), "run the command that made the run again")
	require.NoError(t, os.Remove(filepath.Join(dir, rec.Dir, "scores.arrow")))
	record(t, dir, held, "s.cue")
	require.Len(t, listedCases(viewed(t, run)), 6)

	outside := filepath.Join(t.TempDir(), "cells.arrow")
	require.NoError(t, os.Rename(filepath.Join(dir, rec.Dir, "cells.arrow"), outside))
	require.NoError(t, os.Symlink(outside, filepath.Join(dir, rec.Dir, "cells.arrow")))
	require.Contains(t, viewed(t, run), "cells.arrow: is a link")
}

func TestACaseOpensAsItsListHadItAndLeadsOnThroughThatList(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	put(t, dir, "cases.csv", sumsWithIDs(1, 60))
	put(t, dir, "s.cue", `purpose: question: "Which is best?"
arms: incumbent: model: simulated: care: 1
arms: careful: model: simulated: care: 0.99
arms: careless: model: simulated: care: 0
scenes: sums: {cases: "cases.csv", ask: "Add them.", axes: right: number: "{{answer}}"}`)
	name := record(t, dir, ok, "s.cue").Run
	site, _ := viewing(t, dir)
	follow := func(page, words string) string { return viewed(t, site+addressOfLink(t, page, words)) }

	list := viewed(t, site+"/runs/"+name+"?arm=careless&axis=tokens&sort=id&page=2")
	require.Contains(t, listedCases(list)[0], "51 Add them. answer: 58", "its columns tell a case from the others")
	page := follow(list, "Add them.")
	require.Regexp(t, `aria-current="true"><span>careless</span>`, page)
	require.Regexp(t, `51 of 60 .* sums / 51 .* tokens, by candidate`, wordsOfPage(page))
	require.Equal(t, listedCases(list), listedCases(follow(page, "Back to the list")))

	page = follow(page, "Previous case k")
	require.Regexp(t, `aria-current="true"><span>careless</span>`, page)
	require.Regexp(t, `50 of 60 .* sums / 50 `, wordsOfPage(page))
	require.Len(t, listedCases(follow(page, "Back to the list")), 50)

	nth := site + "/runs/" + name + "/cases/nth?sort=id&place="
	require.NotContains(t, viewed(t, nth+"1"), "Previous case")
	require.NotContains(t, viewed(t, nth+"60"), "Next case")
	require.Len(t, listedCases(viewed(t, nth+"61")), 50, "a place that the list lacks leads to the list")
	elsewhere := site + "/runs/" + name + "/case?scene=sums&case=1&place=1&among=2&list=/gates"
	require.NotContains(t, viewed(t, elsewhere), "Back to the list")
}

func TestTheListAndACaseBeginWithTheChosenCandidate(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, ".git"), 0o777))
	put(t, dir, "cases.csv", sumsWithIDs(1, 30))
	put(t, dir, "gate.cue", `rules: better: {axis: "correct", beats: "noise"}
choose: highest: "correct"`)
	put(t, dir, "s.cue", `purpose: {question: "Which is best?", if_accepted: "keep it", if_rejected: "drop it"}
arms: incumbent: model: simulated: care: 0
arms: bad: model: simulated: care: 0.01
arms: good: model: simulated: care: 1
scenes: sums: {cases: "cases.csv", ask: "What is {{a}} + {{b}}?", axes: correct: number: "{{answer}}"}
gate: "gate.cue"`)
	masterwork(t, dir, ok, "freeze", "s.cue")
	rec := record(t, dir, ok, "s.cue")
	require.Equal(t, "good", rec.Chosen)
	site, _ := viewing(t, dir)
	run, read := site+"/runs/"+filepath.Base(rec.Dir), fmt.Sprintf("read=%.12s", rec.Hashes["lock"])
	require.Contains(t, viewed(t, run+"?"+read), `<option value="good" selected>`)
	require.Contains(t, viewed(t, run+"/case?scene=sums&case=1&"+read), `aria-current="true"><span>good</span>`)
}

func TestAnArmWhoseNameEndsInASpaceHasWorkingLinks(t *testing.T) {
	t.Parallel()
	dir := echoWorkshop(t)
	put(t, dir, "cases.csv", "id,text\n1,one yes no\n2,two no no\n")
	put(t, dir, "s.cue", strings.Replace(echoSpec("cases.csv", "yes"), "new:", `"b ":`, 1))
	rec := record(t, dir, ok, "s.cue")
	site, _ := viewing(t, dir)
	for _, list := range []string{
		"/runs/" + rec.Run + "?arm=b+",
		"/compare?a_arm=incumbent&b_arm=b+&a=" + rec.Run + "&b=" + rec.Run,
	} {
		page := viewed(t, site+list)
		require.Regexp(t, "one yes no 1 0 ▼ worse by 1$", listedCases(page)[0])
		page = viewed(t, site+addressOfLink(t, page, "one yes no"))
		require.Contains(t, viewed(t, site+addressOfLink(t, page, "Next case j")), "two no no")
	}
}

func TestTheCasesOfARunAreListedWhileItPlays(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	put(t, dir, "cases.csv", string(sums(1, 60)))
	put(t, dir, "wait.sh", `echo >> calls
while [ $(wc -l < calls) -gt 55 ] && [ ! -e go ]; do sleep 0.05; done
echo "$1"`)
	put(t, dir, "s.cue", `purpose: question: "How does it do?"
arms: incumbent: command: ["sh", "wait.sh", "{{input}}"]
scenes: sums: {cases: "cases.csv", ask: "What is {{a}} + {{b}}?", axes: two: contains: "2"}
concurrency: 1`)
	cmd := command(dir, "run", "s.cue")
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		put(t, dir, "go", "")
		_ = cmd.Wait()
	})
	require.Eventually(t, func() bool {
		calls, _ := os.ReadFile(filepath.Join(dir, "calls"))
		return len(calls) > 55
	}, time.Minute, 20*time.Millisecond)
	folders, err := filepath.Glob(filepath.Join(dir, "runs", "s-*"))
	require.NoError(t, err)
	site, _ := viewing(t, dir)
	run := site + "/runs/" + filepath.Base(folders[0])

	var page string
	require.Eventually(t, func() bool {
		_, page = fetchPage(t, run)
		return strings.Contains(page, "<b>55 cases</b>")
	}, time.Minute, 20*time.Millisecond)
	require.Contains(t, page, "These are the cases so far")
	require.Regexp(t, `What is \d+ \+ \d+\? 0$`, listedCases(page)[0], "one arm's worst come first")
	last := listedCases(viewed(t, site+addressOfLink(t, page, "Next")))
	require.Len(t, last, 5)
	require.Regexp(t, `What is \d*2.* 1$`, last[4])

	put(t, dir, "go", "")
	require.NoError(t, cmd.Wait())
	require.Contains(t, viewed(t, run), "<b>60 cases</b>")
}

func TestTwoRunsPairOnlyTheSameQuestion(t *testing.T) {
	t.Parallel()
	dir := echoWorkshop(t)
	put(t, dir, "a.csv", "id,text\n1,one yes no\n2,two no yes\n3,three yes yes\n4,four yes yes\n5,five no no\n")
	put(t, dir, "b.csv", "id,text\n1,one yes no\n2,two no yes\n3,other no no\n8,four yes yes\n6,six no no\n7,more no no\n")
	put(t, dir, "a.cue", echoSpec("a.csv", "yes"))
	put(t, dir, "b.cue", echoSpec("b.csv", "yes"))
	put(t, dir, "c.cue", echoSpec("a.csv", "no"))
	a, b, c := record(t, dir, ok, "a.cue").Run, record(t, dir, ok, "b.cue").Run, record(t, dir, ok, "c.cue").Run
	site, _ := viewing(t, dir)

	// The picker is all links.
	page := viewed(t, site+"/compare?find="+a)
	page = viewed(t, site+addressOfLink(t, page, "incumbent")+"&find=b.cue")
	require.NotContains(t, page, c)
	_, offers, _ := strings.Cut(page, "Choose an arm for B")
	both := site + addressOfLink(t, offers, "new")
	require.Equal(t, fmt.Sprintf("%s/compare?a=%s&a_arm=incumbent&b=%s&b_arm=new", site, a, b), both)

	page = viewed(t, both)
	require.Equal(t, []string{
		"1 in A in B one yes no 1 0 ▼ worse by 1",
		"4 in A in B, as 8 four yes yes 1 1 = same",
		"2 in A in B two no yes 0 1 ▲ better by 1",
	}, listedCases(page))
	for _, words := range []string{
		"This page decides nothing.", "In B, 1 of them had another id.", "1 case that only A played",
		"2 cases that only B played", "1 id that the two runs use for different questions",
		"the axis right may have been checked differently",
	} {
		require.Contains(t, wordsOfPage(page), words)
	}
	require.NotRegexp(t, `class="[^"]*\b(pass|fail|outcome|interval)\b`, page)
	first := addressOfLink(t, page, "one yes no")
	require.Contains(t, first, "/runs/"+a+"/case?arm=incumbent&axis=right&case=1&scene=talk&with="+b+"&with_arm=new&")
	require.Equal(t, "/runs/"+b+"/case?arm=new&axis=right&case=8&scene=talk", addressOfLink(t, page, "in B, as 8"))
	second := viewed(t, site+addressOfLink(t, viewed(t, site+first), "Next case j"))
	require.Regexp(t, `2 of 3 .* arms of two runs.* four yes yes`, wordsOfPage(second), "a renamed case has both sides")
	require.Equal(t, both+"&page=1#cases", site+addressOfLink(t, second, "Back to the list"))
	require.Equal(t, "1 2", listedIDs(viewed(t, both+"&text=no!")), "either side's reply is searched")
	require.Equal(t, "2 8 1", listedIDs(viewed(t, site+addressOfLink(t, page, "Swap A and B"))))

	compare := func(a, b string) string { return site + "/compare?a_arm=new&b_arm=new&a=" + a + "&b=" + b }
	require.Contains(t, viewed(t, compare(a, c)), "checked the axis right differently. In 5 cases")
	require.NotContains(t, viewed(t, compare(a, a)), "differently")
	status, page := fetchPage(t, site+"/compare?a="+a+"&a_arm=old&b=nothing")
	require.Equal(t, http.StatusNotFound, status)
	require.Contains(t, page, "choose incumbent, new")
	require.Contains(t, page, "has no run named")
}

func TestTwoRunsPairByColumnsWhereTheQuestionDoesNotTell(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var talks, tables []string
	for name, last := range map[string]string{"a": "a refund", "b": "a lamp"} {
		put(t, dir, name+".csv", "id,wish\n1,a chair\n2,"+last+"\n")
		put(t, dir, name+".cue", fmt.Sprintf(`purpose: question: "Does it help?"
arms: incumbent: model: simulated: care: 1
scenes: shop: {
	cases: "%s.csv"
	conversation: {model: simulated: care: 1, brief: "You want {{wish}}.", turns: 2}
	axes: helped: contains: "{{wish}}"
}`, name))
		talks = append(talks, record(t, dir, ok, name+".cue").Run)

		put(t, dir, "old.csv", "case_id,question,correct\n1,a chair?,1\n2,"+last+"?,0\n")
		put(t, dir, "new.csv", "case_id,question,correct\n1,a chair?,0\n2,"+last+"?,1\n")
		var rec results.Record
		require.NoError(t, json.Unmarshal([]byte(masterwork(t, dir, ok, "compare", "old.csv", "new.csv", "--json")), &rec))
		tables = append(tables, rec.Run)
	}
	site, _ := viewing(t, dir)
	for _, runs := range [][]string{talks, tables} {
		page := viewed(t, site+"/compare?a_arm=incumbent&b_arm=incumbent&a="+runs[0]+"&b="+runs[1])
		require.Equal(t, "1", listedIDs(page))
		require.Contains(t, page, "1 id that the two runs use for different questions")
	}
	require.Equal(t, "1 a chair? 1 0 ▼ worse by 1", listedCases(viewed(t, site+"/runs/"+tables[0]))[0])
}

func TestTwoRunsAskBeforeShowingEitherSide(t *testing.T) {
	dir, gatedDir := acceptedRehearsal(t)
	put(t, dir, "other.csv", string(sums(100, 3)))
	free := strings.NewReplacer("cases.csv", "other.csv", `gate: "gate.cue"`, "").Replace(get(t, dir, "s.cue"))
	put(t, dir, "free.cue", free)
	gated, ungated := filepath.Base(gatedDir), record(t, dir, ok, "free.cue").Run
	site, _ := viewing(t, dir)
	compare := func(a, b string) string {
		return viewed(t, site+"/compare?a_arm=incumbent&b_arm=careful&a="+a+"&b="+b)
	}
	for _, page := range []string{compare(gated, ungated), compare(ungated, gated), compare(gated, gated)} {
		require.Contains(t, page, "These cases can still test a candidate")
		require.NotContains(t, page, "aired")
		require.NotContains(t, page, "What differs")
		require.Empty(t, listedCases(page))
	}
	page := viewed(t, site+addressOfLink(t, compare(gated, gated), "Show the cases anyway"))
	require.Len(t, listedCases(page), 20)
	require.Regexp(t, `What differs .* setting A: incumbent B: careful .*care`, wordsOfPage(page))
	require.Contains(t, wordsOfPage(page), "A: incumbent mean 0 simulated")
	require.Regexp(t, `B: careful mean 1 .*simulated`, wordsOfPage(page))
	require.Contains(t, addressOfLink(t, page, "in B"), "read=")
	for _, nth := range []string{
		"/compare/cases/nth?place=2&a_arm=incumbent&b_arm=careful&a=" + gated + "&b=" + gated,
		"/runs/" + gated + "/cases/nth?place=2",
	} {
		show := addressOfLink(t, viewed(t, site+nth), "Show the cases anyway")
		require.NotContains(t, show, "case=", "not even the id of a case is given away")
		read := regexp.MustCompile(`read=\w+`).FindString(show)
		next := addressOfLink(t, viewed(t, site+nth+"&"+read), "Next case j")
		require.Contains(t, wordsOfPage(viewed(t, site+next)), "3 of 20")
	}
	page = viewed(t, site+addressOfLink(t, compare(ungated, gated), "Show the cases anyway"))
	require.Contains(t, page, "No case can be paired")
}

func TestVotesAreListedButNotPairedAcrossRuns(t *testing.T) {
	prefersGood := judging(func(req request) string {
		return map[bool]string{true: "1", false: "2"}[part(req, "text_1") == "good"]
	})
	dir := specOfPairs(t, prefersGood, [][3]string{{"first", "bad", "good"}, {"second", "good", "bad"}}, "")
	run := record(t, dir, ok, "s.cue").Run
	site, _ := viewing(t, dir)
	require.Equal(t, []string{"c1 second 1 0 ▼ worse by 1", "c0 first 0 1 ▲ better by 1"},
		listedCases(viewed(t, site+"/runs/"+run)))
	both := site + "/compare?a_arm=incumbent&b_arm=challenger&a=" + run + "&b=" + run
	require.Contains(t, viewed(t, both), "The axis better is left out")
	require.Contains(t, viewed(t, both+"&axis=better"), "better cannot be paired")
}
