package results

import (
	"github.com/apache/arrow/go/v17/arrow"

	"github.com/masterwork/masterwork/internal/arrowfile"
)

// A column takes one field from each row of type T.
type column[T any] struct {
	field  arrow.Field
	value  func(*T) any // for JSON
	stored arrowfile.Column[T]
}

func columnsOf[T any](stored ...arrowfile.Column[T]) (columns []column[T]) {
	for _, c := range stored {
		columns = append(columns, column[T]{c.Field, c.Value, c})
	}
	return columns
}

// writeTable streams the rows that fill gives into an Arrow IPC file.
func writeTable[T any](path string, columns []column[T], meta map[string]string, fill func(add func(*T) error) error) error {
	var stored []arrowfile.Column[T]
	for _, c := range columns {
		stored = append(stored, c.stored)
	}
	return arrowfile.Write(path, Format, stored, meta, fill)
}
