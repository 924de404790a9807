package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A pullRequest is a workshop whose workflow runs the action with comment: true.
type pullRequest struct {
	*gitHub
	t   *testing.T
	dir string
	// with are the action's inputs, and env is what GitHub gives every step.
	with, env map[string]string
	// between is called after each step.
	between func(step string)
}

func newPullRequest(t *testing.T, gate string) *pullRequest {
	p := &pullRequest{gitHub: newGitHub(t), t: t, between: func(string) {}}
	p.dir, _ = servedWorkshop(t)
	put(t, p.dir, "gate.cue", gate)
	masterwork(t, p.dir, ok, "freeze", "trial.cue")
	p.with = map[string]string{"spec": "trial.cue", "comment": "true"}
	p.env = map[string]string{
		"GITHUB_EVENT_NAME": "pull_request", "GITHUB_EVENT_PATH": filepath.Join(t.TempDir(), "event.json"),
		"GITHUB_API_URL": p.URL, "GITHUB_GRAPHQL_URL": p.URL + "/graphql", "GITHUB_SERVER_URL": p.URL,
		"GITHUB_REPOSITORY": "octo/shop", "GITHUB_RUN_ID": "99", "GITHUB_TOKEN": "",
	}
	p.push("a")
	return p
}

func commitOf(digit string) string { return strings.Repeat(digit, 40) }

func (p *pullRequest) push(digit string) {
	p.meanwhile(func() { p.head = commitOf(digit) })
	p.setOffBy(digit)
}

// setOffBy makes the next job that of a commit, which need not be the newest.
func (p *pullRequest) setOffBy(digit string) {
	const event = `{"action": "synchronize", "number": 7, "pull_request": {"number": 7, "head": {"sha": %q}}}`
	put(p.t, "", p.env["GITHUB_EVENT_PATH"], fmt.Sprintf(event, commitOf(digit)))
}

// job takes the action's steps after the build, with their own conditions and variables, and returns the log.
func (p *pullRequest) job(code int) (log string) {
	p.t.Helper()
	action := readAction(p.t)
	known := expressions{"github.token": writingToken, "steps.build.outcome": "success", "always()": "true"}
	for name, input := range action.Inputs {
		known["inputs."+name] = known.fill(input.Default)
	}
	for name, value := range p.with {
		known["inputs."+name] = value
	}
	failure := 0
	for _, step := range action.Runs.Steps {
		goesOn := failure == 0 || strings.Contains(step.If, "always()")
		if step.Run == "" || step.ID == "build" || !goesOn || step.If != "" && known.value(step.If) == "" {
			continue
		}
		variables := maps.Clone(p.env)
		for name, value := range step.Env {
			variables[name] = known.fill(value)
		}
		env := variablesOf(variables)
		if !strings.Contains(step.Run, "--comment") {
			require.NotContains(p.t, strings.Join(env, " "), writingToken, step.ID)
		}
		exit, outputs, printed := actionScript(p.t, p.dir, step.Run, env)
		for line := range strings.Lines(outputs) {
			name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
			known["steps."+step.ID+".outputs."+name] = value
		}
		failure = max(failure, exit)
		log += printed
		p.between(step.ID)
	}
	require.Equal(p.t, code, failure, log)
	require.NotContains(p.t, log, writingToken)
	return log
}

func variablesOf(values map[string]string) (env []string) {
	for name, value := range values {
		env = append(env, name+"="+value)
	}
	return env
}

func (p *pullRequest) onlyComment() string {
	p.t.Helper()
	bodies := p.writtenBy(jobsLogin)
	require.Len(p.t, bodies, 1)
	return bodies[0]
}

// expressions works out as much of GitHub's language as the action uses. False is the empty string.
type expressions map[string]string

func (e expressions) fill(s string) string {
	if inside, found := strings.CutPrefix(s, "${{"); found {
		return e.value(strings.TrimSuffix(inside, "}}"))
	}
	return s
}

