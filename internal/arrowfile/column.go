package arrowfile

import (
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
)

// A Column takes one field from each row of type T.
type Column[T any] struct {
	Field arrow.Field
	Value func(*T) any // for JSON
	add   func(*vector, *T) (bytes int)
	// holds reports whether a stored column has exactly this row's value at an index.
	holds func(stored arrow.Array, i int, row *T) bool
}

// An encoding is how values of type V are stored.
type encoding[V any] struct {
	kind  arrow.DataType
	add   func(*vector, V) (bytes int)
	holds func(stored arrow.Array, i int, value V) bool
}

var (
	asString  = encoding[string]{arrow.BinaryTypes.String, addString, holdsValue[*array.String, string]}
	asInt     = encoding[int64]{arrow.PrimitiveTypes.Int64, addInt[int64], holdsValue[*array.Int64, int64]}
	asFloat   = encoding[float64]{arrow.PrimitiveTypes.Float64, addFloat, holdsValue[*array.Float64, float64]}
	asBool    = encoding[bool]{arrow.FixedWidthTypes.Boolean, addBool, holdsValue[*array.Boolean, bool]}
	asStrings = encoding[[]string]{arrow.ListOf(arrow.BinaryTypes.String), addStrings, holdsStrings}
	asTime    = encoding[arrow.Timestamp]{
		arrow.FixedWidthTypes.Timestamp_us, addInt[arrow.Timestamp], holdsValue[*array.Timestamp, arrow.Timestamp],
	}
)

func holdsValue[A interface{ Value(int) V }, V comparable](stored arrow.Array, i int, value V) bool {
	typed, ok := stored.(A)
	return ok && typed.Value(i) == value
}

func holdsStrings(stored arrow.Array, i int, list []string) bool {
	lists, ok := stored.(*array.List)
	if !ok {
		return false
	}
	items, ok := lists.ListValues().(*array.String)
	start, end := lists.ValueOffsets(i)
	if !ok || int(end-start) != len(list) {
		return false
	}
	for n, s := range list {
		at := int(start) + n
		if items.IsNull(at) || items.Value(at) != s {
			return false
		}
	}
	return true
}

// newColumn joins an encoding to a getter, whose second result is false for null.
func newColumn[T, V any](name string, as encoding[V], get func(*T) (V, bool)) Column[T] {
	return Column[T]{
		Field: arrow.Field{Name: name, Type: as.kind, Nullable: true},
		Value: func(row *T) any {
			if value, present := get(row); present {
				return value
			}
			return nil
		},
		add: func(v *vector, row *T) int {
			value, present := get(row)
			if !present {
				value = *new(V)
			}
			bytes := as.add(v, value)
			v.next(present)
			return bytes
		},
		holds: func(stored arrow.Array, i int, row *T) bool {
			value, present := get(row)
			if stored == nil || stored.IsNull(i) {
				return !present
			}
			return present && as.holds(stored, i, value)
		},
	}
}

// Words is a column of strings that are always there.
func Words[T any](name string, get func(*T) string) Column[T] {
	return newColumn(name, asString, func(row *T) (string, bool) { return get(row), true })
}

// MaybeWords is null for an empty string.
func MaybeWords[T any, S ~string](name string, get func(*T) S) Column[T] {
	return newColumn(name, asString, func(row *T) (string, bool) {
		s := get(row)
		return string(s), s != ""
	})
}

// WordsIf is null where get says false, so that an empty string can be a value.
func WordsIf[T any](name string, get func(*T) (string, bool)) Column[T] {
	return newColumn(name, asString, get)
}

// Time is in microseconds, UTC, and null for the zero time.
func Time[T any](name string, get func(*T) time.Time) Column[T] {
	return newColumn(name, asTime, func(row *T) (arrow.Timestamp, bool) {
		t := get(row)
		return arrow.Timestamp(t.UnixMicro()), !t.IsZero()
	})
}

// Whole is a column of integers that are always there.
func Whole[T any](name string, get func(*T) int) Column[T] {
	return newColumn(name, asInt, func(row *T) (int64, bool) { return int64(get(row)), true })
}

// MaybeWhole is null for zero.
func MaybeWhole[T any](name string, get func(*T) int) Column[T] {
	return newColumn(name, asInt, func(row *T) (int64, bool) {
		n := get(row)
		return int64(n), n != 0
	})
}

// Number is null for nil.
func Number[T any](name string, get func(*T) *float64) Column[T] {
	return newColumn(name, asFloat, func(row *T) (float64, bool) {
		if x := get(row); x != nil {
			return *x, true
		}
		return 0, false
	})
}

// Flag is a column of booleans.
func Flag[T any](name string, get func(*T) bool) Column[T] {
	return newColumn(name, asBool, func(row *T) (bool, bool) { return get(row), true })
}

// MaybeList is a column of lists of strings, and null for an empty one.
func MaybeList[T any](name string, get func(*T) []string) Column[T] {
	return newColumn(name, asStrings, func(row *T) ([]string, bool) {
		list := get(row)
		return list, len(list) > 0
	})
}

// Stamps is the column of a row's caveats.
func Stamps[T any](get func(*T) []string) Column[T] {
	return newColumn("stamps", asStrings, func(row *T) ([]string, bool) {
		if list := get(row); list != nil {
			return list, true
		}
		return []string{}, true
	})
}
