package results

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/verdict"
)

func labelOf(seed int, label string) Label {
	return Label{Key: cell.Key{Arm: "a", Seed: seed}, Axis: "good", Cell: "c", Judge: cell.Human, Label: label}
}

func allow() error { return nil }

func TestOnlyTheLatestTentativeLabelsCanBeTakenBack(t *testing.T) {
	for _, ofAudit := range []bool{false, true} {
		dir, _ := journalOf(t, played(1, cell.Done))
		j, err := ReadJournal(dir)
		require.NoError(t, err)
		give := func(seed int, label string) {
			require.NoError(t, AddTentative(j, labelOf(seed, label), ofAudit, allow))
		}
		takeBack := func(seed int) { require.NoError(t, Withdraw(j, labelOf(seed, ""), allow)) }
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

		require.NoError(t, addShared(j, line{End: verdict.HeldForLabelling}, allow))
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
	give := func(j *Journal, seed int) error { return AddTentative(j, labelOf(seed, "yes"), false, allow) }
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

	// The check is made under the lock, and its error keeps the line out.
	lockAgain := func() error {
		_, err := OpenJournal(dir)
		return err
	}
	require.ErrorContains(t, AddTentative(first, labelOf(3, "yes"), false, lockAgain), "another masterwork")
	require.ErrorContains(t, Withdraw(first, labelOf(2, ""), lockAgain), "another masterwork")
	require.Equal(t, 2, read().Judging("").Labels)
}

func TestAnAuditIsReadWithoutTheOtherCases(t *testing.T) {
	asked, other := played(1, cell.Done), played(1, cell.Done)
	asked.CaseID, other.CaseID = "asked", "other"
	dir, _ := journalOf(t, asked, other)
	read := func() *Journal {
		j, err := ReadAudited(dir)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, j.Close()) })
		return j
	}
	require.True(t, read().Has(other.Key), "with no audit, all is read")

	require.NoError(t, addShared(read(), line{Audit: &Label{Key: asked.Key, Cell: "c"}}, allow))
	j := read()
	require.True(t, j.Has(asked.Key))
	require.False(t, j.Has(other.Key))

	require.NoError(t, AddTentative(j, Label{Key: asked.Key, Cell: "c", Label: "yes"}, true, allow))
	open, _ := Tentative(read(), Mark{})
	require.Len(t, open, 1)
	require.NoError(t, addShared(j, line{Label: &Label{Key: other.Key, Label: "no"}}, allow))
	open, _ = Tentative(read(), Mark{})
	require.Empty(t, open, "a line that is passed over makes it final too")

	// A torn last line is dropped, whichever case it names.
	torn := `{"play":{"arm":"a","scene":"s","case_id":"other",` + "\n"
	file, err := os.OpenFile(filepath.Join(dir, journalFile), os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	_, err = file.WriteString(torn)
	require.NoError(t, errors.Join(err, file.Close()))
	require.NoError(t, AddTentative(read(), Label{Key: asked.Key, Cell: "c", Label: "no"}, true, allow))
	whole, err := ReadJournal(dir)
	require.NoError(t, err)
	require.NoError(t, whole.Close())
}