func (e expressions) value(s string) string {
	for _, operator := range []string{"||", "&&", "==", "!="} {
		left, right, found := strings.Cut(s, operator)
		if !found {
			continue
		}
		a, b := e.value(left), e.value(right)
		switch {
		case operator == "||" && a != "":
			return a
		case operator == "||", operator == "&&" && a != "":
			return b
		case operator == "==" && a == b, operator == "!=" && a != b:
			return "true"
		}
		return ""
	}
	s = strings.TrimSpace(s)
	if strings.HasPrefix(s, "'") {
		return strings.Trim(s, "'")
	}
	return e[s]
}

const standingGate = "standing: true\nrules: holds: {axis: \"correct\", holds_within: 0.2}\n"

func TestActionKeepsOneCommentUpToDate(t *testing.T) {
	t.Parallel()
	p := newPullRequest(t, standingGate)
	p.meanwhile(func() {
		for range 130 { // so that the action's comment is on the second page
			p.add("ada", "Looks good.")
		}
	})
	require.Contains(t, p.job(0), "comment: "+p.URL+"/octo/shop/pull/7#issuecomment-")
	accepted := p.onlyComment()
	require.Contains(t, accepted, "on trial.cue at commit aaaaaaa ([job]("+p.URL+"/octo/shop/actions/runs/99))\n\n## ACCEPTED")
	require.Contains(t, accepted, "0 cases got worse")
	p.meanwhile(func() {
		p.add("eve", accepted)
		p.add("other[bot]", accepted)
	})

	// The old verdict is gone before the run begins.
	p.push("b")
	put(t, p.dir, "new.md", "right=10")
	p.between = func(step string) {
		if step == "started" {
			require.Regexp(t, `commit bbbbbbb .*\n\n## No verdict yet`, p.onlyComment())
		}
	}
	p.job(1)
	p.between = func(string) {}
	rejected := p.onlyComment()
	require.Regexp(t, `commit bbbbbbb .*\n\n## REJECTED`, rejected)
	require.Contains(t, rejected, " | What is 14 + 7? | **1.000** · It is 21 | **0.000** · It is 22 |\n")
	require.Contains(t, rejected, "40 cases got worse, 0 better and 60 stayed the same (standing).")
	require.Equal(t, 5, strings.Count(rejected, "| sums "))
	require.Equal(t, []string{accepted}, p.writtenBy("eve"))
	require.Equal(t, []string{accepted}, p.writtenBy("other[bot]"))

	// A slow job of the first commit passes, and leaves the second's comment alone.
	p.setOffBy("a")
	put(t, p.dir, "new.md", get(t, module, "testdata", "workshop", "new.md"))
	require.Contains(t, p.job(0), "the pull request has moved on to bbbbbbb")
	require.Equal(t, rejected, p.onlyComment())
	// Nor does its pass stand for a commit that has had no job.
	p.meanwhile(func() { p.head = commitOf("c") })
	p.job(0)
	require.Regexp(t, `commit ccccccc .*\n\n## No verdict yet`, p.onlyComment())

	// Another spec has its own comment, and its name stays text.
	p.push("d")
	p.job(0)
	first := p.onlyComment()
	p.with["spec"] = "--> @all.cue"
	p.job(2)
	both := p.writtenBy(jobsLogin)
	require.Len(t, both, 2)
	require.Equal(t, first, both[0])
	require.Contains(t, both[1], "on --&gt; `@all.cue` at commit ddddddd")
}

