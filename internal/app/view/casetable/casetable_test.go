package casetable

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/app/caselist"
)

func TestAnInstructionThatEveryQuestionHasIsLeftOut(t *testing.T) {
	instruction := strings.Repeat("Think well. ", 20)
	require.Equal(t, []string{"…Is it é?", "", "…Is it è?", "…Why?"},
		startsOf([]string{instruction + "Is it é?", "", instruction + "Is it è?", instruction + "Why?"}))
	require.Equal(t, []string{"What is 1?", "What is 2?"}, startsOf([]string{"What is 1?", "What is 2?"}))
	require.True(t, strings.HasPrefix(startsOf([]string{instruction, instruction})[0], "Think well."))
}

func TestAColumnOfImagesIsSpeltByTheStartOfAHash(t *testing.T) {
	images := `["images/` + strings.Repeat("0123abcd", 8) + `.png"]`
	require.Equal(t, "scan: image 0123abcd · total: 19",
		spellFields([]caselist.Field{{Name: "scan", Value: images}, {Name: "total", Value: "19"}}))
}
