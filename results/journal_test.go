package results

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
)

func played(seed int, status cell.Status) cell.Play {
	return cell.Play{Key: cell.Key{Arm: "a", Seed: seed}, Status: status, Text: "line\nbreak"}
}

func contents(t *testing.T, j *Journal) (plays []cell.Play) {
	require.NoError(t, j.Each(func(p cell.Play, _ []cell.Score) error {
		plays = append(plays, p)
		return nil
	}))
	return plays
}

func journalOf(t *testing.T, plays ...cell.Play) (dir, content string) {
	dir = t.TempDir()
	j, err := OpenJournal(dir)
	require.NoError(t, err)
	require.NoError(t, j.Begin(Header{ID: "x"}, 0))
	for _, p := range plays {
		require.NoError(t, j.AddPlay(p))
	}
	require.NoError(t, j.Close())
	data, err := os.ReadFile(filepath.Join(dir, journalFile))
	require.NoError(t, err)
	return dir, string(data)
}

func TestACutAtAnyByteKeepsEveryWholeLine(t *testing.T) {
	dir, content := journalOf(t, played(1, cell.Done), played(2, cell.Done), played(3, cell.Done))
	second := strings.LastIndex(content, `{"play":{"arm":"a","scene":"","case_id":"","seed":2`)
	for cut := second; cut <= len(content); cut += 7 {
		require.NoError(t, os.WriteFile(filepath.Join(dir, journalFile), []byte(content[:cut]), 0o666))
		j, err := OpenJournal(dir)
		require.NoError(t, err)
		require.NoError(t, j.AddPlay(played(9, cell.Done)))
		require.NoError(t, j.Close())

		j, err = OpenJournal(dir)
		require.NoError(t, err)
		require.Len(t, contents(t, j), strings.Count(content[:cut], "\n"))
		require.NoError(t, j.Close())
	}
}

func TestOnlyALostCellIsReplaced(t *testing.T) {
	dir, _ := journalOf(t, played(2, cell.Failed), played(1, cell.Lost),
		played(2, cell.Done), played(1, cell.Done), played(1, cell.Lost))
	j, err := OpenJournal(dir)
	require.NoError(t, err)
	defer j.Close()
	replayed := played(1, cell.Done)
	replayed.Retries = 1
	replayed.Redraws = []Redraw{unexplained}
	require.Equal(t, []cell.Play{replayed, played(2, cell.Failed)}, contents(t, j))
}

func TestDamageAndNewerFormatsAreNamed(t *testing.T) {
	dir, content := journalOf(t, played(1, cell.Done), played(2, cell.Done))
	for want, changed := range map[string]string{
		"journal.jsonl:2: the journal is damaged": strings.Replace(content, `{"play"`, `{"play`, 1),
		"format 2 is not one":                     strings.Replace(content, `"format":1`, `"format":2`, 1),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, journalFile), []byte(changed), 0o666))
		_, err := OpenJournal(dir)
		require.ErrorContains(t, err, want)
	}
}
