package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/results"
)

// An ordeal is a frozen workshop, and what an unbroken run of it gives.
type ordeal struct {
	t      *testing.T
	server server
	calls  atomic.Int64
	frozen string
	want   results.Record
	scores string
}

func newOrdeal(t *testing.T) *ordeal {
	o := &ordeal{t: t, frozen: t.TempDir()}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		o.calls.Add(1)
		o.server.ServeHTTP(w, r)
	}))
	t.Cleanup(listener.Close)
	require.NoError(t, furnish(o.frozen, listener.URL+"/v1"))
	masterwork(t, o.frozen, ok, "freeze", "trial.cue")
	dir := o.workshop()
	o.want = record(t, dir, ok, "trial.cue")
	o.scores = scoresOf(t, dir)
	return o
}

func (o *ordeal) workshop() string {
	dir := o.t.TempDir()
	require.NoError(o.t, os.CopyFS(dir, os.DirFS(o.frozen)))
	return dir
}

func matches(dir, pattern string) []string {
	found, _ := filepath.Glob(filepath.Join(dir, filepath.FromSlash(pattern)))
	return found
}

func only(t *testing.T, dir, pattern string) string {
	t.Helper()
	found := matches(dir, pattern)
	require.Len(t, found, 1, pattern)
	return found[0]
}

var timings = regexp.MustCompile(`.*"axis":"seconds".*`)

func scoresOf(t *testing.T, dir string) string {
	var rows strings.Builder
	require.NoError(t, printArrow(&rows, only(t, dir, "runs/trial-*/scores.arrow")))
	return timings.ReplaceAllString(rows.String(), "")
}

// journaled names the cells that are done, by whether the arm is the incumbent and by question.
func journaled(dir string) map[string]bool {
	done := map[string]bool{}
	for _, path := range matches(dir, "runs/trial-*/journal.jsonl") {
		data, _ := os.ReadFile(path)
		for raw := range bytes.Lines(data) {
			var line struct{ Play *cell.Play }
			if bytes.HasSuffix(raw, []byte("\n")) && json.Unmarshal(raw, &line) == nil && line.Play != nil && line.Play.Status == cell.Done {
				done[fmt.Sprint(line.Play.Arm == "incumbent", sumPattern.FindString(string(raw)))] = true
			}
		}
	}
	return done
}

// sparing checks that a run neither asks for a cell that the journal had, nor loses one.
func (o *ordeal) sparing(dir string, run func()) {
	o.t.Helper()
	before, incumbent := journaled(dir), strings.TrimSpace(get(o.t, dir, "current.md"))
	o.server.drain()
	run()
	for _, body := range o.server.drain() {
		var r request
		require.NoError(o.t, json.Unmarshal([]byte(body), &r))
		name := fmt.Sprint(strings.TrimSpace(r.system()) == incumbent, sumPattern.FindString(r.question()))
		require.False(o.t, before[name], "asked again: %s", body)
	}
	after := journaled(dir)
	for name := range before {
		require.True(o.t, after[name], "lost: %s", name)
	}
}

// finish runs to the end, and compares all with the unbroken run.
func (o *ordeal) finish(dir string) {
	t := o.t
	t.Helper()
	var got results.Record
	o.sparing(dir, func() { got = record(t, dir, ok, "trial.cue") })
	require.Len(t, journaled(dir), 200)
	require.Equal(t, o.want.Verdict, got.Verdict)
	require.Equal(t, o.want.Rules, got.Rules)
	require.Equal(t, []string{"attempt=1/1"}, got.Stamps)
	require.Equal(t, o.scores, scoresOf(t, dir))
	only(t, dir, "ledger/*.start.json")
	only(t, dir, "ledger/*.end.json")
	masterwork(t, dir, ok, "verify", got.Dir)
	if runtime.GOOS == "windows" {
		return // there a leftover stays for an hour
	}
	for _, folder := range []string{"ledger", got.Dir} {
		require.NoError(t, filepath.WalkDir(filepath.Join(dir, folder), func(path string, _ fs.DirEntry, err error) error {
			require.NotEqual(t, ".tmp", filepath.Ext(path), path)
			return err
		}))
	}
}

