package casetable

import (
	"strings"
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

func TestAnInstructionThatEveryQuestionHasIsLeftOut(t *testing.T) {
	instruction := strings.Repeat("Think well. ", 20)
	require.Equal(t, []string{"…Is it é?", "", "…Is it è?", "…Why?"},
		startsOf([]string{instruction + "Is it é?", "", instruction + "Is it è?", instruction + "Why?"}))
	require.Equal(t, []string{"What is 1?", "What is 2?"}, startsOf([]string{"What is 1?", "What is 2?"}))
	require.True(t, strings.HasPrefix(startsOf([]string{instruction, instruction})[0], "Think well."))
}
