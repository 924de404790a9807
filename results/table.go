package results

import (
	"errors"
	"io"
	"maps"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/disk"
)

// A column takes one field from each row of type T.
type column[T any] struct {
	field arrow.Field
	add   func(array.Builder, *T) (bytes int)
	value func(*T) any // for JSON
}

// newColumn joins an Arrow type to a getter, whose second result is false for null.
func newColumn[T, V any](name string, kind arrow.DataType, get func(*T) (V, bool), add func(array.Builder, V) int) column[T] {
	return column[T]{
		field: arrow.Field{Name: name, Type: kind, Nullable: true},
		add: func(b array.Builder, row *T) int {
			if v, ok := get(row); ok {
				return add(b, v)
			}
			b.AppendNull()
			return 0
		},
		value: func(row *T) any {
			if v, ok := get(row); ok {
				return v
			}
			return nil
		},
	}
}

func addString(b array.Builder, s string) int {
	b.(*array.StringBuilder).Append(s)
	return len(s)
}

func addInt(b array.Builder, n int) int {
	b.(*array.Int64Builder).Append(int64(n))
	return 8
}

// words is a column of strings that are always there.
func words[T any](name string, get func(*T) string) column[T] {
	return newColumn(name, arrow.BinaryTypes.String, func(row *T) (string, bool) { return get(row), true }, addString)
}

// maybeWords is null for an empty string.
func maybeWords[T any, S ~string](name string, get func(*T) S) column[T] {
	return newColumn(name, arrow.BinaryTypes.String, func(row *T) (string, bool) { s := get(row); return string(s), s != "" }, addString)
}

func whole[T any](name string, get func(*T) int) column[T] {
	return newColumn(name, arrow.PrimitiveTypes.Int64, func(row *T) (int, bool) { return get(row), true }, addInt)
}

// maybeWhole is null for zero.
func maybeWhole[T any](name string, get func(*T) int) column[T] {
	return newColumn(name, arrow.PrimitiveTypes.Int64, func(row *T) (int, bool) { n := get(row); return n, n != 0 }, addInt)
}

func number[T any](name string, get func(*T) *float64) column[T] {
	return newColumn(name, arrow.PrimitiveTypes.Float64,
		func(row *T) (*float64, bool) { x := get(row); return x, x != nil },
		func(b array.Builder, x *float64) int { b.(*array.Float64Builder).Append(*x); return 8 })
}

func flag[T any](name string, get func(*T) bool) column[T] {
	return newColumn(name, arrow.FixedWidthTypes.Boolean,
		func(row *T) (bool, bool) { return get(row), true },
		func(b array.Builder, v bool) int { b.(*array.BooleanBuilder).Append(v); return 1 })
}

func stamps[T any](get func(*T) []string) column[T] {
	present := func(row *T) ([]string, bool) {
		if list := get(row); list != nil {
			return list, true
		}
		return []string{}, true
	}
	return newColumn("stamps", arrow.ListOf(arrow.BinaryTypes.String), present, func(b array.Builder, list []string) (bytes int) {
		lists := b.(*array.ListBuilder)
		lists.Append(true)
		for _, s := range list {
			bytes += addString(lists.ValueBuilder(), s)
		}
		return bytes
	})
}

// writeTable streams the rows that fill gives into an Arrow IPC file.
func writeTable[T any](path string, columns []column[T], meta map[string]string, fill func(add func(*T) error) error) error {
	const batchBytes = 4 << 20 // memory stays flat however large the run
	var fields []arrow.Field
	for _, c := range columns {
		fields = append(fields, c.field)
	}
	all := map[string]string{arrowfile.FormatKey: strconv.Itoa(Format)}
	maps.Copy(all, meta)
	schema := arrow.NewSchema(fields, new(arrow.MetadataFrom(all)))

	return disk.Stream(path, func(w io.Writer) error {
		file, err := ipc.NewFileWriter(&counted{Writer: w}, ipc.WithSchema(schema), ipc.WithZstd())
		if err != nil {
			return err
		}
		batch := array.NewRecordBuilder(memory.DefaultAllocator, schema)
		defer batch.Release()
		bytes := 0
		flush := func() error {
			record := batch.NewRecord()
			defer record.Release()
			if bytes = 0; record.NumRows() == 0 {
				return nil
			}
			return file.Write(record)
		}
		err = fill(func(row *T) error {
			for i, c := range columns {
				bytes += 4 + c.add(batch.Field(i), row)
			}
			if bytes < batchBytes {
				return nil
			}
			return flush()
		})
		if err != nil {
			return err
		}
		return errors.Join(flush(), file.Close())
	})
}

// counted gives Arrow's writer the one Seek that it makes, to learn its position.
type counted struct {
	io.Writer
	at int64
}

func (c *counted) Write(p []byte) (int, error) {
	n, err := c.Writer.Write(p)
	c.at += int64(n)
	return n, err
}

func (c *counted) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return c.at, nil
}
