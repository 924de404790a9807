package reuse

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/results"
)

var sample = entry{key: keyOf("a"), date: 1 << 41, place: results.Place{At: 1 << 33, Size: 700}, served: 1, ofIncumbent: true}

const sampleHead = `{"format":1,"entries":1,"served":[null,{"m":"m-1"}]}` + "\n"

func entriesOf(x index) (all []entry) {
	x.each(func(Key) bool { return true }, func(e entry) { all = append(all, e) })
	return all
}

func TestAnIndexIsReadWholeOrNotAtAll(t *testing.T) {
	data := sample.appendTo([]byte(sampleHead))
	x, ok := parseIndex(data)
	require.True(t, ok)
	assert.Equal(t, []entry{sample}, entriesOf(x))
	for size := range data {
		_, ok := parseIndex(data[:size])
		assert.False(t, ok, size)
	}
}

func FuzzIndex(f *testing.F) {
	f.Add(sample.appendTo([]byte(sampleHead)))
	f.Add(sample.appendTo([]byte(`{"format":1,"entries":1}` + "\n")))
	f.Fuzz(func(t *testing.T, data []byte) {
		x, ok := parseIndex(data)
		if !ok {
			return
		}
		all := entriesOf(x)
		assert.LessOrEqual(t, len(all), x.head.Entries)
		assert.False(t, slices.ContainsFunc(all, func(e entry) bool { return int(e.served) >= len(x.head.Served) }))
	})
}
