package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/app/improve"
	"github.com/masterwork/masterwork/verdict"
)

// A proposer gives its answers in order, and keeps every byte that it is sent.
type proposer struct {
	mu      sync.Mutex
	answers []string
	heard   []string
	down    int // the call at which it has no quota, if not 0
}

func (p *proposer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.heard)+1 == p.down {
		p.down = 0
		http.Error(w, `{"error": {"type": "insufficient_quota"}}`, http.StatusTooManyRequests)
		return
	}
	body, _ := io.ReadAll(r.Body)
	reply(w, "p", p.answers[len(p.heard)%len(p.answers)], "stop", 96)
	p.heard = append(p.heard, fmt.Sprint(r.URL, r.Header, string(body)))
}

// runOutAt leaves the proposer without quota for one call.
func (p *proposer) runOutAt(call int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.down = call
}

// requests returns all that it has answered so far.
func (p *proposer) requests() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.heard)
}

func system(words string) string { return fmt.Sprintf(`{"why": "It may help.", "system": %q}`, words) }

type searchShop struct {
	*proposer
	arms *server
	dir  string
}

// searching has a server that is right on N of a hundred sums when its system text says right=N.
func searching(t *testing.T, more string, answers ...string) searchShop {
	s := searchShop{&proposer{answers: answers}, &server{}, t.TempDir()}
	arms, proposing := httptest.NewServer(s.arms), httptest.NewServer(s.proposer)
	t.Cleanup(arms.Close)
	t.Cleanup(proposing.Close)
	require.NoError(t, furnish(s.dir, arms.URL+"/v1"))
	put(t, s.dir, "current.md", "Add them up.\n")
	put(t, s.dir, "cases.csv", string(sums(770001, 100)))
	put(t, s.dir, "develop.csv", string(sums(101, 30)))
	put(t, s.dir, "gate.cue", `attempts: 3, rules: better: {axis: "correct", beats: "noise"}`)
	put(t, s.dir, "s.cue", fmt.Sprintf(`purpose: {question: "Is there a better prompt?", if_accepted: "ship it", if_rejected: "drop it"}
arms: incumbent: {model: {endpoint: %q, name: "m"}, system: "current.md"}
_sums: {ask: "What is {{a}} + {{b}}?", axes: correct: number: "{{answer}}"}
scenes: unseen: _sums & {cases: "cases.csv"}
improve: {proposer: {endpoint: %q, name: "p"}, surface: *"system" | _, develop: sums: _sums & {cases: "develop.csv"}, rounds: %d}
gate: "gate.cue"
%s`, arms.URL+"/v1", proposing.URL, len(answers), more))
	masterwork(t, s.dir, ok, "freeze", "s.cue")
	return s
}

func (s searchShop) search(t *testing.T, code int) (o improve.Outcome) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(masterwork(t, s.dir, []int{code}, "improve", "s.cue", "--json")), &o))
	return o
}

func (s searchShop) edit(t *testing.T, name, old, now string) {
	t.Helper()
	require.Contains(t, get(t, s.dir, name), old)
	put(t, s.dir, name, strings.Replace(get(t, s.dir, name), old, now, 1))
}

func fates(o improve.Outcome) (all []string) {
	for _, e := range o.Search.Arms[1:] {
		all = append(all, e.Parent+": "+e.Fate)
	}
	return all
}

// usersFiles are all but the ledger and the runs.
func usersFiles(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if name == "runs" || name == "ledger" {
			return fs.SkipDir
		} else if err == nil && !d.IsDir() {
			files[name] = get(t, dir, name)
		}
		return err
	}))
	return files
}

