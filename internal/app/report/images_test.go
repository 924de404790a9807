package report

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/verdict"
)

func TestThePageKeepsTheImagesOfChangedCasesFirst(t *testing.T) {
	run := t.TempDir()
	scoring := func(content string, candidate float64) *task {
		path := filepath.Join(run, "original")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
		file, err := imagefile.Identify(path)
		require.NoError(t, err)
		require.NoError(t, disk.Write(imagefile.StoredPath(run, file.Name), []byte(content)))
		plays := map[int]*played{0: {Scores: map[int]float64{0: 0}}, 1: {Scores: map[int]float64{0: candidate}}}
		return &task{Images: []string{file.Name}, Plays: plays}
	}
	same, changed := scoring("GIF89a cat", 0), scoring("GIF89a dog", 1)

	g := newGallery(run, []*task{same, changed, changed}, []verdict.Axis{{Name: "correct", Max: 1}}, 15)
	want := map[string]string{same.Images[0]: "", changed.Images[0]: "data:image/gif;base64,R0lGODlhIGRvZw=="}
	require.Equal(t, want, g.urls)
	require.Contains(t, g.notes()[0], "within 24 MiB: 1 image.")

	g = newGallery(run, []*task{{Images: []string{"original"}}}, nil, allImages)
	require.Equal(t, map[string]string{"original": ""}, g.urls, "a name that is no hash is not followed")
}
