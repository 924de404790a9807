package results

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/verdict"
)

// threeArms is a run in which the candidates have different attempts, and one was stopped early.
func threeArms(t testing.TB, seeds int) (j *Journal, record *Record, dir string) {
	j, dir = begun(t, Arm{Name: "old"}, Arm{Name: "a"}, Arm{Name: "b"})
	for seed := range seeds {
		for _, arm := range j.begun.Arms {
			play := paid(arm.Name, seed, Done, 8)
			play.Scene = "s"
			play.Text = "4"
			play.Events = []Event{{Role: "user", Content: "What is 2 + 2?"}, {Role: "assistant", Content: "4"}}
			scores := []Score{{Axis: "ok", Value: new(1.0)}, {Axis: "tokens", Value: new(8.0)}}
			require.NoError(t, j.Add(Prepare(play, scores)))
		}
	}
	record = &Record{
		Run:    "trial",
		Axes:   []verdict.Axis{{Name: "ok", Kind: "counted"}, {Name: "tokens", Kind: "counted"}},
		Stamps: []string{"simulated", "attempt=1/3", "signed", "attempt=2/3", "stopped_early=1/2"},
		Rules: []Row{
			{Arm: "a", Rule: "better", Stamps: []string{"simulated", "attempt=1/3", "signed"}},
			{Arm: "b", Rule: "better", Stamps: []string{"simulated", "attempt=2/3", "signed"}},
		},
		Ungated: []Row{{Arm: "b", Axis: "tokens", Stamps: []string{"simulated", "stopped_early=1/2", "typical"}}},
	}
	return j, record, dir
}

func findings(dir string, j *Journal, record *Record) (found []string) {
	Check(dir, j, record, func(finding string) { found = append(found, finding) })
	return found
}

// requireStamps writes the run, and checks every row of each file that is keyed by cell.
func requireStamps(t *testing.T, dir string, j *Journal, record *Record, want map[string][]string) {
	t.Helper()
	require.NoError(t, Write(dir, j, record))
	for _, file := range cellFiles {
		arms := map[string]bool{}
		_, err := arrowfile.Each(filepath.Join(dir, file.name), Format, "", func(r arrowfile.Row) {
			arms[r.Words("arm")] = true
			require.Equal(t, want[r.Words("arm")], r.Stamps(), file.name)
		})
		require.NoError(t, err)
		require.Len(t, arms, len(want))
	}
	require.Empty(t, findings(dir, j, record))
}

func TestACellCarriesTheStampsOfItsOwnArm(t *testing.T) {
	j, record, dir := threeArms(t, 2)
	requireStamps(t, dir, j, record, map[string][]string{
		"old": {"simulated", "signed"},
		"a":   {"simulated", "attempt=1/3", "signed"},
		"b":   {"simulated", "signed", "attempt=2/3", "stopped_early=1/2"},
	})
}

func TestTheIncumbentStopsEarlyWithItsLastCandidate(t *testing.T) {
	j, record, dir := threeArms(t, 2)
	record.Stamps = []string{"stopped_early=3/4", "stopped_early=1/4"}
	record.Ungated = nil
	record.Rules = []Row{
		{Arm: "a", Look: 3, Looks: 4, Stamps: record.Stamps[:1]},
		{Arm: "b", Look: 1, Looks: 4, Stamps: record.Stamps[1:]},
	}
	requireStamps(t, dir, j, record, map[string][]string{
		"old": {"stopped_early=3/4"},
		"a":   {"stopped_early=3/4"},
		"b":   {"stopped_early=1/4"},
	})
}

func TestCellsKeepEveryStampUnlessCandidatesDiffer(t *testing.T) {
	j, record, dir := threeArms(t, 2)
	all := map[string][]string{"old": record.Stamps, "a": record.Stamps, "b": record.Stamps}
	record.Ungated = nil

	record.Rules = record.Rules[:1]
	requireStamps(t, dir, j, record, all)

	record.Rules = []Row{{Stamps: record.Stamps}} // A held record has this one row.
	requireStamps(t, dir, j, record, all)
}

// rewrite writes a file as if edit had changed each row. edit may call add for a row twice, or not at all.
func rewrite(t *testing.T, dir string, j *Journal, record *Record, file cellFile, edit func(cellRow, addRow) error) {
	err := arrowfile.Write(filepath.Join(dir, file.name), Format, file.columns, nil, func(add addRow) error {
		edited := func(row *cellRow) error { return edit(*row, add) }
		return eachRow(j, record, []cellFile{file}, []addRow{edited})
	})
	require.NoError(t, err)
}

func TestCellsThatCarryEveryArmsStampsPassUntilOneIsTakenOut(t *testing.T) {
	j, record, dir := threeArms(t, 2)
	require.NoError(t, Write(dir, j, record))
	every := everyStamp(record)
	for _, file := range cellFiles {
		rewrite(t, dir, j, record, file, func(row cellRow, add addRow) error {
			row.stamps = every
			return add(&row)
		})
	}
	require.Empty(t, findings(dir, j, record))

	// The last row loses exactly the stamps that a newer file would lack.
	rewrite(t, dir, j, record, cellFiles[1], func(row cellRow, add addRow) error {
		if row.play.Key != (Key{Arm: "old", Scene: "s", Seed: 1}) {
			row.stamps = every
		}
		return add(&row)
	})
	require.Equal(t, []string{`cells.arrow: old/s seed 1: stamps is ["simulated","signed"], and the journal has ` +
		`["simulated","attempt=1/3","signed","attempt=2/3","stopped_early=1/2"]`}, findings(dir, j, record))
}

