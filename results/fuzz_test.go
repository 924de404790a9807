package results

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
)

func FuzzAJournalThatOpensCanBeReadAndExtended(f *testing.F) {
	const (
		head  = `{"header":{"format":1,"id":"x","arms":[{"name":"a"}]}}` + "\n"
		play  = `{"play":{"arm":"a","seed":1,"status":"done"}}` + "\n"
		score = `{"scored":{"arm":"a","seed":1,"scores":[{"axis":"ok","value":1}]}}` + "\n"
	)
	f.Add([]byte(head + play + score + `{"label":{"arm":"a","seed":1,"axis":"ok"}}` + "\n" + `{"end":"ACCEPTED"}` + "\n"))
	f.Add([]byte(head + play + score[:20]))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content []byte) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "journal.jsonl"), content, 0o666))
		count := func(j *Journal) (n int) {
			require.NoError(t, j.Each(func(cell.Play, []cell.Score) error { n++; return nil }))
			return n
		}
		j, err := OpenJournal(dir)
		if err != nil {
			require.ErrorContains(t, err, "journal.jsonl")
			return
		}
		before, fresh := count(j), cell.Key{Arm: "another", Seed: 918273}
		if j.Header == nil || j.Has(fresh) {
			require.NoError(t, j.Close())
			return
		}
		require.NoError(t, errors.Join(j.AddPlay(cell.Play{Key: fresh, Status: cell.Done}), j.Close()))
		j, err = OpenJournal(dir)
		require.NoError(t, err)
		defer j.Close()
		require.Equal(t, before+1, count(j))
	})
}

func FuzzALineIsPassedOverJustIfItIsOfAnotherCase(f *testing.F) {
	f.Add("new", "sums", "7", "It is 14")
	f.Add(`,"scene":"x`, `a"b\`, "<é>\n", `,"case_id":"7"`)
	f.Fuzz(func(t *testing.T, arm, scene, id, reply string) {
		own := someCases{{scene, id}: true}
		own.passesOver([]byte(`{"play":` + reply)) // a damaged line must not make it panic
		if !utf8.ValidString(scene) || !utf8.ValidString(id) {
			return // a name is text before it reaches a journal
		}
		play := cell.Play{Key: cell.Key{Arm: arm, Scene: scene, CaseID: id}, Status: cell.Done, Text: reply}
		raw := Prepare(play, nil).raw.bytes
		require.False(t, own.passesOver(raw))
		require.True(t, someCases{{scene, id + "0"}: true}.passesOver(raw))
		require.True(t, someCases{{scene + "0", id}: true}.passesOver(raw))
	})
}
