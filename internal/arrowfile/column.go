package arrowfile

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
)

// A Column takes one field from each row of type T.
type Column[T any] struct {
	Field arrow.Field
	Value func(*T) any // for JSON
	add   func(*vector, *T) (bytes int)
}

// A vector is a column's values in Arrow's layout. Arrow's own builders take
// several times as long, and keep no buffer for the next batch.
type vector struct {
	rows, nulls          int
	valid, offsets, data []byte
	items                *vector // of a list
}

func setBit(bits []byte, n int, on bool) []byte {
	if n%8 == 0 {
		bits = append(bits, 0)
	}
	if on {
		bits[n/8] |= 1 << (n % 8)
	}
	return bits
}

// end closes a row whose value, if it varies in size, reaches to this offset.
func (v *vector) end(offset int) {
	if len(v.offsets) == 0 {
		v.offsets = append(v.offsets, 0, 0, 0, 0)
	}
	v.offsets = binary.LittleEndian.AppendUint32(v.offsets, uint32(offset))
}

func (v *vector) next(present bool) {
	v.valid = setBit(v.valid, v.rows, present)
	if v.rows++; !present {
		v.nulls++
	}
}

func addString(v *vector, s string) int {
	v.data = append(v.data, s...)
	v.end(len(v.data))
	return len(s)
}

func addInt(v *vector, n int) int {
	v.data = binary.LittleEndian.AppendUint64(v.data, uint64(n))
	return 8
}

// take returns the values as an array, which holds only until the next is added.
func (v *vector) take(kind arrow.DataType) arrow.ArrayData {
	buffers := []*memory.Buffer{memory.NewBufferBytes(v.valid)}
	var children []arrow.ArrayData
	if kind.ID() == arrow.STRING || kind.ID() == arrow.LIST {
		if v.rows == 0 {
			v.offsets = append(v.offsets, 0, 0, 0, 0)
		}
		buffers = append(buffers, memory.NewBufferBytes(v.offsets))
	}
	if kind.ID() == arrow.LIST {
		children = append(children, v.items.take(arrow.BinaryTypes.String))
	} else {
		buffers = append(buffers, memory.NewBufferBytes(v.data))
	}
	data := array.NewData(kind, v.rows, buffers, children, v.nulls, 0)
	*v = vector{valid: v.valid[:0], offsets: v.offsets[:0], data: v.data[:0], items: v.items}
	return data
}

// newColumn joins an Arrow type to a getter, whose second result is false for null.
func newColumn[T, V any](name string, kind arrow.DataType, get func(*T) (V, bool), add func(*vector, V) int) Column[T] {
	return Column[T]{
		Field: arrow.Field{Name: name, Type: kind, Nullable: true},
		add: func(v *vector, row *T) int {
			value, present := get(row)
			if !present {
				value = *new(V)
			}
			bytes := add(v, value)
			v.next(present)
			return bytes
		},
		Value: func(row *T) any {
			if v, ok := get(row); ok {
				return v
			}
			return nil
		},
	}
}

// Words is a column of strings that are always there.
func Words[T any](name string, get func(*T) string) Column[T] {
	return newColumn(name, arrow.BinaryTypes.String, func(row *T) (string, bool) { return get(row), true }, addString)
}

// MaybeWords is null for an empty string.
func MaybeWords[T any, S ~string](name string, get func(*T) S) Column[T] {
	return newColumn(name, arrow.BinaryTypes.String, func(row *T) (string, bool) { s := get(row); return string(s), s != "" }, addString)
}

// WordsIf is null where get says false, so that an empty string can be a value.
func WordsIf[T any](name string, get func(*T) (string, bool)) Column[T] {
	return newColumn(name, arrow.BinaryTypes.String, get, addString)
}

// Time is in microseconds, UTC, and null for the zero time.
func Time[T any](name string, get func(*T) time.Time) Column[T] {
	present := func(row *T) (int64, bool) { t := get(row); return t.UnixMicro(), !t.IsZero() }
	return newColumn(name, arrow.FixedWidthTypes.Timestamp_us, present, func(v *vector, n int64) int {
		v.data = binary.LittleEndian.AppendUint64(v.data, uint64(n))
		return 8
	})
}

// Whole is a column of integers that are always there.
func Whole[T any](name string, get func(*T) int) Column[T] {
	return newColumn(name, arrow.PrimitiveTypes.Int64, func(row *T) (int, bool) { return get(row), true }, addInt)
}

// MaybeWhole is null for zero.
func MaybeWhole[T any](name string, get func(*T) int) Column[T] {
	return newColumn(name, arrow.PrimitiveTypes.Int64, func(row *T) (int, bool) { n := get(row); return n, n != 0 }, addInt)
}

// Number is null for nil.
func Number[T any](name string, get func(*T) *float64) Column[T] {
	present := func(row *T) (float64, bool) {
		if x := get(row); x != nil {
			return *x, true
		}
		return 0, false
	}
	return newColumn(name, arrow.PrimitiveTypes.Float64, present, func(v *vector, x float64) int {
		v.data = binary.LittleEndian.AppendUint64(v.data, math.Float64bits(x))
		return 8
	})
}

// Flag is a column of booleans.
func Flag[T any](name string, get func(*T) bool) Column[T] {
	return newColumn(name, arrow.FixedWidthTypes.Boolean,
		func(row *T) (bool, bool) { return get(row), true },
		func(v *vector, on bool) int { v.data = setBit(v.data, v.rows, on); return 1 })
}

// Stamps is the column of a row's caveats.
func Stamps[T any](get func(*T) []string) Column[T] {
	present := func(row *T) ([]string, bool) {
		if list := get(row); list != nil {
			return list, true
		}
		return []string{}, true
	}
	return newColumn("stamps", arrow.ListOf(arrow.BinaryTypes.String), present, func(v *vector, list []string) (bytes int) {
		if v.items == nil {
			v.items = &vector{}
		}
		for _, s := range list {
			bytes += addString(v.items, s)
			v.items.next(true)
		}
		v.end(v.items.rows)
		return bytes
	})
}