func TestAStampThatWasTakenOutOfAnyRowIsFound(t *testing.T) {
	j, record, dir := threeArms(t, 2)
	require.NoError(t, Write(dir, j, record))
	for _, stamps := range []*cellStamps{ownStamps(j, record), everyStamp(record)} {
		for _, play := range contents(t, j) {
			whole := stamps.on(play.Arm, "")
			for i := range whole {
				rewrite(t, dir, j, record, cellFiles[1], func(row cellRow, add addRow) error {
					row.stamps = stamps
					if row.play.Key == play.Key {
						row.stamps = everyStamp(&Record{Stamps: slices.Delete(slices.Clone(whole), i, i+1)})
					}
					return add(&row)
				})
				require.NotEmpty(t, findings(dir, j, record), "%s without %s", play.Key, whole[i])
			}
		}
	}
}

func TestFindingsComeFileByFile(t *testing.T) {
	j, record, dir := threeArms(t, 2)
	require.NoError(t, Write(dir, j, record))
	rewrite(t, dir, j, record, cellFiles[0], func(row cellRow, add addRow) error {
		if row.play.Arm == "b" && row.score.Axis == "ok" {
			row.score.Value = new(0.5)
		}
		if row.score.Axis == "tokens" {
			row.score.Value = new(8 + 1e-12) // Two machines may differ by this much.
		}
		return add(&row)
	})
	rewrite(t, dir, j, record, cellFiles[1], func(row cellRow, add addRow) error {
		if row.play.Seed == 1 {
			return nil
		}
		return add(&row)
	})
	rewrite(t, dir, j, record, cellFiles[2], func(row cellRow, add addRow) error {
		if row.play.Arm == "old" && row.play.Seed == 1 && row.step == 1 {
			require.NoError(t, add(&row))
		}
		return add(&row)
	})
	record.Rules[1].Units = 7
	require.Equal(t, []string{
		"scores.arrow: b/s seed 0, axis ok: value is 0.5, and the journal has 1",
		"scores.arrow: b/s seed 1, axis ok: value is 0.5, and the journal has 1",
		"cells.arrow: it ends before a/s seed 1, which the journal has",
		"events.arrow: it has 1 row more than the journal",
		"verdict.arrow: b on better: units is null, and the ledger has 7",
	}, findings(dir, j, record))
}

func TestAColumnOrAFileThatWasAddedOrTakenOutIsFound(t *testing.T) {
	j, record, dir := threeArms(t, 1)
	require.NoError(t, Write(dir, j, record))
	keep := func(row cellRow, add addRow) error { return add(&row) }
	changed := cellFiles[1]
	note := arrowfile.Whole("note", func(*cellRow) int { return 1 })
	changed.columns = append(slices.Clone(changed.columns), note)
	rewrite(t, dir, j, record, changed, keep)
	require.Contains(t, findings(dir, j, record), "cells.arrow: a/s seed 0: note is 1, and the journal has null")

	changed.columns = cellFiles[1].columns[1:]
	rewrite(t, dir, j, record, changed, keep)
	require.Contains(t, findings(dir, j, record), `cells.arrow: a/s seed 0: run is null, and the journal has "trial"`)

	require.NoError(t, os.Remove(filepath.Join(dir, changed.name)))
	found := findings(dir, j, record)
	require.Len(t, found, 1)
	require.Contains(t, found[0], "cells.arrow: no such file")
}

func TestAStoppedCheckFindsNothingMore(t *testing.T) {
	j, record, dir := threeArms(t, 3)
	require.NoError(t, Write(dir, j, record))
	record.Run = "another" // Every row is now wrong.
	record.Rules[0].Run = record.Run

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	found := 0
	err := CheckContext(ctx, dir, j, record, func(string) {
		found++
		stop()
	})
	require.ErrorIs(t, err, context.Canceled)
	require.Equal(t, 1, found)
}

const benchmarkSeeds = 20_000

func BenchmarkWrite(b *testing.B) {
	j, record, dir := threeArms(b, benchmarkSeeds)
	for n := 0; b.Loop(); n++ {
		record.Reason = fmt.Sprint(n) // The same record would not be written twice.
		require.NoError(b, Write(dir, j, record))
	}
}

func BenchmarkCheck(b *testing.B) {
	j, record, dir := threeArms(b, benchmarkSeeds)
	require.NoError(b, Write(dir, j, record))
	for b.Loop() {
		require.Empty(b, findings(dir, j, record))
	}
}

func BenchmarkReadJournal(b *testing.B) {
	_, _, dir := threeArms(b, benchmarkSeeds)
	for b.Loop() {
		j, err := ReadJournal(dir)
		require.NoError(b, err)
		require.NoError(b, j.Close())
	}
}
