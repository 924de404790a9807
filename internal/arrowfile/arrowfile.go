// Package arrowfile writes masterwork's Arrow files, and reads them back, a row or a batch at a time.
package arrowfile

import (
	"math"
	"strings"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
)

// FormatKey is the entry of a file's metadata that holds its version.
const FormatKey = "masterwork_format"

// A Row is valid while it is being visited. A column that is absent reads as null.
type Row struct {
	columns map[string]arrow.Array
	i       int
	meta    map[string]string
}

// Meta is an entry of the metadata of the row's file.
func (r Row) Meta(key string) string { return r.meta[key] }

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

// Time is zero for null.
func (r Row) Time(name string) time.Time {
	if c, ok := r.columns[name].(*array.Timestamp); ok && c.IsValid(r.i) {
		return c.Value(r.i).ToTime(c.DataType().(*arrow.TimestampType).Unit)
	}
	return time.Time{}
}

// Stamps are the row's caveats.
func (r Row) Stamps() []string { return r.List("stamps") }

// List is a list of strings, and nil for null.
func (r Row) List(name string) []string { return listAt(r.columns[name], r.i) }

// Values are the row's columns, as JSON takes them.
func (r Row) Values() map[string]any {
	values := map[string]any{}
	for name, c := range r.columns {
		values[name] = nil
		if c.IsValid(r.i) {
			values[name] = c.GetOneForMarshal(r.i)
		}
	}
	return values
}
