package casecache

import (
	"io"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheCacheForgetsWhatWasUsedLongestAgo(t *testing.T) {
	c := newCache(100)
	c.keep("a", cached{bytes: 40})
	c.keep("b", cached{bytes: 40})
	c.keep("b", cached{bytes: 50})
	c.find("a")
	c.keep("c", cached{bytes: 40})
	require.Equal(t, []string{"a", "c"}, c.byFolder.Keys())
	c.keep("large", cached{bytes: 500})
	require.Equal(t, []string{"large"}, c.byFolder.Keys())
	require.Equal(t, 500, c.bytes)
}

func TestOnlyASuccessIsRemembered(t *testing.T) {
	reads := 0
	read := remembered(func() (int, error) {
		reads++
		if reads == 1 {
			return 0, io.ErrUnexpectedEOF
		}
		return reads, nil
	})
	_, err := read()
	require.Error(t, err)
	for range 2 {
		value, err := read()
		require.NoError(t, err)
		require.Equal(t, 2, value)
	}
}