func TestActionLeavesNoAcceptanceStanding(t *testing.T) {
	t.Parallel()
	p := newPullRequest(t, standingGate)
	p.job(0)
	accepted, spec := p.onlyComment(), get(t, p.dir, "trial.cue")
	require.Contains(t, accepted, "## ACCEPTED")
	expect := func(code int, says string) {
		t.Helper()
		// Two jobs that began at once have each made a comment.
		p.meanwhile(func() {
			p.comments = nil
			p.add(jobsLogin, accepted)
			p.add(jobsLogin, accepted)
		})
		p.job(code)
		for _, body := range p.writtenBy(jobsLogin) {
			require.Contains(t, body, "at commit bbbbbbb")
			require.Contains(t, body, says)
			require.NotRegexp(t, "ACCEPTED|got worst|It is", body)
		}
	}
	p.push("b")
	put(t, p.dir, "trial.cue", spec+"sytem: 1\n")
	expect(2, "## No verdict\n")
	put(t, p.dir, "trial.cue", spec)
	put(t, p.dir, "gate.cue", strings.Replace(standingGate, "0.2", "0.5", 1))
	expect(4, "## HELD_AT_GATE")
	p.with["gates"] = "gate.cue"
	expect(4, "## HELD_AT_GATE\n\nA gate did not pass its recheck")
}

// comment gives report --comment as a job would, and returns what it printed.
func (p *pullRequest) comment(code int, args ...string) string {
	p.t.Helper()
	cmd := command(p.dir, append([]string{"report", "--comment"}, args...)...)
	cmd.Env = slices.Concat(os.Environ(), variablesOf(p.env), []string{"GITHUB_TOKEN=" + writingToken})
	printed, err := cmd.CombinedOutput()
	require.Equal(p.t, code, exitCode(err), "%s", printed)
	return string(printed)
}

func TestCommentIsOfItsSpecsLastTry(t *testing.T) {
	t.Parallel()
	p := newPullRequest(t, standingGate)
	spec := get(t, p.dir, "trial.cue")
	put(t, p.dir, "other.cue", strings.Replace(spec, "new.md", "other.md", 1))
	put(t, p.dir, "other.md", "right=95")
	others := record(t, p.dir, ok, "other.cue").Dir
	own := record(t, p.dir, ok, "trial.cue").Dir
	for word, problem := range map[string]string{others: "is not a run of trial.cue", "0000": "no run in this workshop"} {
		p.comment(0, "trial.cue", own)
		require.Contains(t, p.onlyComment(), "## ACCEPTED")
		require.Contains(t, p.comment(2, "trial.cue", word), problem)
		require.Contains(t, p.onlyComment(), "## No verdict\n")
	}

	put(t, p.dir, "gate.cue", strings.Replace(standingGate, "0.2", "0.5", 1))
	record(t, p.dir, []int{4}, "trial.cue")
	for _, word := range []string{"latest", own} {
		p.comment(0, "trial.cue", word)
		require.Contains(t, p.onlyComment(), "## HELD_AT_GATE")
	}
	// A repeated verdict lifts the hold.
	put(t, p.dir, "gate.cue", standingGate)
	record(t, p.dir, ok, "trial.cue")
	p.meanwhile(func() { p.limitedQueries = 2 })
	p.comment(0, "./trial.cue", own)
	require.Contains(t, p.onlyComment(), "## ACCEPTED")

	// An older job on the same commit leaves a newer job's word alone.
	p.env["GITHUB_RUN_ID"] = "200"
	p.comment(0, "trial.cue", "--no-run", "held")
	p.env["GITHUB_RUN_ID"] = "99"
	require.Contains(t, p.comment(0, "trial.cue", own), "it is from a later job on this commit, in the workflow run 200")
	require.Contains(t, p.onlyComment(), "## HELD_AT_GATE")

	// A spec that has moved repeats a record which names the old path.
	require.NoError(t, os.Rename(filepath.Join(p.dir, "trial.cue"), filepath.Join(p.dir, "moved.cue")))
	require.Equal(t, "trial.cue", record(t, p.dir, ok, "moved.cue").Spec)
	p.comment(0, "moved.cue", own)
	require.Contains(t, p.writtenBy(jobsLogin)[1], "## ACCEPTED")
}

