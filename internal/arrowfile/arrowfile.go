// Package arrowfile writes masterwork's Arrow files, and reads them back, a row at a time.
package arrowfile

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// FormatKey is the entry of a file's metadata that holds its version.
const FormatKey = "masterwork_format"

// A Row is valid while it is being visited. A column that is absent reads as null.
type Row struct {
	columns map[string]arrow.Array
	i       int
}

// Words is empty for null.
func (r Row) Words(name string) string {
	if c, ok := r.columns[name].(*array.String); ok && c.IsValid(r.i) {
		return strings.Clone(c.Value(r.i)) // or it would keep its whole batch alive
	}
	return ""
}

// Whole is 0 for null.
func (r Row) Whole(name string) int {
	if c, ok := r.columns[name].(*array.Int64); ok && c.IsValid(r.i) {
		return int(c.Value(r.i))
	}
	return 0
}

// Number is nil for null, and for what is not finite.
func (r Row) Number(name string) *float64 {
	if c, ok := r.columns[name].(*array.Float64); ok && c.IsValid(r.i) {
		if x := c.Value(r.i); !math.IsNaN(x) && !math.IsInf(x, 0) {
			return &x
		}
	}
	return nil
}

// Stamps are the row's caveats.
func (r Row) Stamps() (stamps []string) {
	if lists, ok := r.columns["stamps"].(*array.List); ok {
		for at, end := lists.ValueOffsets(r.i); at < end; at++ {
			stamps = append(stamps, strings.Clone(lists.ListValues().ValueStr(int(at))))
		}
	}
	return stamps
}

// Values are the row's columns, as JSON takes them.
func (r Row) Values() map[string]any {
	values := map[string]any{}
	for name, c := range r.columns {
		if values[name] = nil; c.IsValid(r.i) {
			values[name] = c.GetOneForMarshal(r.i)
		}
	}
	return values
}

// Each visits the rows of a file whose format is at most known, and returns its
// metadata. hint says what to do if the file cannot be read.
func Each(path string, known int, hint string, visit func(Row)) (meta map[string]string, err error) {
	f, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fault.At(text.Path(path), "no such file").Hint("%s", hint)
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	damaged := func(cause error) error {
		return fault.At(text.Path(path), "cannot be read, as it is damaged or is not masterwork's: %v", cause).Hint("%s", hint)
	}
	var file *ipc.FileReader
	if err := guarded(func() (err error) { file, err = ipc.NewFileReader(f, ipc.WithAllocator(bounded{})); return err }); err != nil {
		return nil, damaged(err)
	}
	defer file.Close()
	meta = file.Schema().Metadata().ToMap()
	if format, err := strconv.Atoi(meta[FormatKey]); err != nil {
		return nil, damaged(errors.New("it has no " + FormatKey))
	} else if format > known {
		return nil, fault.Newer(text.Path(path), format, known)
	}
	for n := range file.NumRecords() {
		var batch arrow.Record
		if err := guarded(func() (err error) { batch, err = file.Record(n); return err }); err != nil {
			return nil, damaged(err)
		}
		row := Row{columns: map[string]arrow.Array{}}
		for i, c := range batch.Columns() {
			row.columns[batch.ColumnName(i)] = c
		}
		// A damaged offset shows only when its value is read.
		if err := guarded(func() error {
			for row.i = range int(batch.NumRows()) {
				visit(row)
			}
			return nil
		}); err != nil {
			return nil, damaged(err)
		}
	}
	return meta, nil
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

// bounded turns a damaged length into a panic, since running out of memory cannot be recovered from.
type bounded struct{}

func (bounded) Allocate(size int) []byte {
	if size > math.MaxInt32 { // no column's offsets reach further
		panic("a column is too long")
	}
	return memory.NewGoAllocator().Allocate(size)
}

func (b bounded) Reallocate(size int, old []byte) []byte {
	fresh := b.Allocate(size)
	copy(fresh, old)
	return fresh
}

func (bounded) Free([]byte) {}
