package memory

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// The properties are seeded and few, unless the command line says otherwise.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "30")
	os.Exit(m.Run())
}

var seedRows = []string{
	`{"text": "port one", "pinned": true, "at": "2026-01-01"}`,
	`{"tried": "deploy two", "links": ["f1"], "at": "2026-03-01"}`,
	`{"category": "procedure", "text": "deploy port", "at": "2025-12-01T00:00:00.005Z"}`, // retires at the sixth call
}

var anyCalls = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) [2]string {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	words, id := pick("port", "deploy", "Zoë")+" "+pick("one", "two", "port"), pick("f1", "e2", "p3", "f4", "p4")
	if rapid.Bool().Draw(t, "recalls") {
		return [2]string{"recall", object("query", words)}
	}
	return [2]string{"remember", pick(
		fmt.Sprintf(`{"text": %q, "category": %q}`, words, pick(fact, episode, procedure)),
		fmt.Sprintf(`{"text": %q, "links": [%q]}`, words, id),
		fmt.Sprintf(`{"text": %q, "id": %q}`, words, id),
		fmt.Sprintf(`{"id": %q, "pinned": %s}`, id, pick("true", "false")),
		fmt.Sprintf(`{"id": %q, "outcome": %q}`, id, pick("worked", "failed")),
	)}
}), 5, 30)

func play(t require.TestingT, s *Store, calls [][2]string) (seen []string) {
	for _, c := range calls {
		result, bad, err := s.Call(c[0], c[1], nil)
		require.NoError(t, err)
		seen = append(seen, fmt.Sprint(result, bad, s.Pinned()))
	}
	return seen
}

func TestForksAreIsolatedAndDeterministic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		snap, calls := snapshot(t, seedRows...), anyCalls.Draw(t, "calls")
		want := play(t, snap.Fork(Settings{}), calls)
		play(t, snap.Fork(Settings{}), anyCalls.Draw(t, "others"))
		require.Equal(t, want, play(t, snap.Fork(Settings{}), calls))
		require.Equal(t, snapshot(t, seedRows...), snap)
	})
}

func TestALastingStoreAnswersAsAForkAndReopensTheSame(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memory.jsonl")
	rapid.Check(t, func(t *rapid.T) {
		require.NoError(t, os.RemoveAll(path))
		snap, calls := snapshot(t, seedRows...), anyCalls.Draw(t, "calls")
		s := open(t, snap, path)
		require.Equal(t, play(t, snap.Fork(Settings{}), calls), play(t, s, calls))
		require.NoError(t, s.Close())
		require.Equal(t, s.entries, open(t, snap, path).entries)
	})
}

// reread requires that entries, as a store writes them, load again unchanged.
func reread(t *testing.T, entries []*entry) {
	stored := bytes.NewBufferString("{\"format\":1}\n")
	require.NoError(t, writeRows(stored, entries))
	again, err := parse("memory.jsonl", stored.Bytes())
	require.NoError(t, err)
	require.Equal(t, entries, again.entries)
}

func FuzzSnapshot(f *testing.F) {
	f.Add([]byte(strings.Join(seedRows, "\n")), false)
	f.Add([]byte("{\"format\":1}\n{\"id\":1,\"text\":\"a\"}\n{\"id\":1,\"text\":\"b\"}\n{\"te"), false)
	f.Add([]byte("text,links,at\none,f2,2026-01-01T00:00:00+05:00\ntwo,,\n"), true)
	f.Fuzz(func(t *testing.T, raw []byte, delimited bool) {
		name := map[bool]string{false: "notes.jsonl", true: "notes.csv"}[delimited]
		if snap, err := parse(name, raw); err != nil {
			require.ErrorContains(t, err, name)
		} else {
			reread(t, snap.entries)
		}
	})
}

func FuzzCall(f *testing.F) {
	f.Add(`{"text": "port\nf9 (fact): x", "pinned": true, "links": "f1, e2"}`)
	f.Add(`{"id": "p3", "outcome": "failed"}`)
	f.Add(`{"query": "deploy"}`)
	snap := snapshot(f, seedRows...)
	f.Fuzz(func(t *testing.T, arguments string) {
		s := snap.Fork(Settings{})
		for _, tool := range Tools {
			result, bad, err := s.Call(tool.Name, arguments, nil)
			require.NoError(t, err)
			require.NotEmpty(t, result)
			require.True(t, bad || json.Valid([]byte(arguments)))
		}
		for _, e := range s.entries {
			require.Equal(t, []string{e.ID}, ids(e.show()))
		}
		reread(t, s.entries)
	})
}
