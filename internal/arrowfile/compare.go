package arrowfile

import (
	"github.com/apache/arrow/go/v17/arrow"

	"github.com/masterwork/masterwork/internal/differ"
)

// A Comparer goes through a file, and sets each row beside the one that should be there.
// After an error it has no more rows, and Err gives the error.
type Comparer[T any] struct {
	reader  *reader
	columns []Column[T]
	err     error

	stored []arrow.Array // the batch's arrays in the order of columns, with nil for one that it lacks
	extra  bool          // the batch has other columns too
}

// Compare opens a file whose format is at most known. hint says what to do if it cannot be read.
func Compare[T any](path string, known int, hint string, columns []Column[T]) *Comparer[T] {
	r, err := open(path, known, hint)
	return &Comparer[T]{reader: r, columns: columns, err: err}
}

// Next moves to the next row, and reports whether there is one.
func (c *Comparer[T]) Next() (more bool) {
	c.guard(func() (err error) {
		more, err = c.reader.next()
		return err
	})
	if more && c.reader.row.i == 0 {
		c.findColumns()
	}
	return more
}

func (c *Comparer[T]) findColumns() {
	byName := c.reader.row.columns
	c.stored = c.stored[:0]
	found := 0
	for _, column := range c.columns {
		stored, ok := byName[column.Field.Name]
		c.stored = append(c.stored, stored)
		if ok {
			found++
		}
	}
	c.extra = found < len(byName)
}

// Holds reports whether the present row is exactly the one expected. It is quick, as it spells no value.
func (c *Comparer[T]) Holds(expected *T) (same bool) {
	c.guard(func() error {
		for i := range c.columns {
			if !c.columns[i].holds(c.stored[i], c.reader.row.i, expected) {
				return nil
			}
		}
		same = !c.extra
		return nil
	})
	return same
}

// Differences lists where the present row parts from the one expected, as [differ.Values] sees it.
func (c *Comparer[T]) Differences(expected *T) (found []differ.Difference) {
	if c.Holds(expected) {
		return nil
	}
	c.guard(func() error {
		values := map[string]any{}
		for _, column := range c.columns {
			values[column.Field.Name] = column.Value(expected)
		}
		found = differ.Values(c.reader.row.Values(), values)
		return nil
	})
	return found
}

func (c *Comparer[T]) guard(read func() error) {
	if c.err == nil {
		c.err = c.reader.guarded(read)
	}
}

// Err says why the file could not be read, if it could not.
func (c *Comparer[T]) Err() error { return c.err }

// Close releases the file.
func (c *Comparer[T]) Close() {
	if c.reader != nil {
		c.reader.close()
	}
}
