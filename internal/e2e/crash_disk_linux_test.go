package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cli"
)

// cramped is masterwork on a disk where no file can pass the size in its first word.
func cramped() {
	size, _ := strconv.ParseUint(os.Args[1], 10, 64)
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size}); err != nil {
		die(err)
	}
	os.Exit(cli.Main(os.Args[2:], os.Stdout, os.Stderr))
}

func TestAFullDiskIsNamedAndThenResumes(t *testing.T) {
	t.Parallel()
	o := newOrdeal(t)
	full := func(dir string, size int, file string) {
		t.Helper()
		o.sparing(dir, func() {
			cmd := exec.Command("cramped", strconv.Itoa(size), "run", "trial.cue")
			cmd.Dir = dir
			said, err := cmd.CombinedOutput()
			require.Equal(t, 2, exitCode(err), "%s", said)
			require.Regexp(t, file+`: cannot be written: file too large\s+hint: free some space`, string(said))
			require.NotContains(t, string(said), "ACCEPTED")
		})
	}
	dir := o.workshop()
	for _, size := range []int{10, 5000, 30000} {
		full(dir, size, `journal\.jsonl`)
	}
	o.finish(dir)

	// A limit on size strikes the journal first, so the endings are reached by taking them back.
	require.NoError(t, os.Remove(only(t, dir, "runs/trial-*/record.json")))
	full(dir, 100, `\.arrow`)
	o.finish(dir)

	require.NoError(t, os.Remove(only(t, dir, "runs/trial-*/record.json")))
	require.NoError(t, os.Remove(only(t, dir, "ledger/*.end.json")))
	full(dir, 100, `\.end\.json`)
	require.NoFileExists(t, filepath.Join(only(t, dir, "runs/trial-*"), "record.json"))
	o.finish(dir)
}
