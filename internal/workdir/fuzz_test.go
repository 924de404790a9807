package workdir

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// act does one line of a script: a letter for what, then a path.
func act(root *os.Root, line string) {
	if len(line) < 2 || !fs.ValidPath(line[1:]) {
		return
	}
	name := line[1:]
	// An arm's step may fail too.
	_ = root.MkdirAll(filepath.Dir(name), 0o777)
	switch line[0] {
	case 'w':
		_ = root.WriteFile(name, []byte(line), 0o644)
	case 'd':
		_ = root.Mkdir(name, 0o755)
	case 'l':
		_ = root.Symlink("tests", name)
	case 'r':
		_ = root.RemoveAll(name)
	}
}

func FuzzChangesMakeTheSameFolder(f *testing.F) {
	f.Add("ra\nwa/b\nrold\nwold\ndnew/é")
	f.Add("rold\nlold\nwold/b\nrtests/deep\nwtests/deep")
	f.Fuzz(func(t *testing.T, script string) {
		source, dir := copies(t)
		before, err := Look(dir, nil)
		require.NoError(t, err)
		root, err := os.OpenRoot(dir)
		require.NoError(t, err)
		defer root.Close()
		for line := range strings.SplitSeq(script[:min(len(script), 300)], "\n") {
			act(root, line)
		}
		want, err := Look(dir, nil)
		require.NoError(t, err)
		require.NoError(t, Apply(source, Changes(dir, nil, before, strings.Clone)))
		got, err := Look(source, nil)
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}
