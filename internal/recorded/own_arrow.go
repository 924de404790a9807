package recorded

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// A scoreRow is a row of scores.arrow. Only the first of a batch has its stamps,
// which are the same on every row.
type scoreRow struct {
	cell.Key
	run, axis, kind string
	value           *float64
	stamps          []string
}

func readScores(path string) (rows []scoreRow, err error) {
	in, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, text.Absent(path)
	} else if err != nil {
		return nil, err
	}
	defer in.Close()
	foreign := fault.At(text.Path(path), "is damaged, or is not the scores.arrow of a run").Hint("give the run's folder; export other Arrow files as CSV")
	defer func() {
		if recover() != nil { // Arrow panics on damage, as does a column of another name or type
			rows, err = nil, foreign
		}
	}()
	file, err := ipc.NewFileReader(in)
	if err != nil {
		return nil, foreign
	}
	defer file.Close()
	stored, _ := file.Schema().Metadata().GetValue("masterwork_format")
	if version, _ := strconv.Atoi(stored); version > results.Format {
		return nil, fault.Newer(text.Path(path), version, results.Format)
	}
	for i := range file.NumRecords() {
		batch, err := file.Record(i)
		if err != nil {
			return nil, foreign
		}
		rows = append(rows, scoreRows(batch)...)
	}
	return rows, nil
}

func scoreRows(batch arrow.Record) []scoreRow {
	column := func(name string) arrow.Array { return batch.Column(batch.Schema().FieldIndices(name)[0]) }
	words := func(name string, i int) string { return strings.Clone(column(name).(*array.String).Value(i)) }
	seeds, values := column("seed").(*array.Int64), column("value").(*array.Float64)
	rows := make([]scoreRow, batch.NumRows())
	for i := range rows {
		rows[i] = scoreRow{
			Key: cell.Key{Arm: words("arm", i), Scene: words("scene", i), CaseID: words("case_id", i), Seed: int(seeds.Value(i))},
			run: words("run", i), axis: words("axis", i), kind: words("kind", i),
		}
		if x := values.Value(i); values.IsValid(i) && !math.IsNaN(x) && !math.IsInf(x, 0) {
			rows[i].value = &x
		}
	}
	if len(rows) > 0 {
		lists := column("stamps").(*array.List)
		for at, end := lists.ValueOffsets(0); at < end; at++ {
			rows[0].stamps = append(rows[0].stamps, strings.Clone(lists.ListValues().(*array.String).Value(int(at))))
		}
	}
	return rows
}