// killed starts a run, kills it some time after the moment has come, and reports whether it was still running.
func killed(t *testing.T, dir string, moment func() bool, delay time.Duration) bool {
	var said bytes.Buffer
	cmd := command(dir, "run", "trial.cue")
	cmd.Stdout, cmd.Stderr = &said, &said
	require.NoError(t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for len(ended) == 0 && !moment() {
		time.Sleep(100 * time.Microsecond)
	}
	time.Sleep(delay)
	struck := cmd.Process.Kill() == nil
	code := exitCode(<-ended)
	require.True(t, code == 0 || struck && (code == -1 || runtime.GOOS == "windows"), "exit code %d\n%s", code, &said)
	return code != 0
}

func TestAHundredKillsChangeNothing(t *testing.T) {
	t.Parallel()
	o, random := newOrdeal(t), rand.New(rand.NewPCG(7, 100))
	within := func(d time.Duration) time.Duration { return time.Duration(random.Int64N(int64(d))) }
	kills, runs, midWrite := 0, 0, 0
	for ; kills < 100; runs++ {
		dir := o.workshop()
		// Moments follow the run's progress, so that a machine of any speed is struck in every stage.
		strike := func(moment func() bool, delay time.Duration) {
			o.sparing(dir, func() {
				if killed(t, dir, moment, delay) {
					kills++
					midWrite += min(1, len(matches(dir, "ledger/.*.tmp"))+len(matches(dir, "runs/*/.*.tmp")))
				}
			})
		}
		after := func(calls int) func() bool {
			target := o.calls.Load() + int64(calls)
			return func() bool { return o.calls.Load() >= target }
		}
		appears := func(pattern string) func() bool {
			before := len(matches(dir, pattern))
			return func() bool { return len(matches(dir, pattern)) > before }
		}
		strike(after(0), within(60*time.Millisecond))
		strike(appears("runs/trial-*"), within(time.Millisecond))
		strike(after(1), within(3*time.Millisecond))
		for range 3 {
			strike(after(1+random.IntN(50)), within(time.Millisecond))
		}
		strike(after(0), within(100*time.Millisecond))
		strike(after(200-len(journaled(dir))), within(5*time.Millisecond))
		strike(appears("ledger/*.end.json*"), within(time.Millisecond))
		for range 2 {
			strike(appears("runs/*/*.arrow*"), within(8*time.Millisecond))
		}
		o.finish(dir)
	}
	t.Logf("%d kills over %d runs; a file was half written after %d", kills, runs, midWrite)
}

func TestOfTwoRunsStartedAtOnceOneIsRefused(t *testing.T) {
	t.Parallel()
	for range 3 {
		s, dir := stallingWorkshop(t)
		var said [2]bytes.Buffer
		var runs [2]*exec.Cmd
		ended := make(chan int, 2)
		for i := range runs {
			runs[i] = command(dir, "run", "trial.cue")
			runs[i].Stderr = &said[i]
			require.NoError(t, runs[i].Start())
			t.Cleanup(func() { _ = runs[i].Process.Kill() })
			go func() {
				_ = runs[i].Wait()
				ended <- i
			}()
		}
		// The server answers nothing, so the one that has the folder cannot end.
		var refused int
		select {
		case refused = <-ended:
		case <-time.After(time.Minute):
			t.Fatal("neither was refused")
		}
		require.Equal(t, 2, runs[refused].ProcessState.ExitCode())
		require.Contains(t, said[refused].String(), "another masterwork")
		for range 8 {
			<-s.stalled
		}
		require.NoError(t, runs[1-refused].Process.Kill())
		<-ended
		require.Empty(t, s.stalled, "both runs called the model")

		s.left.Store(1000)
		require.Equal(t, []string{"attempt=1/1"}, record(t, dir, ok, "trial.cue").Stamps)
	}
}
