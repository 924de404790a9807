package gates

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzAnEditedLockIsRefused(f *testing.F) {
	original := filepath.Join("..", "testdata", "format1", "gate.lock")
	want, err := ReadLock(original)
	require.NoError(f, err)
	content, err := os.ReadFile(original)
	require.NoError(f, err)
	f.Add(content)
	path := filepath.Join(f.TempDir(), "gate.lock")
	f.Fuzz(func(t *testing.T, content []byte) {
		require.NoError(t, os.WriteFile(path, content, 0o666))
		if got, err := ReadLock(path); err == nil {
			require.Equal(t, want.Frozen.Unix(), got.Frozen.Unix())
			got.Frozen = want.Frozen
			require.Equal(t, want, got)
		}
	})
}
