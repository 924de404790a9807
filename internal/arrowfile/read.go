package arrowfile

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// Each visits the rows of a file whose format is at most known, and returns its
// metadata. hint says what to do if the file cannot be read.
func Each(path string, known int, hint string, visit func(Row)) (meta map[string]string, err error) {
	r, err := open(path, known, hint)
	if err != nil {
		return nil, err
	}
	defer r.close()
	err = r.guarded(func() error {
		for {
			more, err := r.next()
			if !more {
				return err
			}
			visit(r.row)
		}
	})
	if err != nil {
		return nil, err
	}
	return r.meta, nil
}

// A reader goes through a file's rows, and holds one batch of them at a time.
type reader struct {
	path, hint string
	handle     *os.File
	file       *ipc.FileReader
	meta       map[string]string

	batches int // read so far
	rows    int // in the last of them
	row     Row
}

func open(path string, known int, hint string) (*reader, error) {
	handle, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fault.At(text.Path(path), "no such file").Hint("%s", hint)
	}
	if err != nil {
		return nil, err
	}
	r := &reader{path: path, hint: hint, handle: handle}
	if err := r.readSchema(known); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *reader) readSchema(known int) error {
	err := r.guarded(func() (err error) {
		r.file, err = ipc.NewFileReader(r.handle, ipc.WithAllocator(bounded{}))
		return err
	})
	if err != nil {
		return err
	}
	r.meta = r.file.Schema().Metadata().ToMap()
	format, err := strconv.Atoi(r.meta[FormatKey])
	if err != nil {
		return r.damaged("it has no " + FormatKey)
	}
	if format > known {
		return fault.Newer(text.Path(r.path), format, known)
	}
	return nil
}

// next moves to the next row, and reports whether there is one. It must be guarded.
func (r *reader) next() (more bool, err error) {
	r.row.i++
	for r.row.i >= r.rows {
		if r.batches == r.file.NumRecords() {
			return false, nil
		}
		batch, err := r.file.Record(r.batches)
		if err != nil {
			return false, err
		}
		r.batches++
		r.rows = int(batch.NumRows())
		r.row = Row{columns: map[string]arrow.Array{}, meta: r.meta}
		for i, column := range batch.Columns() {
			r.row.columns[batch.ColumnName(i)] = column
		}
	}
	return true, nil
}

// guarded words any failure of read as damage. Arrow's reader panics on some damaged
// files, and a damaged offset shows only when its value is read.
func (r *reader) guarded(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = r.damaged(fmt.Sprint(cause))
		}
	}()
	if err := read(); err != nil {
		return r.damaged(err.Error())
	}
	return nil
}

func (r *reader) damaged(cause string) error {
	return fault.At(text.Path(r.path), "cannot be read, as it is damaged or is not masterwork's: %s", cause).
		Hint("%s", r.hint)
}

// close has no error to give, as nothing was written.
func (r *reader) close() {
	if r.file != nil {
		_ = r.file.Close()
	}
	_ = r.handle.Close()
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
