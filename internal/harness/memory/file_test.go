package memory

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

func contents(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func load(t *testing.T, path string) *Snapshot {
	s, err := Load(path)
	require.NoError(t, err)
	return s
}

func open(t require.TestingT, snap *Snapshot, path string) *Store {
	s, err := snap.Open(path, Settings{})
	require.NoError(t, err)
	return s
}

func TestHashCoversOnlyTheContent(t *testing.T) {
	want := load(t, write(t, "a.jsonl", `{"text": "one", "pinned": true}`+"\n"+`{"text": "two"}`)).Hash
	for name, content := range map[string]string{
		"b.jsonl": "\ufeff" + `{"pinned":true,"text":"one"}` + "\r\n\r\n" + `{"text":"two","category":"fact"}` + "\r\n",
		"c.json":  `[{"text": "one", "pinned": true}, {"text": "two"}]`,
		"d.csv":   "text,pinned\none,TRUE\ntwo,\n",
	} {
		assert.Equal(t, want, load(t, write(t, name, content)).Hash, name)
	}
	assert.NotEqual(t, want, snapshot(t, `{"text": "one"}`, `{"text": "two"}`).Hash)
	assert.Equal(t, load(t, "").Hash, load(t, write(t, "empty.jsonl", "")).Hash)
}

func TestMistakesInASnapshot(t *testing.T) {
	for row, want := range map[string]string{
		`{"txet": "x"}`:                      `did you mean "text"?`,
		`{"id": "b"}`:                        "there is no text",
		`{"id": "a", "text": "x"}`:           "also at notes.jsonl:1",
		`{"id": "a b", "text": "x"}`:         "is not an id",
		`{"text": "x", "links": ["b"]}`:      "no row has that id",
		`{"text": "x", "at": "yesterday"}`:   "2026-03-01",
		`{"text": "x", "uses": -1}`:          "whole number",
		`{"text": "x", "uses": 1}`:           "only a procedure",
		`{"text": "x", "category": "skill"}`: "fact, episode, procedure",
		`{"text": "x`:                        "cut short",
	} {
		_, err := parse("notes.jsonl", []byte(`{"id": "a", "text": "fine"}`+"\n"+row))
		require.ErrorContains(t, err, want)
		assert.Regexp(t, `^notes.jsonl:2: .*\nhint: `, err.Error())
	}
	_, err := parse("notes.jsonl", []byte(strings.Repeat(`{"text": "x", "pinned": true}`+"\n", mostPinned+1)))
	assert.ErrorContains(t, err, "notes.jsonl:21: there is room to pin only 20")
	_, err = Load(filepath.Join(t.TempDir(), "absent.jsonl"))
	assert.ErrorContains(t, err, "no such file")
}

// The fixture stands for files in users' hands. Never regenerate it.
func TestFormat1(t *testing.T) {
	snap := load(t, "testdata/format1.jsonl")
	assert.Equal(t, "c6528cdb1691d2e4432569f4889e3d86e937e379def99ce4aa741c5b1b981cda", snap.Hash)
	path := write(t, "memory.jsonl", string(contents(t, "testdata/format1.jsonl")))
	lasting, err := load(t, "").open(path, Settings{}, func() time.Time { return snap.newest.Add(day) })
	require.NoError(t, err)
	for _, s := range []*Store{snap.Fork(Settings{}), lasting} {
		assert.Equal(t, []string{"f1: The staging port is 8081."}, s.Pinned())
		assert.Equal(t, []string{"f2", "f1"}, ids(recall(t, s, "Zoë")))
		assert.Contains(t, recall(t, s, "workers"), "learned: The disk is the limit")
		assert.Equal(t, "p4 (procedure, used 3, worked 1, failed 1): To deploy:\n  | make ship", recall(t, s, "deploy"))
	}
	assert.Contains(t, string(contents(t, path)), "copy the files by hand", "a retired procedure is kept")
}

func TestAFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	for content, want := range map[string]string{
		`{"format":2,"more":1}` + "\n" + `{"shape":"new"}` + "\n":   "format 2 is not one that this masterwork reads",
		`{"format":1}` + "\n{\"te\n" + `{"text":"after it"}` + "\n": "memory.jsonl:2: not valid JSON",
	} {
		path := write(t, "memory.jsonl", content)
		_, err := load(t, "").Open(path, Settings{})
		assert.ErrorContains(t, err, want)
		assert.Equal(t, content, string(contents(t, path)))
	}
}