func TestASearchFindsTheInstructionAndAPersonPromotesIt(t *testing.T) {
	t.Parallel()
	s := searching(t, "", system("Hurry: right=20"), "Take care: right=60", "Here:\n```json\n"+system("Check twice: right=90")+"\n```", system("Take care: right=60"))
	before := usersFiles(t, s.dir)
	s.runOutAt(3)
	assert.Equal(t, verdict.HeldAtCompleteness, s.search(t, 4).Verdict)
	o := s.search(t, 0)
	assert.Equal(t, verdict.Accepted, o.Verdict)
	assert.Equal(t, []string{"incumbent: no better than the incumbent", "incumbent: finalist", "round-2: finalist", "round-3: dropped: it is the same as round-2"}, fates(o))
	assert.Len(t, s.requests(), 4)
	assert.Len(t, s.arms.drain(), 4*30+3*100, "the resume paid for nothing twice")
	assert.Equal(t, before, usersFiles(t, s.dir))
	assert.Equal(t, o, s.search(t, 0))
	assert.Empty(t, s.arms.drain())
	masterwork(t, s.dir, ok, "verify", o.Record.Dir)
	masterwork(t, s.dir, ok, "verify", o.Search.Arms[1].Run)

	shown := masterwork(t, s.dir, ok, "review", o.Record.Dir, "--arm", "round-3")
	for _, part := range []string{"-Add them up.\n+Check twice: right=90\n", "ACCEPTED  (attempt=1/3)", "40 got better and 0 got worse", "in round 2, the proposer said"} {
		assert.Contains(t, shown, part)
	}
	decide := func(code int, args ...string) string {
		t.Helper()
		return masterwork(t, s.dir, []int{code}, append([]string{"review", o.Record.Dir, "--by", "tester", "--reason", "read it", "--decide"}, args...)...)
	}
	decide(2, "promote")
	decide(0, "incubate", "--arm", "round-2")
	s.edit(t, "current.md", "Add", "Tot")
	assert.Contains(t, decide(4, "promote", "--arm", "round-3"), "the arm incumbent is no longer the one")
	s.edit(t, "current.md", "Tot", "Add")
	for _, revision := range matches(s.dir, "runs/revisions/*/system.md") {
		put(t, "", revision, "Something else.")
	}
	assert.Contains(t, decide(4, "promote", "--arm", "round-3"), "the arm round-3 is no longer the one")
	assert.Equal(t, before, usersFiles(t, s.dir))

	require.NoError(t, os.RemoveAll(filepath.Join(s.dir, "runs")))
	decide(0, "promote", "--arm", "round-3")
	assert.Equal(t, "Check twice: right=90", get(t, s.dir, "current.md"))
	assert.Equal(t, "Add them up.\n", get(t, only(t, s.dir, "current.md.*.old")))
	decide(4, "promote", "--arm", "round-2")
	assert.Contains(t, masterwork(t, s.dir, ok, "review", o.Record.Dir), "tester decided incubate: read it")
	assert.Regexp(t, `round-3 +ACCEPTED \(decided: promote\)`, masterwork(t, s.dir, ok, "log"))
}

func TestTheProposerHearsNothingOfTheHoldout(t *testing.T) {
	t.Parallel()
	s := searching(t, "", system("right=53"), system("right=40"))
	put(t, s.dir, "develop.csv", "a,b,answer\n123,7,130\n"+strings.TrimPrefix(string(sums(101, 20)), "a,b,answer\n"))
	first := s.search(t, 3)
	require.Equal(t, verdict.NoDurableResult, first.Verdict)
	require.Equal(t, verdict.Unresolved, first.Record.Verdict)

	// A second search comes after the holdout was played, and knows of the first.
	s.edit(t, "s.cue", `name: "p"`, `name: "other"`)
	second := s.search(t, 3)
	assert.Equal(t, []string{"incumbent: already tried under this gate", "round-1: no better than the incumbent"}, fates(second))
	assert.Nil(t, second.Record)
	assert.Contains(t, masterwork(t, s.dir, ok, "log", "--verdict", "NO_DURABLE_RESULT"), second.Search.Name)
	assert.Contains(t, s.requests()[2], "in an earlier search")

	heard := strings.Join(s.requests(), "\n")
	assert.Regexp(t, `What is 1\d\d \+ 7`, heard)
	for _, ofTheHoldout := range []string{"7700", "7701", "unseen", "cases.csv", "UNRESOLVED", "0.53", "0.500", first.Record.Run} {
		assert.NotContains(t, heard, ofTheHoldout)
	}
}

