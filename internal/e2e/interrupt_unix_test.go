//go:build unix

package e2e

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
)

// A pausing server answers twenty calls, and keeps the rest waiting until it is released.
type pausing struct {
	server
	calls    atomic.Int64
	waiting  chan struct{}
	released chan struct{}
}

func (s *pausing) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.calls.Add(1) > 20 {
		s.waiting <- struct{}{}
		<-s.released
	}
	s.server.ServeHTTP(w, r)
}

// An attended run has a terminal of its own, in which Ctrl-C has been typed once, with eight cells in flight.
type attended struct {
	*pausing
	cmd      *exec.Cmd
	terminal *os.File
	dir      string
}

const ctrlC = "\x03"

func interruptInTerminal(t *testing.T) attended {
	a := attended{pausing: &pausing{waiting: make(chan struct{}, 400), released: make(chan struct{})}, dir: t.TempDir()}
	listener := httptest.NewServer(a.pausing)
	t.Cleanup(listener.Close)
	require.NoError(t, furnish(a.dir, listener.URL+"/v1"))
	masterwork(t, a.dir, ok, "freeze", "trial.cue")

	a.cmd = command(a.dir, "run", "trial.cue")
	var err error
	a.terminal, err = pty.Start(a.cmd)
	require.NoError(t, err)
	t.Cleanup(func() { a.terminal.Close() })
	for range 8 {
		<-a.waiting
	}
	_, err = a.terminal.WriteString(ctrlC)
	require.NoError(t, err)
	screen := bufio.NewReader(a.terminal)
	for line := ""; !strings.Contains(line, "stopping once the running cells have finished"); {
		line, err = screen.ReadString('\n')
		require.NoError(t, err)
	}
	go func() { _, _ = io.Copy(io.Discard, screen) }()
	return a
}

func (a attended) held(t *testing.T) *results.Record {
	require.Equal(t, 130, exitCode(a.cmd.Wait()))
	folders, _ := filepath.Glob(filepath.Join(a.dir, "runs", "trial-*"))
	held, err := results.ReadRecord(folders[0])
	require.NoError(t, err)
	require.Equal(t, "run the same command again; finished cells are kept", held.Next)
	return held
}

func TestInterruptInATerminalLetsTheCellsInFlightFinish(t *testing.T) {
	t.Parallel()
	a := interruptInTerminal(t)
	close(a.released)
	held := a.held(t)
	require.Equal(t, "interrupted: 28 of 200 cells are done", held.Reason)
	require.Empty(t, held.Redraws)

	require.Equal(t, []string{"attempt=1/1"}, record(t, a.dir, ok, "trial.cue").Stamps)
	require.EqualValues(t, 200, a.calls.Load())
}

func TestInterruptTwiceCutsThemAndThatIsDoubtful(t *testing.T) {
	t.Parallel()
	a := interruptInTerminal(t)
	_, err := a.terminal.WriteString(ctrlC)
	require.NoError(t, err)
	held := a.held(t)
	close(a.released)
	require.Equal(t, "interrupted: 20 of 200 cells are done", held.Reason)

	redraws := record(t, a.dir, ok, "trial.cue").Redraws
	require.Equal(t, 8, redraws["new"].Doubtful+redraws["incumbent"].Doubtful)
	require.Contains(t, redraws["new"].Cause+redraws["incumbent"].Cause, "the run was stopped while the cell played")
}