func TestACutLineLosesOnlyItself(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memory.jsonl")
	s := open(t, load(t, ""), path)
	call(t, s, "remember", `{"text": "Zoë first"}`)
	start := len(contents(t, path))
	call(t, s, "remember", `{"text": "Zoë second"}`)
	whole := contents(t, path)
	for end := start; end < len(whole)-1; end++ {
		snap, err := parse("memory.jsonl", whole[:end])
		require.NoError(t, err)
		require.Equal(t, "f1 (fact): Zoë first", recall(t, snap.Fork(Settings{}), "Zoë"))
	}
	require.NoError(t, os.Truncate(path, int64(len(whole)-9)))
	call(t, open(t, load(t, ""), path), "remember", `{"text": "Zoë third"}`)
	assert.Equal(t, "f2 (fact): Zoë third\nf1 (fact): Zoë first", recall(t, load(t, path).Fork(Settings{}), "Zoë"))
}

func TestTheSnapshotIsNeverWritten(t *testing.T) {
	const content = `{"text": "one"}`
	path := write(t, "notes.jsonl", content)
	snap := load(t, path)
	_, err := snap.Open(path, Settings{})
	assert.ErrorContains(t, err, "is the snapshot")
	call(t, open(t, snap, filepath.Join(t.TempDir(), "state", "memory.jsonl")), "remember", `{"text": "two"}`)
	assert.Equal(t, content, string(contents(t, path)))
}

func TestTheFileStaysSmall(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memory.jsonl")
	s := open(t, snapshot(t, `{"category": "procedure", "text": "deploy"}`), path)
	for range 150 {
		recall(t, s, "deploy")
		require.LessOrEqual(t, bytes.Count(contents(t, path), []byte("\n")), 3+slack)
	}
	assert.Equal(t, 150, load(t, path).entries[0].Uses)
}

func TestALastingStoreAges(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	snap := snapshot(t, `{"category": "procedure", "text": "deploy", "at": "2020-01-01"}`, `{"category": "procedure", "text": "restore"}`)
	s, err := snap.open(filepath.Join(t.TempDir(), "memory.jsonl"), Settings{}, func() time.Time { return now })
	require.NoError(t, err)
	now = now.Add(60 * day)
	assert.Equal(t, []string{"p1"}, ids(recall(t, s, "deploy")))
	now = now.Add(60 * day)
	assert.Equal(t, []string{"p1"}, ids(recall(t, s, "deploy or restore")))
}

func TestAFailedWriteIsAnErrorAndIsNotSeen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memory.jsonl")
	s := open(t, snapshot(t, `{"text": "note one"}`), path)
	require.NoError(t, os.Remove(path))
	require.NoError(t, os.Mkdir(path, 0o777))
	_, bad, err := s.Call("remember", `{"text": "note two"}`, nil)
	assert.ErrorContains(t, err, "cannot be written")
	assert.False(t, bad)
	assert.Equal(t, []string{"f1"}, ids(recall(t, s, "note")))

	require.NoError(t, os.Remove(path))
	call(t, s, "remember", `{"text": "note three"}`)
	assert.Len(t, load(t, path).entries, 2)
	require.NoError(t, s.Close())
	_, _, err = s.Call("remember", `{"text": "note four"}`, nil)
	assert.ErrorIs(t, err, errClosed)
}

func TestConcurrentCallsLoseNothing(t *testing.T) {
	const clients, calls = 6, 10
	path := filepath.Join(t.TempDir(), "memory.jsonl")
	snap := snapshot(t, `{"category": "procedure", "text": "deploy"}`)
	shared := open(t, snap, path)
	var wg sync.WaitGroup
	for client := range clients {
		wg.Go(func() {
			for _, s := range []*Store{shared, snap.Fork(Settings{})} {
				for i := range calls {
					_, _, err := s.Call("remember", fmt.Sprintf(`{"text": "note %d %d", "links": ["p1"]}`, client, i), nil)
					assert.NoError(t, err)
					_, _, err = s.Call("recall", `{"query": "deploy"}`, func(_ string, texts []string) []float64 {
						assert.Empty(t, s.Pinned())
						return make([]float64, len(texts))
					})
					assert.NoError(t, err)
				}
			}
		})
	}
	wg.Wait()
	saved := load(t, path).entries
	assert.Len(t, saved, 1+clients*calls)
	assert.Equal(t, clients*calls, saved[0].Uses)
	assert.Zero(t, snap.entries[0].Uses)
}
