package corpus

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/seal"
)

func FuzzTale(f *testing.F) {
	const tale = "# The Cord\n\nShe measured twice.\n\n## Question\n\nWhat will you do?\n"
	for _, seed := range []string{tale, "---\nunmeasured: false\n---\n" + tale, "You are kind.\n# question:\nWhy?", tale + "masterwork_piece: 1"} {
		f.Add([]byte(seed))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content []byte) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "a.md"), content, 0o666))
		c, err := Load(dir)
		if err != nil {
			require.ErrorContains(t, err, "hint: ")
			return
		}
		got := c.Tales[0]
		require.NotEmpty(t, got.Text)
		require.NotEmpty(t, got.Question)
		require.LessOrEqual(t, strings.Count(got.Question, "?"), 1)
		require.False(t, seal.HasHeader(got.Text) || seal.HasHeader(got.Question))
	})
}
