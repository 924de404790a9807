package arrowfile

import (
	"math"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
)

// A File is read a batch of rows at a time. That is quicker than [Each], and batches may be left out.
type File struct{ r *reader }

// Open opens a file whose format is at most known. hint says what to do if it cannot be read.
func Open(path string, known int, hint string) (*File, error) {
	r, err := open(path, known, hint)
	if err != nil {
		return nil, err
	}
	return &File{r}, nil
}

// Close releases the file.
func (f *File) Close() { f.r.close() }

// Meta is an entry of the file's metadata.
func (f *File) Meta(key string) string { return f.r.meta[key] }

// Columns names the file's columns, in order.
func (f *File) Columns() (names []string) {
	for _, field := range f.r.file.Schema().Fields() {
		names = append(names, field.Name)
	}
	return names
}

// Batches counts the file's batches.
func (f *File) Batches() int { return f.r.file.NumRecords() }

// Visit reads one batch. An error of visit's is worded as damage to the file.
func (f *File) Visit(batch int, visit func(Batch) error) error {
	return f.r.guarded(func() error {
		record, err := f.r.file.RecordAt(batch)
		if err != nil {
			return err
		}
		return visit(Batch{record})
	})
}

// Revisit is [File.Visit] for a batch that has been read.
func (f *File) Revisit(batch Batch, visit func(Batch) error) error {
	return f.r.guarded(func() error { return visit(batch) })
}

// VisitAll is [File.Visit] for each batch in order. The next ones are unpacked meanwhile.
func (f *File) VisitAll(visit func(Batch) error) error {
	const ahead = 3
	var pending []chan unpacked
	defer func() {
		for _, done := range pending { // The file must not be closed under them.
			<-done
		}
	}()
	for started := 0; started < f.Batches() || len(pending) > 0; {
		for ; started < f.Batches() && len(pending) < ahead; started++ {
			pending = append(pending, f.unpack(started))
		}
		next := <-pending[0]
		pending = pending[1:]
		if next.err != nil {
			return next.err
		}
		if err := f.Revisit(next.batch, visit); err != nil {
			return err
		}
	}
	return nil
}

type unpacked struct {
	batch Batch
	err   error
}

func (f *File) unpack(batch int) chan unpacked {
	done := make(chan unpacked, 1)
	go func() {
		var u unpacked
		u.err = f.Visit(batch, func(b Batch) error {
			u.batch = b
			return nil
		})
		done <- u
	}()
	return done
}

// A Batch is some rows of a file, by column. A column that is absent reads as null.
// Read it only while it is visited, since damage may show only when a value is read.
type Batch struct{ record arrow.Record }

// Len counts the rows.
func (b Batch) Len() int { return int(b.record.NumRows()) }

func (b Batch) column(name string) arrow.Array {
	if found := b.record.Schema().FieldIndices(name); len(found) > 0 {
		return b.record.Column(found[0])
	}
	return nil
}

// Words reads a column of strings, with "" for null. Clone one to keep it, or it keeps its whole batch alive.
func (b Batch) Words(name string) func(row int) string {
	c, ok := b.column(name).(*array.String)
	return func(row int) string {
		if !ok || c.IsNull(row) {
			return ""
		}
		return c.Value(row)
	}
}

// Wholes reads a column of integers, with 0 for null.
func (b Batch) Wholes(name string) func(row int) int {
	c, ok := b.column(name).(*array.Int64)
	return func(row int) int {
		if !ok || c.IsNull(row) {
			return 0
		}
		return int(c.Value(row))
	}
}

// Numbers reads a column of numbers. Null is not known, and nor is what is not finite.
func (b Batch) Numbers(name string) func(row int) (x float64, known bool) {
	c, ok := b.column(name).(*array.Float64)
	return func(row int) (float64, bool) {
		if !ok || c.IsNull(row) {
			return 0, false
		}
		x := c.Value(row)
		return x, !math.IsNaN(x) && !math.IsInf(x, 0)
	}
}

// Lists reads a column of lists of strings, with nil for null.
func (b Batch) Lists(name string) func(row int) []string {
	c := b.column(name)
	return func(row int) []string { return listAt(c, row) }
}

func listAt(column arrow.Array, row int) (list []string) {
	if lists, ok := column.(*array.List); ok {
		start, end := lists.ValueOffsets(row)
		for at := start; at < end; at++ {
			list = append(list, strings.Clone(lists.ListValues().ValueStr(int(at))))
		}
	}
	return list
}

// Values reads a column of any type as JSON takes it, with nil for null. Its strings are as [Batch.Words] gives them.
func (b Batch) Values(name string) func(row int) any {
	c := b.column(name)
	return func(row int) any {
		if c == nil || c.IsNull(row) {
			return nil
		}
		return c.GetOneForMarshal(row)
	}
}