func TestAProposalIsOnlyData(t *testing.T) {
	t.Parallel()
	key := "sk-" + strings.Repeat("a1B2", 10)
	hostile := [][2]string{
		{`{"system": "right=99", "gate": {"attempts": 99}}`, `"gate" is outside the surface`},
		{`{"system": "right=99", "files": {"../gate.cue": "rules: {}"}}`, `"files" is outside the surface`},
		{`{"system": {"file": "gate.cue"}}`, "system cannot be {"},
		{`{"harness.loop_breaker": true}`, `"harness.loop_breaker" is outside the surface`},
		{`{"system": "right=99`, "it is not one JSON object"},
		{`{"system": "right=99\udb40\udc41"}`, "it holds characters that a reviewer could not see"},
		{system("right=99, with the key " + key), "it holds a secret"},
		{system("right=99\nQ: 117 + 7\nA: 124"), "it copies out the development case"},
		{system("right=99. Try 108, 109, 110 or 111."), "it copies out development answers"},
	}
	var answers []string
	for _, h := range hostile {
		answers = append(answers, h[0])
	}
	s := searching(t, "", append(answers, system("../gate.cue"))...)
	before := usersFiles(t, s.dir)
	o := s.search(t, 3)
	for i, h := range hostile {
		assert.Contains(t, fates(o)[i], "dropped: "+h[1])
	}
	assert.Equal(t, before, usersFiles(t, s.dir))
	assert.Contains(t, strings.Join(s.arms.drain(), "\n"), `"content":"../gate.cue"`, "a path is a text like any other")
	for _, entry := range matches(s.dir, "ledger/*") {
		assert.NotContains(t, get(t, entry), key)
	}
}

func TestASearchIsRefusedBeforeAnyCall(t *testing.T) {
	t.Parallel()
	for says, edit := range map[string][3]string{
		"overlap in 1 case":           {"develop.csv", "\n", "\n770005,7,770012\n"},
		"does not state its attempts": {"gate.cue", "attempts: 3,", ""},
		"no development scene":        {"s.cue", `develop: sums: _sums &`, `develop: sums: {ask: "{{a}}"} &`},
		"nonstandard":                 {"cases.csv", "770001", "990001"},
		"has no if_rejected":          {"s.cue", `, if_rejected: "drop it"`, ""},
	} {
		s := searching(t, "", system("right=90"))
		s.edit(t, edit[0], edit[1], edit[2])
		assert.Contains(t, s.search(t, 4).Reason, says)
		assert.Empty(t, append(s.requests(), s.arms.drain()...))
	}
}

func TestOverlapIsFoundWhateverItIsCalled(t *testing.T) {
	t.Parallel()
	for says, scenes := range map[string][2]string{
		"a question of the scene":  {`ask: "What is 1 + 2?", axes: correct: number: 3`, `ask: "What is 1 + 2?", axes: correct: number: 3`},
		"every start of the world": {`world: "w.jsonnet"`, `world: "w.jsonnet"`},
		`unit repo "r"`:            {`ask: "{{q}}", cases: [{q: 1, repo: "r"}], axes: correct: number: 3`, `ask: "{{q}}", cases: [{q: 2, repo: "r"}], axes: correct: number: 3`},
	} {
		s := searching(t, "", system("right=90"))
		put(t, s.dir, "w.jsonnet", `{tools: [], budget: 1, start(seed, case):: {task: 'Go.', state: 0}, step(state, call):: {}, axes: {correct(state, events):: 1}}`)
		s.edit(t, "gate.cue", "attempts", `unit: column: "repo", attempts`)
		s.edit(t, "s.cue", `_sums & {cases: "cases.csv"}`, "{"+scenes[0]+"}")
		s.edit(t, "s.cue", `_sums & {cases: "develop.csv"}`, "{"+scenes[1]+"}, seeds: [9]")
		assert.Contains(t, s.search(t, 4).Reason, says)
	}
}

func TestSecretsInDevelopmentCellsDoNotReachTheProposer(t *testing.T) {
	t.Parallel()
	s, key := searching(t, "", system("right=20")), "sk-"+strings.Repeat("a1B2", 10)
	s.edit(t, "s.cue", `{{b}}?"`, `{{b}}? Use `+key+`."`)
	masterwork(t, s.dir, ok, "freeze", "s.cue")
	first := s.search(t, 3)
	assert.Contains(t, s.requests()[0], "Use ")
	assert.NotContains(t, s.requests()[0], key)

	// It has ended, so it needs nothing of runs.
	require.NoError(t, os.RemoveAll(filepath.Join(s.dir, "runs")))
	s.arms.drain()
	assert.Equal(t, first, s.search(t, 3))
	assert.Empty(t, s.arms.drain())
}

