package git

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/disk"
)

func TestATreeIsCleanOnlyIfGitShowsItToBeAsAtTheCommit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	ctx, r := t.Context(), Revision{Root: disk.Abs(t.TempDir())}
	run := func(args ...string) {
		_, err := r.git(append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		require.NoError(t, err)
	}
	commit := func(name string) {
		require.NoError(t, disk.Write(join(r.Root, name), []byte(name)))
		run("add", name)
		run("commit", "-qm", name)
	}
	notOwn := func(path string, _ bool) bool { return !strings.HasPrefix(path, join(r.Root, "own")) }

	require.Empty(t, Head(ctx, r.Root))
	run("init", "-q")
	require.Empty(t, Head(ctx, r.Root))
	commit("prompt.md")
	r.Commit = Head(ctx, r.Root)
	require.NotEmpty(t, r.Commit)

	// A file that was only touched would have git status write the index anew.
	longAgo := time.Now().Add(-time.Hour)
	require.NoError(t, os.Chtimes(join(r.Root, "prompt.md"), longAgo, longAgo))
	before, err := os.ReadFile(join(r.Root, ".git/index"))
	require.NoError(t, err)
	require.False(t, r.Dirty(ctx, notOwn))
	after, err := os.ReadFile(join(r.Root, ".git/index"))
	require.NoError(t, err)
	require.Equal(t, before, after)

	commit("own/entry.json")
	require.False(t, r.Dirty(ctx, notOwn))
	commit("a new prompt.md")
	require.True(t, r.Dirty(ctx, notOwn))

	r.Commit = Head(ctx, r.Root)
	require.False(t, r.Dirty(ctx, notOwn))
	t.Setenv("PATH", "")
	require.True(t, r.Dirty(ctx, notOwn))
	require.Empty(t, Head(ctx, r.Root))
}
