package git

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/disk"
)

// exported commits app/main and a submodule at lib, and returns the copy. Git does not hold data/index or lib/code.
func exported(t *testing.T) *Copy {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	r := Revision{Root: disk.Abs(t.TempDir())}
	for _, name := range []string{"app/main", "data/index", "lib/code"} {
		require.NoError(t, disk.Write(join(r.Root, name), []byte(name)))
	}
	for _, args := range [][]string{
		{"init", "-q"},
		{"add", "app"},
		{"update-index", "--add", "--cacheinfo", "160000,1111111111111111111111111111111111111111,lib"},
		{"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "first"},
	} {
		_, err := r.git(args...)
		require.NoError(t, err)
	}
	r, err := Resolve(r.Root, "HEAD")
	require.NoError(t, err)
	c, err := r.Export(filepath.Join(r.Root, "runs", "copy"))
	require.NoError(t, err)
	return c
}

func nothingWithheld(string) bool { return false }

func lend(t *testing.T, c *Copy, loans Loans) Lent {
	t.Helper()
	t.Cleanup(c.Release)
	lent, err := c.Lend(loans, Terms{
		Withheld: nothingWithheld,
		Linked:   func(string, fs.FileInfo) bool { return false },
		Kept:     func(path string) bool { return filepath.Base(path) == "piece" },
	})
	require.NoError(t, err)
	return lent
}

func requireContent(t *testing.T, want, path string) {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, want, string(content))
}

func TestASubmoduleIsLentAndOutlastsTheNextExport(t *testing.T) {
	c := exported(t)
	names, err := c.Unheld()
	require.NoError(t, err)
	require.Equal(t, []string{"lib"}, names)
	lend(t, c, c.Fit(Loans{"lib": "lib"}, nothingWithheld))
	_, err = c.Export(c.Dir)
	require.NoError(t, err)
	require.FileExists(t, join(c.Dir, "lib/code"))
	require.False(t, c.Holds(join(c.Dir, "lib/code")))
}

func TestALinkLeftInTheCopyIsNotWrittenThrough(t *testing.T) {
	c := exported(t)
	require.NoError(t, os.Symlink(join(c.Root, "data"), join(c.Dir, "data")))
	lend(t, c, Loans{"data/index": "app/main"})
	requireContent(t, "data/index", join(c.Root, "data/index"))
	requireContent(t, "app/main", join(c.Dir, "data/index"))
}

func TestACopyIsRenewedOnlyOnceNoRunUsesIt(t *testing.T) {
	first := exported(t)
	require.False(t, lend(t, first, Loans{"data": "data"}).Shared)
	for _, name := range []string{"data/index", "data/more", "data/piece", "app/output"} {
		require.NoError(t, os.WriteFile(join(first.Dir, name), []byte("DATA/INDEX"), 0o666))
	}
	requireContent(t, "data/index", join(first.Root, "data/index"))

	second, err := first.Export(first.Dir)
	require.NoError(t, err)
	require.True(t, lend(t, second, Loans{"data": "data", "extra": "lib"}).Shared)
	requireContent(t, "DATA/INDEX", join(first.Dir, "data/index"))
	requireContent(t, "lib/code", join(first.Dir, "extra/code"))

	first.Release()
	second.Release()
	require.False(t, lend(t, second, Loans{"data": "data"}).Shared)
	requireContent(t, "data/index", join(first.Dir, "data/index"))
	require.FileExists(t, join(first.Dir, "data/piece"))
	for _, name := range []string{"data/more", "app/output", "extra/code"} {
		require.NoFileExists(t, join(first.Dir, name))
	}
}
