package results

import (
	"os"
	"path/filepath"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

func paid(arm string, seed int, status Status, tokens float64) Play {
	return Play{
		Key:    Key{Arm: arm, Seed: seed},
		Status: status,
		Usage:  Expense{Tokens: new(tokens), Cost: new(tokens / 8)},
	}
}

func begun(t testing.TB, arms ...Arm) (j *Journal, dir string) {
	dir = t.TempDir()
	j, err := OpenJournal(dir)
	require.NoError(t, err)
	t.Cleanup(func() { _ = j.Close() })
	require.NoError(t, j.Begin(Header{ID: "x", Arms: arms}, 0))
	return j, dir
}

// requireUsage checks the open journal, and the same one read from its file.
func requireUsage(t *testing.T, j *Journal, dir string, want map[string]Usage, spentTokens float64) {
	t.Helper()
	again, err := ReadJournal(dir)
	require.NoError(t, err)
	defer again.Close()
	for _, journal := range []*Journal{j, again} {
		require.Equal(t, want, journal.Usage())
		require.Equal(t, Expense{Tokens: new(spentTokens), Cost: new(spentTokens / 8)}, journal.Spent())
	}
}

func usage(cells, unfinished, calls int, tokens float64) Usage {
	return Usage{Cells: cells, Unfinished: unfinished, Calls: calls, Tokens: new(tokens), Cost: new(tokens / 8)}
}

func TestEveryPlayThatWasPaidForIsCounted(t *testing.T) {
	j, dir := begun(t)
	threeCalls := paid("b", 1, Done, 64)
	threeCalls.Ending = Finished
	threeCalls.Events = []Event{{}, {Seconds: new(1.0)}, {Seconds: new(1.0)}}
	threeCalls.Asides = []Aside{{Event: Event{Seconds: new(1.0)}}}
	for _, play := range []Play{
		paid("a", 1, Lost, 1),
		paid("a", 1, Done, 2),
		paid("a", 1, Done, 4), // It is not kept, as the cell is done.
		paid("a", 2, Failed, 8),
		paid("a", 3, Done, 16), // It is put in doubt below.
		paid("a", 4, Lost, 0),
		threeCalls,
		paid("b", 2, Done, 0),
	} {
		require.NoError(t, j.AddPlay(play))
	}
	spoilt := []Key{{Arm: "a", Seed: 3}, {Arm: "a", Seed: 3}, {Arm: "a", Seed: 2}, {Arm: "unknown"}}
	require.NoError(t, j.Doubt(spoilt))
	require.NoError(t, j.AddSpent(paid("a", 5, Lost, 32)))
	requireUsage(t, j, dir, map[string]Usage{"a": usage(1, 5, 6, 63), "b": usage(2, 0, 4, 64)}, 127)
	require.False(t, j.Has(Key{Arm: "a", Seed: 5}))
}

func TestARecordedPlayIsUsageAndNotSpending(t *testing.T) {
	j, dir := begun(t)
	for seed, status := range []Status{Done, Failed} {
		play := paid("recorded", seed, status, 8)
		play.Recorded = true
		require.NoError(t, j.AddPlay(play))
	}
	require.NoError(t, j.AddPlay(paid("a", 1, Done, 2)))
	requireUsage(t, j, dir, map[string]Usage{"recorded": usage(1, 0, 1, 8), "a": usage(1, 0, 1, 2)}, 2)
}

func TestStartingOverKeepsWhatWasSpent(t *testing.T) {
	j, dir := begun(t)
	require.NoError(t, j.AddPlay(paid("a", 1, Failed, 1)))
	require.NoError(t, j.AddPlay(paid("a", 2, Lost, 2)))
	require.NoError(t, j.AddSpent(paid("b", 1, Lost, 4)))
	require.NoError(t, j.Close())

	j, err := OpenJournal(dir)
	require.NoError(t, err)
	defer j.Close()
	for range 2 {
		require.NoError(t, j.Begin(Header{ID: "y"}, 0))
		require.Empty(t, contents(t, j))
		requireUsage(t, j, dir, map[string]Usage{"a": usage(0, 2, 2, 3), "b": usage(0, 1, 1, 4)}, 7)
	}
}

func TestSpendingNothingWritesNothing(t *testing.T) {
	j, dir := begun(t)
	require.NoError(t, j.AddPlay(paid("a", 1, Lost, 0)))
	require.NoError(t, j.Begin(Header{ID: "y"}, 0))
	require.NoError(t, j.AddSpent(paid("a", 1, Lost, 0)))
	require.NoError(t, j.AddSpent(Play{}))
	content, err := os.ReadFile(filepath.Join(dir, journalFile))
	require.NoError(t, err)
	require.Equal(t, `{"header":{"format":1,"id":"y","arms":null}}`+"\n", string(content))
}

func TestIndexingACellTakesLittleMemory(t *testing.T) {
	require.EqualValues(t, 32, unsafe.Sizeof(entry{}))

	j, _ := begun(t)
	l := line{Play: new(paid("a", 1, Done, 1))}
	require.Zero(t, testing.AllocsPerRun(100, func() {
		clear(j.cells.entries)
		j.index(&l, 0, 1)
	}))
}
