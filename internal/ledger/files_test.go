package ledger

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

const storedLedger = "../../testdata/format1-search/kept/ledger"

func mustRead(t testing.TB, dir string) *Ledger {
	t.Helper()
	l, err := Read(dir)
	require.NoError(t, err)
	return l
}

func addRun(t *testing.T, l *Ledger, journal string) {
	t.Helper()
	require.NoError(t, l.Start(Start{Run: "trial-1", Journal: journal, Lock: "lock", Candidates: []string{"a"}}))
	_, err := l.AddEnd(journal, results.Mark{}, &results.Record{Run: "trial-1", Verdict: verdict.Rejected})
	require.NoError(t, err)
}

func TestRefreshCountsEachEntryOnce(t *testing.T) {
	dir := t.TempDir()
	ours, theirs := mustRead(t, dir), mustRead(t, dir)
	addRun(t, theirs, "first")
	addRun(t, ours, "second")
	for range 2 {
		require.NoError(t, ours.Refresh())
		all, before := ours.Spent("lock", "second")
		require.Equal(t, []int{2, 1}, []int{all, before})
		require.Len(t, ours.Under("lock"), 2)
		require.NotNil(t, ours.LastEnd("first"))
		require.NotNil(t, ours.LastEnd("second"))
	}
}

func TestRefreshRefusesANewEntryThatWasEdited(t *testing.T) {
	dir := t.TempDir()
	ours, theirs := mustRead(t, dir), mustRead(t, dir)
	addRun(t, theirs, "first")
	path := filepath.Join(dir, theirs.files[1])
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(data), "REJECTED", "ACCEPTED", 1)), 0o666))

	require.ErrorContains(t, ours.Refresh(), "this ledger entry was edited or renamed")
	require.Empty(t, ours.Starts)
}

func TestStoredEntriesReadAsTheStandardLibraryReadsThem(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(storedLedger, "*.json"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		want := blankEntry(path)
		require.NoError(t, json.Unmarshal(data, want))
		got, err := readEntry(path)
		require.NoError(t, err)
		require.Equal(t, want, got)
		require.Equal(t, seal.Canonical(data), sortKeys(data), "the quick sum must fit what masterwork writes")
	}
}

func TestAnEntrySpelledAnotherWayKeepsItsSum(t *testing.T) {
	name := "run-" + sum([]byte(`{"a":1,"b":"é"}`)) + endEnding
	require.True(t, namedFor(name, []byte(`{"b": "\u00e9", "a": 1.0}`)))
	require.False(t, namedFor(name, []byte(`{"b": "é", "a": 1, "a": 2}`)))
}

// BenchmarkRead reads 1,000 runs, each with a record of 12 KB.
func BenchmarkRead(b *testing.B) {
	stored, dir := mustRead(b, storedLedger), b.TempDir()
	start, end := stored.Starts[len(stored.Starts)-1], stored.Ends[len(stored.Ends)-1]
	for n := range 1000 {
		start.Journal = fmt.Sprint(n)
		end.Journal = start.Journal
		for ending, entry := range map[string]any{startEnding: start, endEnding: end} {
			data, err := disk.JSON(entry)
			require.NoError(b, err)
			require.NoError(b, os.WriteFile(filepath.Join(dir, "run-"+sum(data)+ending), data, 0o666))
		}
	}
	for b.Loop() {
		require.Len(b, mustRead(b, dir).Ends, 1000)
	}
}
