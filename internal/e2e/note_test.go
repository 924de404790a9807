package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNoteAndDirtyTreeOutlastAHoldAndAKill(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	s, dir := stallingWorkshop(t)
	git := func(args ...string) {
		identity := []string{"-C", dir, "-c", "user.name=a", "-c", "user.email=a@example.com"}
		printed, err := exec.Command("git", append(identity, args...)...).CombinedOutput()
		require.NoError(t, err, "%s", printed)
	}
	git("init", "-q")
	git("add", "-A")
	git("commit", "-qm", "first")

	// The note outlasts a hold before the first cell. That the tree was dirty then does not.
	gate := get(t, dir, "gate.cue")
	put(t, dir, "gate.cue", gate+"attempts: 2\n")
	require.Contains(t, masterwork(t, dir, []int{4}, "run", "trial.cue", "--note", "kinder", "--json"), `"dirty": true`)
	put(t, dir, "gate.cue", gate)
	killAfter := func(answers int64, args ...string) {
		cmd := s.runUntil(t, dir, answers, args...)
		require.NoError(t, cmd.Process.Kill())
		require.Error(t, cmd.Wait())
	}
	killAfter(20)
	require.Regexp(t, `kinder +[0-9a-f]{7} `, masterwork(t, dir, ok, "log"))

	put(t, dir, "stray.py", "print()")
	killAfter(20, "--note", "much kinder")
	require.NoError(t, os.Remove(filepath.Join(dir, "stray.py")))
	s.left.Store(1000)
	rec := record(t, dir, ok, "trial.cue")
	require.Equal(t, "much kinder", rec.Note)
	require.True(t, rec.Dirty)
}
