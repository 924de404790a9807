//go:build linux || darwin

package disk

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAWriteSweepsOnlyWhatADeadWriterLeft(t *testing.T) {
	dir := t.TempDir()
	left, users := filepath.Join(dir, ".a.X"+temporaryEnding), filepath.Join(dir, ".notes.1.2.tmp")
	require.NoError(t, os.WriteFile(left, nil, 0o666))
	require.NoError(t, os.WriteFile(users, nil, 0o666))
	require.NoError(t, Stream(filepath.Join(dir, "b"), func(io.Writer) error {
		sweep(dir) // as another process would, in the middle of this write
		return nil
	}))
	require.FileExists(t, users)
	require.NoFileExists(t, left)
}