func TestActionsResultDoesNotHangOnItsComment(t *testing.T) {
	t.Parallel()
	p := newPullRequest(t, standingGate)
	p.with["comment"] = "false"
	require.NotContains(t, p.job(0), "comment")
	p.with["comment"] = "true"

	p.env["GITHUB_EVENT_NAME"] = "push"
	require.Contains(t, p.job(0), "note: the comment was skipped: this is not a GitHub Actions job with on: pull_request")
	p.env["GITHUB_EVENT_NAME"] = "pull_request"

	p.with["token"] = readingToken
	log := p.job(0)
	require.Contains(t, log, "note: the comment was skipped: the token cannot write")
	require.Contains(t, log, "pull-requests: write")
	require.NotContains(t, log, "::warning::")
	p.with["token"] = "expired"
	require.Regexp(t, "Bad credentials\nhint: .*\n::warning::", p.job(0))
	delete(p.with, "token")

	// A redirect is not followed, and an answer that quotes the token does not put it in the log.
	redirect := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		gitHubRefuses(w, http.StatusTemporaryRedirect, r.Header.Get("Authorization"))
	}
	usedUp := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", "9000000000")
		gitHubRefuses(w, http.StatusForbidden, "API rate limit exceeded")
	}
	p.meanwhile(func() { p.upsets = []http.HandlerFunc{redirect, usedUp} })
	require.Regexp(t, `(?s)Bearer \[token\].*::warning::.*rate limit exceeded.*::warning::`, p.job(0))
	require.Empty(t, p.writtenBy(jobsLogin))

	// A short rate limit is waited out, and a comment that was made despite an error is not made again.
	slowDown := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "0")
		gitHubRefuses(w, http.StatusForbidden, "You have exceeded a secondary rate limit")
	}
	madeAnyway := func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusBadGateway)
		p.write(httptest.NewRecorder(), r)
	}
	p.meanwhile(func() { p.upsets = []http.HandlerFunc{slowDown, madeAnyway} })
	require.NotRegexp(t, "::warning::|skipped", p.job(0))
	require.Contains(t, p.onlyComment(), "## ACCEPTED")
}

func TestCommentKeepsAGatesPromises(t *testing.T) {
	t.Parallel()
	gate := get(t, module, "testdata", "workshop", "gate.cue")
	expectNoCases := func(p *pullRequest, says string) {
		t.Helper()
		require.Contains(t, p.onlyComment(), says)
		require.Contains(t, p.onlyComment(), "`masterwork view`")
		require.NotRegexp(t, `What is|got worse`, p.onlyComment())
	}
	p := newPullRequest(t, gate+"attempts: 2\n")
	p.job(0)
	expectNoCases(p, "gate.cue has 1 attempt left")
	put(t, p.dir, "new.md", "right=10")
	p.job(1)
	require.Contains(t, p.onlyComment(), "| What is 14 + 7? |")

	// The gate has no attempt left, but this one may go on.
	p = newPullRequest(t, gate+"futility: \"predict\"\n")
	put(t, p.dir, "new.md", "right=49")
	p.job(3)
	expectNoCases(p, "has a run that can be continued")

	// Two branches have each spent the gate's one attempt, and are then merged.
	p = newPullRequest(t, gate)
	put(t, p.dir, "new.md", "right=56") // a narrow pass
	passed := record(t, p.dir, ok, "trial.cue").Dir
	ledger, aside := filepath.Join(p.dir, "ledger"), filepath.Join(t.TempDir(), "ledger")
	require.NoError(t, os.Rename(ledger, aside))
	put(t, p.dir, "new.md", "right=10")
	record(t, p.dir, []int{1}, "trial.cue")
	require.NoError(t, os.CopyFS(ledger, os.DirFS(aside)))
	env := append(variablesOf(p.env), "GITHUB_TOKEN="+writingToken, "MASTERWORK_SPEC=trial.cue", "MASTERWORK_RUN="+passed)
	actionStep(t, p.dir, "comment", 0, env...)
	require.Contains(t, p.onlyComment(), "## ACCEPTED, not upheld")
}
