package label

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/store"
)

func TestAFailedWriteSaysWhatToDoInABrowser(t *testing.T) {
	s := &SharedDesk{desk: &Desk{Dir: t.TempDir()}}
	journal := filepath.Join(s.desk.Dir, store.JournalFile)
	failed := disk.Unwritable(journal, os.ErrInvalid)

	require.NoError(t, os.WriteFile(journal, nil, 0o666))
	require.NoError(t, s.Writable())
	require.Regexp(t, `cannot be written.*\nhint: wait a moment, and try again on this page`, s.notWritten(failed))

	// Not even root can open a folder to write.
	require.NoError(t, os.Remove(journal))
	require.NoError(t, os.Mkdir(journal, 0o777))
	require.ErrorContains(t, s.Writable(), "no answer can be saved")
	require.ErrorContains(t, s.notWritten(failed), "load this page again")
}
