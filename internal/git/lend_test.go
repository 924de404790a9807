package git

import (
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

func TestASubmoduleIsLentAndOutlastsTheNextExport(t *testing.T) {
	c := exported(t)
	names, err := c.Unheld()
	require.NoError(t, err)
	require.Equal(t, []string{"lib"}, names)
	require.NoError(t, c.Lend(c.Fit(Loans{"lib": "lib"}, nothingWithheld), "a", nil))
	_, err = c.Export(c.Dir)
	require.NoError(t, err)
	require.FileExists(t, join(c.Dir, "lib/code"))
	require.False(t, c.Holds(join(c.Dir, "lib/code")))
}

func TestALoanInsideAnotherLeavesTodaysFileAlone(t *testing.T) {
	c := exported(t)
	require.NoError(t, c.Lend(nil, "a", Loans{"data/index": "app/main"}))
	require.NoError(t, c.Lend(Loans{"data": "data"}, "b", nil))
	content, err := os.ReadFile(join(c.Root, "data/index"))
	require.NoError(t, err)
	require.Equal(t, "data/index", string(content))
}

func TestABorrowersLoansStayUntilItAsksAgain(t *testing.T) {
	c := exported(t)
	require.NoError(t, c.Lend(nil, "a", Loans{"data": "data"}))
	require.NoError(t, c.Lend(nil, "b", nil))
	require.FileExists(t, join(c.Dir, "data/index"))
	require.NoError(t, c.Lend(nil, "a", nil))
	require.NoFileExists(t, join(c.Dir, "data/index"))
	require.FileExists(t, join(c.Root, "data/index"))
}
