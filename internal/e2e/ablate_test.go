package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/app/ablate"
)

// guidedWorkshop has a guide of these sections, and a model that is right when needs says that its guide will do.
func guidedWorkshop(t *testing.T, sections []string, needs func(guide string, a int) bool) (string, *atomic.Int64) {
	calls, dir := &atomic.Int64{}, t.TempDir()
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req request
		_ = json.NewDecoder(r.Body).Decode(&req)
		calls.Add(1)
		var a, b int
		_, _ = fmt.Sscanf(req.question(), "What is %d + %d?", &a, &b)
		if !needs(req.system(), a) {
			b++
		}
		reply(w, req.Model, fmt.Sprint(a+b), "stop", len(req.system())/4)
	}))
	t.Cleanup(listener.Close)
	guide := "# Guide\n\n"
	for _, title := range sections {
		guide += "## " + title + "\n\nThis section is about one thing, and goes on for a while.\n\n"
	}
	require.NoError(t, os.Mkdir(filepath.Join(dir, ".git"), 0o777))
	put(t, dir, "guide.md", guide)
	put(t, dir, "cases.csv", string(sums(1, 100)))
	put(t, dir, "s.cue", fmt.Sprintf(`purpose: question: "Does the guide help?"
		arms: incumbent: {model: {endpoint: %q, name: "m"}, system: "guide.md"}
		scenes: sums: {cases: "cases.csv", ask: "What is {{a}} + {{b}}?", axes: correct: number: "{{answer}}"}`,
		listener.URL))
	return dir, calls
}

func ablation(t *testing.T, dir string) (o ablate.Outcome, findings map[string]ablate.Finding, kept []string) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(masterwork(t, dir, ok, "ablate", "s.cue", "guide.md", "--json")), &o))
	findings = map[string]ablate.Finding{}
	for _, s := range o.Sections {
		findings[s.Title] = s.Finding
		if !s.Dropped {
			kept = append(kept, s.Title)
		}
	}
	return o, findings, kept
}

func TestAblateFindsTwoSectionsOfTenAndKeepsOneOfTwoThatCover(t *testing.T) {
	t.Parallel()
	sections := strings.Fields("Tone Odd Names Carry History Even Links Carry-again Thanks Legal")
	dir, calls := guidedWorkshop(t, sections, func(guide string, a int) bool {
		own := []string{"## Even", "## Odd"}[a%2]
		return strings.Contains(guide, own) && strings.Contains(guide, "## Carry")
	})

	o, findings, kept := ablation(t, dir)
	for _, title := range sections {
		want := ablate.WithinMargin
		if title == "Odd" || title == "Even" {
			want = ablate.Matters
		}
		assert.Equal(t, want, findings[title], title)
	}
	assert.Equal(t, []string{"Odd", "Carry", "Even"}, kept)
	assert.Equal(t, ablate.Matters, o.Together[0].Finding, "the eight that can go alone cannot go together")
	assert.Equal(t, 100, o.UnitsPlayed+o.UnitsSetAside)
	// The incumbent is paid for once.
	assert.EqualValues(t, o.UnitsPlayed*(1+len(sections)+len(o.Together)), calls.Swap(0))
	assert.Equal(t, 3, strings.Count(get(t, dir, "guide.short.md"), "\n## "))

	again, _, _ := ablation(t, dir)
	assert.Zero(t, calls.Load())
	assert.Equal(t, o, again)

	masterwork(t, dir, ok, "verify", filepath.Join("runs", o.Sections[0].Run))
	masterwork(t, dir, ok, "freeze", o.Written.Spec)
	rec := record(t, dir, ok, o.Written.Spec)
	assert.EqualValues(t, "ACCEPTED", rec.Verdict)
	assert.Len(t, rec.Rules, 2)
	assert.NotContains(t, rec.Stamps, "cases_seen")
	masterwork(t, dir, ok, "verify", rec.Dir)
}

func TestAblateKeepsASectionThatIsNotShownEitherWay(t *testing.T) {
	t.Parallel()
	dir, _ := guidedWorkshop(t, []string{"Rare", "Padding", "Wrong"}, func(guide string, a int) bool {
		// Without its section, some cases are lost and as many are won.
		if a%5 == 0 {
			return strings.Contains(guide, "## Rare") == (a%10 == 0)
		}
		return a%5 != 1 || !strings.Contains(guide, "## Wrong")
	})
	_, findings, kept := ablation(t, dir)
	want := map[string]ablate.Finding{"Rare": ablate.Unclear, "Padding": ablate.WithinMargin, "Wrong": ablate.Harms}
	assert.Equal(t, want, findings)
	assert.Equal(t, []string{"Rare"}, kept)
}

func TestAblateShortensNothingWhenTheIncumbentAlwaysFailsOnOneAxis(t *testing.T) {
	t.Parallel()
	dir, _ := guidedWorkshop(t, []string{"One", "Two"}, func(string, int) bool { return false })
	put(t, dir, "s.cue", get(t, dir, "s.cue")+"\n"+`scenes: sums: axes: civil: lacks: "fool"`)
	o, findings, _ := ablation(t, dir)
	assert.Nil(t, o.Written)
	assert.Contains(t, o.Reason, "on correct that no loss could show")
	assert.Equal(t, ablate.Unclear, findings["One"])
}

func TestAblateFindsTheSameOfAVersionWhosePlaysAreStored(t *testing.T) {
	t.Parallel()
	dir, _ := guidedWorkshop(t, []string{"Needed", "Padding"}, func(guide string, _ int) bool {
		return strings.Contains(guide, "## Needed")
	})
	o, _, _ := ablation(t, dir)
	assert.NotContains(t, strings.Join(o.Warnings, "\n"), "without-1", "its poor scores are the finding")

	// Without its new section, the guide is the incumbent of before.
	put(t, dir, "guide.md", get(t, dir, "guide.md")+"## New\n\nMore padding.\n")
	_, findings, kept := ablation(t, dir)
	assert.Equal(t, ablate.WithinMargin, findings["New"])
	assert.Equal(t, []string{"Needed"}, kept)
}

func TestAblateWarnsOfWhatItsFindingsCannotShow(t *testing.T) {
	t.Parallel()
	dir, _ := guidedWorkshop(t, []string{"One", "Two"}, func(string, int) bool { return true })
	put(t, dir, "few.csv", string(sums(201, 6)))
	put(t, dir, "s.cue", get(t, dir, "s.cue")+`
		_sums: {ask: "What is {{a}} + {{b}}?", axes: correct: number: "{{answer}}"}
		scenes: few: _sums & {cases: "few.csv"}
		scenes: lone: _sums & {cases: [{a: 900, b: 1, answer: 901}]}`)
	o, _, _ := ablation(t, dir)
	warnings := strings.Join(o.Warnings, "\n")
	assert.Contains(t, warnings, "so a shorter file could fail every case of few")
	assert.Regexp(t, `scenes with no case (played|set aside): lone`, warnings)
	assert.Contains(t, warnings, "check that the cases call for what guide.md says")
}
