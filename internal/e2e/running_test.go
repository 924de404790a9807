package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

func init() { scriptCommands["runfolder"] = cmdRunFolder }

// runfolder NAME sets a variable to the folder that the last command printed.
func cmdRunFolder(ts *testscript.TestScript, _ bool, args []string) {
	found := regexp.MustCompile(`(?m)^files: (.*)`).FindStringSubmatch(ts.ReadFile("stdout"))
	if found == nil {
		ts.Fatalf("no folder was printed")
	}
	ts.Setenv(args[0], found[1])
}

// An unevenModel answers each request alike every time, after a wait that is never the same.
type unevenModel struct {
	// left counts down the requests until the run is to be killed.
	left atomic.Int64
	kill chan struct{}
}

func (m *unevenModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var req request
	if json.NewDecoder(r.Body).Decode(&req) != nil {
		return
	}
	if m.left.Add(-1) == 0 {
		m.kill <- struct{}{}
	}
	time.Sleep(time.Duration(rand.IntN(3000)) * time.Microsecond)
	var share float64
	_, _ = fmt.Sscanf(req.system(), "right=%f", &share)
	right := chance(req.system(), req.question()) < share/100
	answer, _ := solve(map[bool]string{true: "right=100", false: "right=0"}[right], req.question())
	reply(w, "m", answer, "stop", 10)
}

// runWithKills kills the run after every few requests, until it gets through.
func (m *unevenModel) runWithKills(t *testing.T, dir string, draws *rand.Rand, most int) (kills int) {
	defer m.left.Store(-1)
	for ; ; kills++ {
		m.left.Store(int64(most/2 + draws.IntN(most/2)))
		cmd := command(dir, "run", "trial.cue")
		require.NoError(t, cmd.Start())
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		select {
		case <-m.kill:
			_ = cmd.Process.Kill() // it may just have ended
			<-ended
		case <-ended:
			return kills
		}
	}
}

func TestTheStopIsTheSameAtAnyConcurrencyAndAfterKills(t *testing.T) {
	t.Parallel()
	model, frozen := &unevenModel{kill: make(chan struct{}, 1)}, t.TempDir()
	server := httptest.NewServer(model)
	defer server.Close()
	require.NoError(t, furnish(frozen, server.URL+"/v1"))
	put(t, frozen, "cases.csv", string(sums(1, 300)))
	put(t, frozen, "gate.cue", get(t, frozen, "gate.cue")+"method: \"running\"\nfutility: \"predict\"\n")
	spec := get(t, frozen, "trial.cue")
	for name, share := range map[string]int{"new": 75, "useless": 50, "harmful": 5} {
		put(t, frozen, name+".md", fmt.Sprint("right=", share, " ", name))
		spec += fmt.Sprintf("arms: %s: {model: _model, system: %q}\n", name, name+".md")
	}
	put(t, frozen, "trial.cue", spec)
	masterwork(t, frozen, ok, "freeze", "trial.cue")

	type ending struct {
		stops          []results.Stop
		rules          []results.Row
		reason, scores string
	}
	play := func(concurrency, killEvery int) ending {
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, os.DirFS(frozen)))
		put(t, dir, "trial.cue", fmt.Sprintf("%sconcurrency: %d\n", spec, concurrency))
		if killEvery > 0 {
			kills := model.runWithKills(t, dir, rand.New(rand.NewPCG(1, uint64(concurrency))), killEvery)
			require.GreaterOrEqual(t, kills, 2)
		}
		rec := record(t, dir, ok, "trial.cue")
		masterwork(t, dir, ok, "verify", rec.Dir)
		return ending{rec.Stops, rec.Rules, rec.Reason, scoresOf(t, dir)}
	}

	want := play(1, 0)
	outcomes := map[string]verdict.Verdict{}
	for _, row := range want.rules {
		outcomes[row.Arm] = row.Outcome
		assert.Less(t, row.Units, 300, "each must stop early, or this shows nothing")
	}
	require.Equal(t, map[string]verdict.Verdict{"new": "ACCEPTED", "useless": "UNRESOLVED", "harmful": "REJECTED"}, outcomes)
	t.Log(strings.ReplaceAll(want.reason, "\n", "\n\t"))
	assert.Equal(t, want, play(64, 0))
	assert.Equal(t, want, play(1, 60))
	assert.Equal(t, want, play(64, 150))
}
