package arrowfile

import (
	"errors"
	"io"
	"maps"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/masterwork/masterwork/internal/disk"
)

// Write streams the rows that fill gives into an Arrow IPC file.
func Write[T any](
	path string, format int, columns []Column[T], meta map[string]string, fill func(add func(*T) error) error,
) error {
	const batchBytes = 2 << 20 // memory stays flat however large the run
	var fields []arrow.Field
	for _, c := range columns {
		fields = append(fields, c.Field)
	}
	all := map[string]string{FormatKey: strconv.Itoa(format)}
	maps.Copy(all, meta)
	schema := arrow.NewSchema(fields, new(arrow.MetadataFrom(all)))

	return disk.Stream(path, func(w io.Writer) error {
		file, err := ipc.NewFileWriter(&counted{Writer: w}, ipc.WithSchema(schema), ipc.WithLZ4())
		if err != nil {
			return err
		}
		vectors := make([]vector, len(columns))
		bytes := 0
		flush := func() error {
			rows := vectors[0].rows
			bytes = 0
			if rows == 0 {
				return nil
			}
			var arrays []arrow.Array
			for i := range vectors {
				arrays = append(arrays, array.MakeFromData(vectors[i].take(fields[i].Type)))
			}
			return file.Write(array.NewRecord(schema, arrays, int64(rows)))
		}
		err = fill(func(row *T) error {
			for i := range columns {
				bytes += 4 + columns[i].add(&vectors[i], row)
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
