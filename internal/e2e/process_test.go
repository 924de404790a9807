package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
)

func command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("masterwork", args...)
	cmd.Dir = dir
	return cmd
}

// masterwork runs a command that must end with one of the codes, and returns its stdout.
func masterwork(t *testing.T, dir string, codes []int, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := command(dir, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	require.Contains(t, codes, exitCode(err), "masterwork %v\n%s%s", args, stdout, &stderr)
	return string(stdout)
}

var ok = []int{0}

func record(t *testing.T, dir string, codes []int, spec string) (rec results.Record) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(masterwork(t, dir, codes, "run", spec, "--json")), &rec))
	return rec
}

func put(t *testing.T, dir, name, content string) {
	t.Helper()
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
}

func get(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(data)
}

// A stalling server answers so many calls, then keeps the rest waiting.
type stalling struct {
	server
	left    atomic.Int64
	stalled chan struct{}
}

func (s *stalling) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.left.Add(-1) >= 0 {
		s.server.ServeHTTP(w, r)
		return
	}
	_, _ = io.Copy(io.Discard, r.Body)
	s.stalled <- struct{}{}
	<-r.Context().Done()
}

func stallingWorkshop(t *testing.T) (*stalling, string) {
	s, dir := &stalling{stalled: make(chan struct{}, 200)}, t.TempDir()
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	require.NoError(t, furnish(dir, listener.URL+"/v1"))
	masterwork(t, dir, ok, "freeze", "trial.cue")
	return s, dir
}

// runUntil returns a run whose eight workers all wait, after so many answers.
func (s *stalling) runUntil(t *testing.T, dir string, answers int64, flags ...string) *exec.Cmd {
	s.left.Store(answers)
	cmd := command(dir, append([]string{"run", "trial.cue"}, flags...)...)
	require.NoError(t, cmd.Start())
	for range 8 {
		<-s.stalled
	}
	return cmd
}

func TestKilledTwiceAndCutLosesNoFinishedCell(t *testing.T) {
	t.Parallel()
	s, dir := stallingWorkshop(t)
	for _, answers := range []int64{40, 70} {
		cmd := s.runUntil(t, dir, answers)
		masterwork(t, dir, []int{2}, "run", "trial.cue") // the folder is in use
		require.NoError(t, cmd.Process.Kill())
		require.Error(t, cmd.Wait())
	}
	journals, _ := filepath.Glob(filepath.Join(dir, "runs", "*", "journal.jsonl"))
	journal := get(t, journals[0])
	put(t, "", journals[0], journal[:len(journal)-25])

	s.left.Store(1000)
	rec := record(t, dir, ok, "trial.cue")
	require.Equal(t, []string{"attempt=1/1"}, rec.Stamps)
	require.InDelta(t, 0.4, *rec.Rules[0].Estimate, 1e-12)

	asked := map[string]int{}
	for _, body := range s.drain() {
		asked[body]++
		require.Equal(t, 1, asked[body], "asked twice: %s", body)
	}
	require.Len(t, asked, 200)
	var rows strings.Builder
	require.NoError(t, printArrow(&rows, filepath.Join(dir, rec.Dir, "scores.arrow")))
	require.Equal(t, 200, strings.Count(rows.String(), `"axis":"correct"`))
}

func TestInterruptLeavesARecordAndResumes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send Ctrl-C to one process")
	}
	t.Parallel()
	s, dir := stallingWorkshop(t)
	cmd := s.runUntil(t, dir, 60)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.Equal(t, 130, exitCode(cmd.Wait()))

	folders, _ := filepath.Glob(filepath.Join(dir, "runs", "trial-*"))
	held, err := results.ReadRecord(folders[0])
	require.NoError(t, err)
	require.Equal(t, "interrupted: 60 of 200 cells are done", held.Reason)
	require.Equal(t, results.Cells{Planned: 200, Done: 60}, held.Cells)

	require.Equal(t, "run the same command again; finished cells are kept", held.Next)

	// Outside a terminal the cells in flight are cut at once.
	s.left.Store(1000)
	resumed := record(t, dir, ok, "trial.cue")
	require.Contains(t, resumed.Stamps, "attempt=1/1")
	require.Equal(t, 8, resumed.Redraws["new"].Doubtful+resumed.Redraws["incumbent"].Doubtful)
	require.Len(t, s.drain(), 200)
}

func TestVerifyStopsAtSIGTERMAndTakesItsCheckWithIt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, ".git"), 0o777))
	put(t, dir, "check.sh", "if [ -e hang ]; then echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 3600; fi")
	put(t, dir, "s.cue", `purpose: question: "Does it pass?"
arms: incumbent: command: ["echo", "4"]
scenes: sum: {ask: "What is 2 + 2?", axes: passes: command: ["sh", "check.sh"]}
timeout: "1h"`)
	run := record(t, dir, ok, "s.cue").Dir

	put(t, dir, "hang", "")
	cmd := command(dir, "verify", run)
	require.NoError(t, cmd.Start())
	require.Eventually(t, func() bool {
		_, err := os.Stat(filepath.Join(dir, "pid"))
		return err == nil
	}, time.Minute, 10*time.Millisecond)
	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	require.Equal(t, 130, exitCode(cmd.Wait()))

	pid, err := strconv.Atoi(strings.TrimSpace(get(t, dir, "pid")))
	require.NoError(t, err)
	check, err := os.FindProcess(pid)
	require.NoError(t, err)
	require.ErrorIs(t, check.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

func TestKilledAfterACutKeepsThatRedraw(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	waiting, dir := make(chan struct{}), t.TempDir()
	steady := &server{}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch calls.Add(1) {
		case 4:
			panic(http.ErrAbortHandler)
		case 5:
			_, _ = io.Copy(io.Discard, r.Body)
			close(waiting)
			<-r.Context().Done()
		default:
			steady.ServeHTTP(w, r)
		}
	}))
	defer listener.Close()
	require.NoError(t, furnish(dir, listener.URL+"/v1"))
	put(t, dir, "trial.cue", get(t, dir, "trial.cue")+"concurrency: 1\n")
	masterwork(t, dir, ok, "freeze", "trial.cue")

	cmd := command(dir, "run", "trial.cue")
	require.NoError(t, cmd.Start())
	<-waiting
	require.NoError(t, cmd.Process.Kill())
	require.Error(t, cmd.Wait())
	require.Contains(t, record(t, dir, ok, "trial.cue").Stamps, "redrawn=1")
}
