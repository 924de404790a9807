package results

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestReadingSeesTheWholeLinesOfAnOpenJournal(t *testing.T) {
	writer, dir := begun(t)
	require.NoError(t, writer.AddPlay(played(1, Done)))
	mark, err := writer.Mark()
	require.NoError(t, err)

	reader, err := ReadJournal(dir)
	require.NoError(t, err)
	defer reader.Close()
	require.NoError(t, writer.AddPlay(played(2, Done)))

	require.Equal(t, []Play{played(1, Done)}, contents(t, reader))
	play, _, err := reader.Cell(played(1, Done).Key)
	require.NoError(t, err)
	require.Equal(t, played(1, Done), play)
	again, err := reader.Mark()
	require.NoError(t, err)
	require.Equal(t, mark, again)
	require.True(t, reader.Matches(mark))
}

func TestReadingChangesNothing(t *testing.T) {
	_, content := journalOf(t, played(1, Done), played(2, Done))
	content = content[:len(content)-9]
	dir := t.TempDir()
	path := filepath.Join(dir, journalFile)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o444))

	j, err := ReadJournal(dir)
	require.NoError(t, err)
	require.Equal(t, []Play{played(1, Done)}, contents(t, j))
	for _, err := range []error{
		j.Begin(Header{}, 0), j.AddPlay(Play{}), j.AddScores(Key{}, nil), j.AddLabel(Label{}), j.AddLook(Look{}),
		j.AddSpent(paid("a", 1, Lost, 1)), j.Vouch([]string{"up"}), j.Doubt([]Key{{}}), j.End("COMPLETE"),
	} {
		require.ErrorContains(t, err, "journal.jsonl: was opened only to be read")
	}
	require.NoError(t, j.Close())

	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, files, 1)
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, content, string(after))
}

func TestALineLongerThanTheBufferIsRead(t *testing.T) {
	long := played(1, Done)
	long.Text = strings.Repeat("long ", 1<<19)
	dir, _ := journalOf(t, long, played(2, Done))
	j, err := ReadJournal(dir)
	require.NoError(t, err)
	defer j.Close()
	require.Equal(t, []Play{long, played(2, Done)}, contents(t, j))
}

func TestAnOlderFormatOpens(t *testing.T) {
	dir, content := journalOf(t, played(1, Done))
	file := lineFile{path: filepath.Join(dir, journalFile), readOnly: true}
	j, err := openJournal(file, Format+1)
	require.NoError(t, err)
	require.Equal(t, []Play{played(1, Done)}, contents(t, j))
	require.NoError(t, j.Close())

	none := strings.Replace(content, `"format":1`, `"format":0`, 1)
	require.NoError(t, os.WriteFile(file.path, []byte(none), 0o666))
	_, err = openJournal(file, Format+1)
	require.ErrorContains(t, err, "format 0 is not one")
}

func TestAnEmptyJournalGivesAnswersAndErrors(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "none")
	opened, err := OpenJournal(dir)
	require.NoError(t, err)
	read, err := ReadJournal(filepath.Dir(dir))
	require.NoError(t, err)

	for want, j := range map[string]*Journal{"not been begun": opened, "only to be read": read, "not opened": {}} {
		mark, err := j.Mark()
		require.NoError(t, err)
		require.True(t, j.Matches(mark))
		require.False(t, j.Extends(Mark{Bytes: 1}))
		require.Empty(t, contents(t, j))
		require.Empty(t, j.Usage())
		require.Empty(t, j.Unvouched())
		require.Zero(t, j.Judging(""))

		_, _, err = j.Cell(Key{Arm: "a", Scene: "s"})
		require.ErrorContains(t, err, "holds no play of a/s seed 0")
		require.ErrorContains(t, j.AddPlay(Play{}), want)
		require.ErrorContains(t, j.Add(Entry{}), "the entry is empty")
		require.ErrorContains(t, WritePilot(filepath.Join(dir, "pilot"), j, &Record{}, ""), "has not started")
		require.ErrorContains(t, WritePilot(filepath.Join(dir, "pilot"), j, nil, ""), "no record")
		require.ErrorContains(t, Write(dir, j, nil), "no record")
		require.ErrorContains(t, CheckContext(t.Context(), dir, j, nil, nil), "no record")
		require.NoError(t, j.Close())
	}
	require.NoDirExists(t, dir)
}

func TestReadingAFolderThatIsNotThereIsAnError(t *testing.T) {
	_, err := ReadJournal(filepath.Join(t.TempDir(), "mistyped"))
	require.ErrorIs(t, err, os.ErrNotExist)
}

func TestOneCaseIsReadAsTheWholeJournalHasIt(t *testing.T) {
	writer, dir := begun(t)
	ids := []string{"", "1", "10", `a "quoted" \ <id>`, "é\u2028", `1","case_id":"10`}
	for _, scene := range []string{"one", "two"} {
		for _, id := range ids {
			key := Key{Arm: `a,"case_id":"1"`, Scene: scene, CaseID: id, Seed: 1}
			require.NoError(t, writer.AddPlay(Play{Key: key, Status: Lost}))
			require.NoError(t, writer.Add(Prepare(Play{Key: key, Status: Done, Text: id}, []Score{{Axis: "x"}})))
			require.NoError(t, writer.AddScores(key, []Score{{Axis: "x", Why: scene + id}}))
		}
	}
	require.NoError(t, writer.Doubt([]Key{{Arm: `a,"case_id":"1"`, Scene: "two", CaseID: "10", Seed: 1}}))

	for _, id := range ids {
		j, err := ReadCase(dir, "two", id)
		require.NoError(t, err)
		var plays []Play
		require.NoError(t, j.Each(func(play Play, _ []Score) error {
			plays = append(plays, play)
			return nil
		}))
		require.Len(t, plays, 1, id)
		require.Equal(t, []string{"two", id}, []string{plays[0].Scene, plays[0].CaseID})
		want, wantScores, err := writer.Cell(plays[0].Key)
		require.NoError(t, err)
		got, scores, err := j.Cell(want.Key)
		require.NoError(t, err)
		require.Equal(t, want, got)
		require.Equal(t, wantScores, scores)
		require.NoError(t, j.Close())
	}
}
