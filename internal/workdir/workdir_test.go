package workdir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

func copies(t *testing.T) (source, dir string) {
	source = filepath.Join(t.TempDir(), "repo")
	require.NoError(t, os.CopyFS(source, fstest.MapFS{"a": {Data: []byte("one")}, "old/b": {}, "tests/deep/t": {Data: []byte("strict")}}))
	dir, err := Copy(source, t.TempDir())
	require.NoError(t, err)
	return source, dir
}

func TestChangesMakeTheSameFolderAgainLessTheKey(t *testing.T) {
	source, dir := copies(t)
	before, err := Look(dir, nil)
	require.NoError(t, err)
	require.NoError(t, os.RemoveAll(filepath.Join(dir, "old")))
	require.NoError(t, os.Remove(filepath.Join(dir, "a")))
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{"a/run": {Data: []byte("secret"), Mode: 0o755}, "old": {Data: []byte("a file now")}}))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "tests", "deep", "t"), []byte("gentle"), 0o666))

	again, err := Copy(source, t.TempDir())
	require.NoError(t, err)
	require.NoError(t, Apply(again, Changes(dir, nil, before, strings.NewReplacer("secret", "[key]").Replace)))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a", "run"), []byte("[key]"), 0))
	want, _ := Look(dir, nil)
	got, _ := Look(again, nil)
	require.Equal(t, want, got)
}

func TestPutBackFollowsNoLinkThatTheArmLeft(t *testing.T) {
	_, dir := copies(t)
	putBack, err := Hold(dir, []string{"tests/deep/t"})
	require.NoError(t, err)
	outside := t.TempDir()
	require.NoError(t, os.RemoveAll(filepath.Join(dir, "tests")))
	if os.Symlink(outside, filepath.Join(dir, "tests")) != nil {
		t.Skip("this system makes no links")
	}
	require.NoError(t, putBack())
	data, err := os.ReadFile(filepath.Join(dir, "tests", "deep", "t"))
	require.NoError(t, err)
	require.Equal(t, "strict", string(data))
	require.NoDirExists(t, filepath.Join(outside, "deep"))
}
