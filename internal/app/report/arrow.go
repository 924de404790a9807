package report

import (
	"fmt"
	"math"
	"os"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// An arrowRow is one row of a batch. A column that is absent reads as null.
type arrowRow struct {
	columns map[string]arrow.Array
	i       int
}

// words points into the batch: clone what is kept, or the batch is kept too.
func (r arrowRow) words(name string) string {
	if c, ok := r.columns[name].(*array.String); ok && c.IsValid(r.i) {
		return c.Value(r.i)
	}
	return ""
}

func (r arrowRow) whole(name string) int {
	if c, ok := r.columns[name].(*array.Int64); ok && c.IsValid(r.i) {
		return int(c.Value(r.i))
	}
	return 0
}

func (r arrowRow) number(name string) *float64 {
	if c, ok := r.columns[name].(*array.Float64); ok && c.IsValid(r.i) {
		if x := c.Value(r.i); !math.IsNaN(x) && !math.IsInf(x, 0) {
			return &x
		}
	}
	return nil
}

// eachRow visits the rows of a file that is keyed by cell, a batch at a time.
func eachRow(path string, visit func(arrowRow)) error {
	damaged := func(cause any) error {
		return fault.At(text.Path(path), "cannot be read: %v", cause).Hint("delete it; the command that made the run then writes it again from the journal")
	}
	f, err := os.Open(path)
	if err != nil {
		return damaged(err)
	}
	defer f.Close()
	var file *ipc.FileReader
	if err := guarded(func() (err error) { file, err = ipc.NewFileReader(f); return err }); err != nil {
		return damaged(err)
	}
	defer file.Close()
	version, _ := file.Schema().Metadata().GetValue("masterwork_format")
	if n, err := strconv.Atoi(version); err != nil {
		return damaged("masterwork did not write it")
	} else if n > results.Format {
		return fault.Newer(text.Path(path), n, results.Format)
	}
	for n := range file.NumRecords() {
		var batch arrow.Record
		if err := guarded(func() (err error) { batch, err = file.Record(n); return err }); err != nil {
			return damaged(err)
		}
		row := arrowRow{columns: map[string]arrow.Array{}}
		for i, c := range batch.Columns() {
			row.columns[batch.ColumnName(i)] = c
		}
		for row.i = range int(batch.NumRows()) {
			visit(row)
		}
	}
	return nil
}

// guarded is for Arrow's reader, which panics on some damaged files.
func guarded(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return read()
}
