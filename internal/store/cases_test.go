package store

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/results"
)

// stoppedRun has the cases a and b, and c beyond a stop.
func stoppedRun(t *testing.T) *Run {
	dir := t.TempDir()
	j, err := results.OpenJournal(dir)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, j.Close()) })
	require.NoError(t, j.Begin(results.Header{ID: "j"}, 0))
	key := func(arm, id string) cell.Key { return cell.Key{Arm: arm, Scene: "s", CaseID: id, Seed: 1} }
	for _, k := range []cell.Key{key("x", "c"), key("x", "b"), key("y", "b"), key("x", "a"), key("y", "a")} {
		play := cell.Play{Key: k, Status: cell.Done, Events: []cell.Event{{Role: "user"}}}
		require.NoError(t, j.Add(results.Prepare(play, []cell.Score{{Axis: "ok"}})))
	}
	j.Looks = []results.Look{{PastStop: []cell.Key{key("x", "b"), key("x", "c")}}}
	return &Run{Dir: dir, Journal: j, End: &ledger.End{Record: &results.Record{Run: "r"}}}
}

func rowsWith(values func(id string) map[string]any) CaseRows {
	return func(_, id string) table.Row { return table.Row{Values: values(id)} }
}

func TestCasesBeyondAStopLeaveNoTrace(t *testing.T) {
	r := stoppedRun(t)
	require.NoError(t, WriteCases(r.Dir, "r", r.Journal, rowsWith(func(id string) map[string]any {
		if id == "c" {
			return map[string]any{"n": "no number", "hint": "unseen"}
		}
		return map[string]any{"n": "1", "long": "12345678901234567890"}
	})))
	var rows []string
	require.NoError(t, ReadCases(r.Dir, "r", func(_, id string, values map[string]any) {
		rows = append(rows, fmt.Sprintf("%s %v %T %T", id, values, values["n"], values["long"]))
	}))
	const alike = " map[long:12345678901234567890 n:1] json.Number string"
	require.Equal(t, []string{"a" + alike, "b" + alike}, rows)
}

func TestCheckCasesFindsALastDigitAndAMissingRow(t *testing.T) {
	r := stoppedRun(t)
	numbered := func(n string) CaseRows {
		return rowsWith(func(string) map[string]any { return map[string]any{"n": n} })
	}
	check := func() (found []string) {
		require.NoError(t, CheckCases(t.Context(), r, numbered("1000000000"), func(s string) { found = append(found, s) }))
		return found
	}
	require.NoError(t, WriteCases(r.Dir, "r", r.Journal, numbered("1000000000")))
	require.Empty(t, check())
	require.NoError(t, WriteCases(r.Dir, "r", r.Journal, numbered("1000000001")))
	require.Len(t, check(), 2)
	require.NoError(t, WriteCases(r.Dir, "r", nil, nil))
	require.Equal(t, []string{"cases.arrow: it has 0 rows, and the journal has 2 cases"}, check())
}

func TestTakenNamesHoldEveryColumnThatCasesAreJoinedWith(t *testing.T) {
	r := stoppedRun(t)
	require.NoError(t, results.Write(r.Dir, r.Journal, r.End.Record))
	columns := map[string]bool{}
	for _, file := range []string{"scores.arrow", "cells.arrow", "events.arrow"} {
		_, err := arrowfile.Each(filepath.Join(r.Dir, file), results.Format, "", func(row arrowfile.Row) {
			for name := range row.Values() {
				columns[name] = true
			}
		})
		require.NoError(t, err)
	}
	require.Len(t, columns, len(takenNames), "a new column may clash with a case's own: give it a name that none would have")
	for _, name := range takenNames {
		require.True(t, columns[name], name)
	}
}

func TestOnlyTheCommonestOfTooManyColumnsAreKept(t *testing.T) {
	var rows []caseRow
	for i := range 2 * mostColumns {
		rows = append(rows, caseRow{own: table.Row{Values: map[string]any{fmt.Sprint("key", i): "x", "topic": "tax"}}})
	}
	columns := ownColumns(rows)
	require.Len(t, columns, mostColumns)
	require.Contains(t, columns, "topic")
}
