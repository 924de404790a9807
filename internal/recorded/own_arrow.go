package recorded

import (
	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// A scoreRow is a row of scores.arrow. Only the first has its stamps,
// which are the same on every row.
type scoreRow struct {
	cell.Key
	run, axis, kind string
	value           *float64
	stamps          []string
}

func readScores(path string) (rows []scoreRow, err error) {
	const hint = "give the run's folder, with its scores.arrow; export other Arrow files as CSV"
	_, err = arrowfile.Each(path, results.Format, hint, func(r arrowfile.Row) {
		row := scoreRow{
			Key: cell.Key{Arm: r.Words("arm"), Scene: r.Words("scene"), CaseID: r.Words("case_id"), Seed: r.Whole("seed")},
			run: r.Words("run"), axis: r.Words("axis"), kind: r.Words("kind"), value: r.Number("value"),
		}
		if rows == nil {
			row.stamps = r.Stamps()
		}
		rows = append(rows, row)
	})
	if err == nil && len(rows) > 0 && (rows[0].kind == "" || rows[0].Scene == "") {
		err = fault.At(text.Path(path), "is not the scores.arrow of a run").Hint(hint)
	}
	return rows, err
}