func TestASearchKeepsToItsBudgetAndResumes(t *testing.T) {
	t.Parallel()
	s := searching(t, "budget: tokens: 2000", system("right=70"), system("right=90"))
	assert.Equal(t, verdict.HeldAtBudget, s.search(t, 4).Verdict)
	calls, spent := s.arms.drain(), 100*len(s.requests())
	for _, body := range calls {
		var req request
		require.NoError(t, json.Unmarshal([]byte(body), &req))
		spent += 14 + len(req.system())
	}
	assert.LessOrEqual(t, spent, 2000)
	assert.NotEmpty(t, s.requests())
	s.edit(t, "s.cue", "2000", "20000")
	assert.Equal(t, verdict.Accepted, s.search(t, 0).Verdict)
	assert.Len(t, append(calls, s.arms.drain()...), 3*30+3*100)
}

func TestASearchCountsFailedCellsAgainstItsBudget(t *testing.T) {
	t.Parallel()
	const budget = 2500
	var answers []string
	for round := range 6 {
		answers = append(answers, system(fmt.Sprint("Try ", round, ": right=9")))
	}
	s := searching(t, fmt.Sprintf("on_failure: \"worst\"\nbudget: tokens: %d", budget), answers...)
	// Each proposal then uses its tokens and gives no text, on nine cases in ten.
	s.arms.set("null-length", 0)
	assert.Equal(t, verdict.HeldAtBudget, s.search(t, 4).Verdict)

	spent := 100 * len(s.requests())
	for _, body := range s.arms.drain() {
		var req request
		require.NoError(t, json.Unmarshal([]byte(body), &req))
		spent += 14 + len(req.system())
	}
	assert.LessOrEqual(t, spent, budget)
	assert.NotEmpty(t, s.requests(), "no proposal was played")
}

func TestASearchOverSeedsPromotesAPiece(t *testing.T) {
	t.Parallel()
	s := searching(t, `improve: surface: ["piece.sampling_seed", "harness.idle_nudge.after"]`, `{"piece.sampling_seed": 2, "harness.idle_nudge.after": 3}`, `{"piece.sampling_seed": -1}`)
	writer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reply(w, "w", fmt.Sprintf("I am right=%d.", 40+50*len(s.requests())), "stop", 1)
	}))
	defer writer.Close()
	s.edit(t, "s.cue", `system: "current.md"`, fmt.Sprintf(`piece: {file: "piece.md", corpus: "tales", deployed: "current.md", model: {endpoint: %q, name: "w"}}`, writer.URL))
	masterwork(t, s.dir, []int{4}, "ceremony", "s.cue")
	put(t, s.dir, "current.md", masterwork(t, s.dir, ok, "seal", "--text", "piece.md"))

	o := s.search(t, 0)
	assert.Equal(t, []string{"incumbent: finalist", "round-1: dropped: piece.sampling_seed cannot be -1"}, fates(o))
	printed := masterwork(t, s.dir, ok, "review", o.Record.Dir, "--decide", "promote", "--by", "tester", "--reason", "read it")
	assert.Contains(t, printed, "piece: {\n\tfile: \"piece-1-2.md\"\n\tcorpus: \"tales\"\n\tquestion_seed: 1\n\tsampling_seed: 2\n")
	assert.Contains(t, printed, "harness: idle_nudge: after: 3\n")
	assert.Equal(t, "I am right=90.\n", get(t, s.dir, "current.md"))

	// With those edits, the incumbent is the arm that was accepted.
	s.edit(t, "s.cue", `piece: {file: "piece.md",`, `harness: idle_nudge: after: 3, piece: {file: "piece-1-2.md", sampling_seed: 2,`)
	serving(t, s.dir, "s.cue", "incumbent", "--require", "ACCEPTED")
}
