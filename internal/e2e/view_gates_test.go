package e2e

import (
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGatesSayWhatWaitsForAPerson(t *testing.T) {
	t.Parallel()
	dir, listener := t.TempDir(), httptest.NewServer(&server{})
	defer listener.Close()
	require.NoError(t, furnish(dir, listener.URL+"/v1"))
	const rules = `attempts: 3, units: 60
rules: better: {axis: "correct", beats: "noise"}
rules: legal: question: "Has legal read it?"`
	put(t, dir, "gate.cue", rules)
	put(t, dir, "draft.cue", `standing: true, rules: cheap: {axis: "tokens", holds_within: "20%"}`)
	put(t, dir, "broken.cue", `rules: better: {axis: "correct", beats: `)
	masterwork(t, dir, ok, "freeze", "trial.cue")
	run := record(t, dir, []int{3, 4}, "trial.cue").Run

	address, _ := viewing(t, dir)
	words := func(path string) string {
		return html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(viewed(t, address+path), ""))
	}
	page := words("/gates")
	for _, want := range []string{
		"2 attempts left, 1 of 3 spent, 40 units left in reserve",
		"is shown to be better than the incumbent on correct (better)",
		"The fixed test, made once",
		run,
		"NEEDS_SIGNATURE",
		"draft.cue is not frozen",
		"is shown to be at most 20% worse on tokens",
		"broken.cue:1",
	} {
		require.Contains(t, page, want)
	}

	sign := regexp.MustCompile(`masterwork (sign .*) --by NAME --reason TEXT`).FindStringSubmatch(page)
	require.NotNil(t, sign, page)
	masterwork(t, dir, ok, append(strings.Fields(sign[1]), "--by", "Ada", "--reason", "read")...)
	page = words("/gates?gate=gate.cue")
	require.NotRegexp(t, "masterwork sign|draft.cue", page)
	review := regexp.MustCompile(`masterwork (review .*)`).FindStringSubmatch(page)
	require.NotNil(t, review, page)
	masterwork(t, dir, ok, append(strings.Fields(review[1]), "--decide", "retire", "--by", "Ada", "--reason", "old")...)
	require.NotContains(t, words("/gates"), "Waiting for a person")

	// An edited gate shows the rules that were frozen.
	put(t, dir, "gate.cue", strings.Replace(rules, `beats: "noise"`, "at_least: 0.1", 1))
	require.Regexp(t, `(?s)gate.cue changed since it was frozen.*restore it.*better than the incumbent`, words("/gates"))
	status, _ := fetchPage(t, address+"/gates?gate=none.cue")
	require.Equal(t, http.StatusNotFound, status)
}
