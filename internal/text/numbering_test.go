package text

import (
	"hash/maphash"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNumberingTellsTextsApartThoughTheirHashesMeet(t *testing.T) {
	var n Numbering
	require.Zero(t, n.Of(""))
	require.Equal(t, []int32{1, 2, 1}, []int32{n.Add("a"), n.Add(""), n.Add("a")})
	n.slots[maphash.String(numberingSeed, "b")] = 1
	require.Equal(t, []int32{0, 3, 3, 1, 2}, []int32{n.Of("b"), n.Add("b"), n.Of("b"), n.Of("a"), n.Of("")})
	require.Equal(t, "b", string(n.Bytes(3)))
}
