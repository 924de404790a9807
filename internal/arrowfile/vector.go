package arrowfile

import (
	"encoding/binary"
	"math"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
)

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
	v.rows++
	if !present {
		v.nulls++
	}
}

// Each add function returns the bytes that it added.

func addString(v *vector, s string) int {
	v.data = append(v.data, s...)
	v.end(len(v.data))
	return len(s)
}

func addInt[N ~int64](v *vector, n N) int {
	v.data = binary.LittleEndian.AppendUint64(v.data, uint64(n))
	return 8
}

func addFloat(v *vector, x float64) int {
	v.data = binary.LittleEndian.AppendUint64(v.data, math.Float64bits(x))
	return 8
}

func addBool(v *vector, on bool) int {
	v.data = setBit(v.data, v.rows, on)
	return 1
}

func addStrings(v *vector, list []string) (bytes int) {
	if v.items == nil {
		v.items = &vector{}
	}
	for _, s := range list {
		bytes += addString(v.items, s)
		v.items.next(true)
	}
	v.end(v.items.rows)
	return bytes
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
