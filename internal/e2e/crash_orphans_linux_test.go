package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/proc"
)

// brood leaves three processes that are hard to end, notes their ids and its
// own in the file pids, and then does as its first word says.
func brood() {
	switch os.Args[1] {
	case "sleep":
		time.Sleep(5 * time.Minute)
		return
	case "daemon":
		sleeper(&syscall.SysProcAttr{Setsid: true}, nil)
		return
	case "library": // a user's own program, with a temporary folder
		scratch, _ := filepath.Abs("scratch")
		proc.RemoveAtExit(scratch)
		_, _, err := proc.Run(context.Background(), "", []string{"brood", "hang"}, nil)
		die(err)
	}
	sleeper(nil, []string{})                          // only its group gives it away
	sleeper(&syscall.SysProcAttr{Setpgid: true}, nil) // only its environment does
	if err := exec.Command("brood", "daemon").Run(); err != nil {
		die(err)
	}
	notePid(os.Getpid())
	switch os.Args[1] {
	case "hang":
		time.Sleep(5 * time.Minute)
	case "serve":
		os.Args = os.Args[1:]
		serve()
	}
	fmt.Println("4")
}

func sleeper(attr *syscall.SysProcAttr, env []string) {
	cmd := exec.Command("brood", "sleep")
	cmd.SysProcAttr, cmd.Env = attr, env
	if err := cmd.Start(); err != nil {
		die(err)
	}
	notePid(cmd.Process.Pid)
}

func notePid(pid int) {
	f, err := os.OpenFile("pids", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		die(err)
	}
	fmt.Fprintln(f, pid)
	f.Close()
}

func soon(t *testing.T, what string, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, time.Minute, 5*time.Millisecond, what)
}

// broods waits for so many, and returns their processes.
func broods(t *testing.T, dir string, n int) (pids []string) {
	t.Helper()
	soon(t, "the processes start", func() bool {
		noted, _ := os.ReadFile(filepath.Join(dir, "pids"))
		pids = strings.Fields(string(noted))
		return len(pids) >= 4*n
	})
	return pids
}

func alive(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func allEnd(t *testing.T, pids []string) {
	t.Helper()
	for _, pid := range pids {
		soon(t, "process "+pid+" ends", func() bool { return !alive(pid) })
	}
}

// broodingRun has a launched server and a command that hangs, each with its brood.
func broodingRun(t *testing.T) (*exec.Cmd, []string) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, ".git"), 0o777))
	put(t, dir, "spec.cue", `purpose: {question: "Does anything stay?", kind: "diagnostic"}
arms: incumbent: model: {name: "m", endpoint: "http://127.0.0.1:{{port}}/v1", launch: ["brood", "serve", "{{port}}"]}
arms: new: command: ["brood", "hang"]
scenes: sum: {ask: "2 + 2", axes: correct: number: 4}
seeds: [1]`)
	cmd := command(dir, "run", "spec.cue")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	return cmd, broods(t, dir, 2)
}

func TestNothingOutlivesARun(t *testing.T) {
	t.Parallel()
	_, bystanders := broodingRun(t)
	for name, c := range map[string]struct {
		group   bool
		signals []syscall.Signal
	}{
		"kill -9":           {false, []syscall.Signal{syscall.SIGKILL}},
		"kill -9 the group": {true, []syscall.Signal{syscall.SIGKILL}},
		"quit":              {true, []syscall.Signal{syscall.SIGQUIT}},
		"terminate":         {false, []syscall.Signal{syscall.SIGTERM}},
		"Ctrl-C twice":      {true, []syscall.Signal{syscall.SIGINT, syscall.SIGINT}},
	} {
		t.Run(name, func(t *testing.T) {
			cmd, pids := broodingRun(t)
			target := cmd.Process.Pid
			if c.group {
				target = -target
			}
			for _, signal := range c.signals {
				require.NoError(t, syscall.Kill(target, signal))
				time.Sleep(200 * time.Microsecond) // or two would arrive as one
			}
			require.Error(t, cmd.Wait())
			allEnd(t, pids)
		})
	}
	for _, pid := range bystanders {
		require.True(t, alive(pid), "another run's process was ended")
	}
}

func startBrood(t *testing.T, mode string) (dir string, stop func()) {
	dir = t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "scratch", "deep"), 0o777))
	ctx, cancel := context.WithCancel(t.Context())
	cmd, err := proc.Command(ctx, dir, []string{"brood", mode})
	require.NoError(t, err)
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // so the thread ends here, which must not end the command
		started <- cmd.Start()
	}()
	require.NoError(t, <-started)
	return dir, func() {
		cancel()
		require.Error(t, proc.Wait(cmd))
	}
}

func TestACommandTakesItsOwnDescendantsAndNoOthers(t *testing.T) {
	t.Parallel()
	hanging, stop := startBrood(t, "hang")
	others := broods(t, hanging, 1)

	dir := t.TempDir()
	_, _, err := proc.Run(t.Context(), dir, []string{"brood", "answer"}, nil)
	require.NoError(t, err)
	allEnd(t, broods(t, dir, 1))
	for _, pid := range others {
		require.True(t, alive(pid), "another command's process was ended")
	}
	stop()
	allEnd(t, others)
}

func TestANestedProgramIsClearedAwayWithItsFolder(t *testing.T) {
	t.Parallel()
	dir, stop := startBrood(t, "library")
	pids := broods(t, dir, 1)
	require.DirExists(t, filepath.Join(dir, "scratch"))
	stop()
	allEnd(t, pids)
	soon(t, "the folder goes", func() bool {
		_, err := os.Stat(filepath.Join(dir, "scratch"))
		return err != nil
	})
}
