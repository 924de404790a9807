package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

const (
	// CasesFile has the columns of the cases that a run played.
	CasesFile = "cases.arrow"
	// renamedKey is the entry of that file's metadata that has, by a column's name there, the name that it had.
	renamedKey  = "masterwork_renamed"
	restoreHint = "delete it, and run the command that made the run again"
	// mostColumns keeps the file small where each case has keys of its own.
	mostColumns = 1000
)

// takenNames are the columns of the files that cases.arrow is joined with.
// The list may never change, or verify would expect other names of the runs that are stored.
var takenNames = strings.Fields(`run arm scene case_id seed stamps axis kind value label reason verdict
	status text tokens cost seconds changes images step role type tool content`)

// CaseRows gives a case's own columns. The row is empty for a case that has none.
type CaseRows = func(scene, id string) table.Row

// A caseRow is a row of cases.arrow.
type caseRow struct {
	scene, id string
	own       table.Row
}

// A caseTable is what cases.arrow holds.
type caseTable struct {
	rows    []caseRow
	columns []arrowfile.Column[caseRow]
	renamed map[string]string
}

// newCaseTable takes only the journal's cases, so that not even a name or a type tells of one that was not played.
// The journal is nil for a run that was held before its grid.
func newCaseTable(run string, j *results.Journal, rowOf CaseRows) caseTable {
	t := caseTable{renamed: map[string]string{}}
	if j != nil {
		for scene, id := range results.Cases(j) {
			t.rows = append(t.rows, caseRow{scene, id, rowOf(scene, id)})
		}
	}
	t.columns = []arrowfile.Column[caseRow]{
		arrowfile.Words("run", func(*caseRow) string { return run }),
		arrowfile.Words("scene", func(r *caseRow) string { return r.scene }),
		arrowfile.Words("case_id", func(r *caseRow) string { return r.id }),
	}
	own := ownColumns(t.rows)
	inUse := slices.Concat(takenNames, own)
	for _, column := range own {
		name := column
		if hasName(takenNames, name) {
			name = freeName(name, inUse)
			inUse = append(inUse, name)
			t.renamed[name] = column
		}
		t.columns = append(t.columns, arrowfile.Inferred(name, t.rows, func(r *caseRow) string {
			written, _ := table.Text(r.own.Get(column))
			return written
		}))
	}
	return t
}

// ownColumns lists the rows' columns in order. Of too many, it keeps those that most rows have.
func ownColumns(rows []caseRow) []string {
	counts := map[string]int{}
	for i := range rows {
		for _, column := range rows[i].own.Columns() {
			counts[column]++
		}
	}
	columns := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	columns = columns[:min(len(columns), mostColumns)]
	slices.Sort(columns)
	return columns
}

// hasName ignores case, as SQL does.
func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

func freeName(name string, inUse []string) string {
	for hasName(inUse, name) {
		name = "case_" + name
	}
	return name
}

// WriteCases puts cases.arrow in a run's folder. The journal is nil for a run that was held before its grid.
func WriteCases(dir, run string, j *results.Journal, rowOf CaseRows) error {
	t := newCaseTable(run, j, rowOf)
	renamed, err := json.Marshal(t.renamed)
	if err != nil {
		return err
	}
	meta := map[string]string{renamedKey: string(renamed)}
	path := filepath.Join(dir, CasesFile)
	return arrowfile.Write(path, results.Format, t.columns, meta, func(add func(*caseRow) error) error {
		for i := range t.rows {
			if err := add(&t.rows[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// HasCases reports whether a run's folder has cases.arrow, which earlier versions did not write.
func HasCases(dir string) bool { return disk.Exists(filepath.Join(dir, CasesFile)) }

// CheckCases tells altered of each way in which a run's cases.arrow is not what [WriteCases] makes.
// The error is the context's.
func CheckCases(ctx context.Context, r *Run, rowOf CaseRows, altered func(string)) error {
	if !HasCases(r.Dir) {
		return nil
	}
	t := newCaseTable(r.End.Record.Run, r.Journal, rowOf)
	stored := arrowfile.Compare(filepath.Join(r.Dir, CasesFile), results.Format, restoreHint, t.columns)
	defer stored.Close()
	rows := 0
	for ; ctx.Err() == nil && stored.Next(); rows++ {
		if rows < len(t.rows) && !stored.Holds(&t.rows[rows]) {
			tellDifferences(stored, &t.rows[rows], altered)
		}
	}
	switch {
	case ctx.Err() != nil:
	case stored.Err() != nil:
		altered(fault.FirstLine(stored.Err()))
	case rows != len(t.rows):
		altered(fmt.Sprintf("%s: it has %s, and the journal has %s",
			CasesFile, text.Count(rows, "row"), text.Count(len(t.rows), "case")))
	}
	return ctx.Err()
}

// tellDifferences words a row that is not the one expected.
func tellDifferences(stored *arrowfile.Comparer[caseRow], expected *caseRow, altered func(string)) {
	place := fmt.Sprintf("%s: scene %s, case %q", CasesFile, expected.scene, expected.id)
	found := stored.Differences(expected)
	for _, d := range found {
		altered(fmt.Sprintf("%s: %s is %s, and the spec's cases have %s", place, d.Field, d.Found, d.Expected))
	}
	// A difference lets the last digits of a number pass, as two machines may compute it. These are only copied.
	if len(found) == 0 {
		altered(place + ": it differs slightly from the spec's cases")
	}
}

// ReadCases visits the rows that the cases.arrow in dir has of a run. The values are under the cases' own names.
func ReadCases(dir, run string, visit func(scene, id string, values map[string]any)) error {
	var renamed map[string]string
	_, err := arrowfile.Each(filepath.Join(dir, CasesFile), results.Format, restoreHint, func(row arrowfile.Row) {
		if renamed == nil {
			renamed = renamedColumns(row.Meta(renamedKey))
		}
		if row.Words("run") != run {
			return
		}
		values := map[string]any{}
		for name, value := range row.Values() {
			if !slices.Contains(takenNames, name) {
				values[cmp.Or(renamed[name], name)] = asTableValue(value)
			}
		}
		visit(row.Words("scene"), row.Words("case_id"), values)
	})
	return err
}

// asTableValue gives a value the type that a [table.Row] has for it.
func asTableValue(value any) any {
	switch v := value.(type) {
	case string:
		return strings.Clone(v) // or it would keep its whole batch alive
	case int64, float64:
		written, _ := table.Text(v)
		return json.Number(written)
	}
	return value
}
