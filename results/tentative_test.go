package results

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/verdict"
)

func labelOf(seed int, label string) Label {
	return Label{Key: cell.Key{Arm: "a", Seed: seed}, Axis: "good", Cell: "c", Judge: cell.Human, Label: label}
}

func TestOnlyTheLatestTentativeLabelsCanBeTakenBack(t *testing.T) {
	for _, ofAudit := range []bool{false, true} {
		dir, _ := journalOf(t, played(1, cell.Done))
		j, err := OpenJournal(dir)
		require.NoError(t, err)
		give := func(seed int, label string) { require.NoError(t, j.Add(TentativeEntry(labelOf(seed, label), ofAudit))) }
		takeBack := func(seed int) { require.NoError(t, j.Add(WithdrawalEntry(labelOf(seed, "")))) }
		// counts are those of the labels that stand and that were replaced. A later reader must find the same.
		counts := func() [2]int {
			again, err := ReadJournal(dir)
			require.NoError(t, err)
			defer again.Close()
			require.Equal(t, j.Judging(""), again.Judging(""))
			require.Equal(t, j.Audit, again.Audit)
			return [2]int{j.Judging("").Labels + j.Audit.Given, j.Judging("").Replaced + j.Audit.Replaced}
		}

		for seed := range 7 {
			give(seed, "yes")
		}
		for seed := 6; seed >= 0; seed-- {
			takeBack(seed)
		}
		require.Equal(t, [2]int{2, 0}, counts(), "the two oldest were final")
		give(2, "no")
		require.Equal(t, [2]int{3, 0}, counts())

		require.NoError(t, j.End(verdict.HeldForLabelling))
		takeBack(2)
		give(2, "yes")
		require.Equal(t, [2]int{3, 1}, counts(), "an ending made it final")
		require.NoError(t, j.Close())
	}
}

func TestAReaderAddsOnlyToTheJournalThatItRead(t *testing.T) {
	dir, _ := journalOf(t, played(1, cell.Done))
	read := func() *Journal {
		j, err := ReadJournal(dir)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, j.Close()) })
		return j
	}
	give := func(j *Journal, seed int) error {
		return WhileLocked(j, func() error { return j.AddLabel(labelOf(seed, "yes")) })
	}
	first, second := read(), read()
	require.NoError(t, give(first, 1))
	require.False(t, Outdated(first))
	require.ErrorContains(t, give(second, 2), "changed while it was in use")
	require.ErrorContains(t, first.AddLabel(labelOf(2, "yes")), "only to be read")

	other, err := OpenJournal(dir)
	require.NoError(t, err)
	require.ErrorContains(t, give(first, 2), "another masterwork is using this run")
	require.NoError(t, other.Close())
	require.NoError(t, give(first, 2))
	require.Equal(t, 2, read().Judging("").Labels)
}
