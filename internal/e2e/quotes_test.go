package e2e

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// keyPart is any part of the made-up keys that would give one away.
const keyPart = "Zq8x7Lm2Pw9Rt4Vb6Nc1"

// requireNoKeyUnder reads every file, so it is for folders without compressed replies.
func requireNoKeyUnder(t *testing.T, dir string) {
	t.Helper()
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			require.False(t, strings.Contains(get(t, dir, name), keyPart), "%s holds a key", name)
		}
		return err
	}))
}

func TestWarningsQuoteNoKeyAndNoWithheldCase(t *testing.T) {
	t.Parallel()
	// The key lies across each cut, and the token has no shape to be known by.
	careless := "Gave up, with " + writingToken + " and sk-proj-" + strings.Repeat(keyPart, 16) + " in hand"
	// played has a candidate give one reply to every case.
	played := func(gate, said string) (p *pullRequest, run string) {
		model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var asked request
			assert.NoError(t, json.NewDecoder(r.Body).Decode(&asked))
			answer, _ := solve("right=100", asked.question())
			if strings.Contains(asked.system(), "right=90") {
				answer = said
			}
			reply(w, "m", answer, "stop", 10)
		}))
		t.Cleanup(model.Close)
		p = newPullRequest(t, standingGate)
		p.dir = t.TempDir()
		require.NoError(t, furnish(p.dir, model.URL+"/v1"))
		put(t, p.dir, "gate.cue", gate)
		masterwork(t, p.dir, ok, "freeze", "trial.cue")
		rec := record(t, p.dir, []int{1}, "trial.cue")
		p.comment(0, "trial.cue", rec.Dir)
		return p, rec.Run
	}

	p, run := played(standingGate, careless)
	requireNoKeyUnder(t, filepath.Join(p.dir, "ledger"))
	require.Contains(t, p.onlyComment(), `replied "Gave up, with \[token\] and \[secret\] in hand"`)
	require.NotRegexp(t, keyPart+"|"+writingToken, p.onlyComment())
	masterwork(t, p.dir, ok, "verify", run)

	p, run = played(get(t, module, "testdata", "workshop", "gate.cue")+"attempts: 2\n", "It is 12345")
	address, _ := viewing(t, p.dir)
	for _, shown := range []string{p.onlyComment(), viewed(t, address+"/runs/"+run)} {
		require.Contains(t, shown, "all 100 replies are the same text; it may be an error sent as an answer")
		require.Contains(t, shown, "scores 0 on correct in all 100 cells; the check may be missing its answer format")
		require.NotRegexp(t, "It is 12345|expected number|replied", shown)
	}
	// Whoever has read the viewer's warning sees them.
	pages := crawl(t, address, func(link string) bool { return strings.HasPrefix(link, "/runs/"+run) }, "/runs/"+run)
	require.NotEmpty(t, pagesWith(pages, "expected number"))
}

func TestSecretInParamsReachesNoFileOfTheRun(t *testing.T) {
	t.Parallel()
	dir, _ := servedWorkshop(t)
	put(t, dir, "trial.cue", get(t, dir, "trial.cue")+`
arms: new: model: params: {
	max_tokens:  100
	temperature: 0.5
	api_key:     "`+keyPart+`"
	user:        "ghp_`+keyPart+keyPart+`"
	mcp_servers: [{type: "url", authorization_token: "sk-`+keyPart+`"}]
	extra: headers: "x-api-key": "`+keyPart+`"
}`)
	masterwork(t, dir, ok, "run", "trial.cue", "--diagnostic")
	masterwork(t, dir, ok, "report", "latest")
	requireNoKeyUnder(t, filepath.Join(dir, "runs"))
	requireNoKeyUnder(t, filepath.Join(dir, "ledger"))
	journals, _ := filepath.Glob(filepath.Join(dir, "runs", "trial-*", "journal.jsonl"))
	header, _, _ := strings.Cut(get(t, journals[0]), "\n")
	require.Regexp(t, `"params.max_tokens":"100","params.mcp_servers":"#\w{8}","params.temperature":"0.5"`, header)
}
