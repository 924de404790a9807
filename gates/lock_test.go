package gates

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/text"
)

func TestALockOfNULBytesIsToBeRestoredFromGit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "gate.lock")
	require.NoError(t, os.WriteFile(path, make([]byte, 512), 0o666))

	_, err := ReadLock(path)
	require.EqualError(t, err, text.Path(path)+": is not a text file\n"+
		"hint: restore it from git; only masterwork freeze writes a lock")
}
