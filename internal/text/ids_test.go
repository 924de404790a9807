package text

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestIDsSortByTheirNumbers(t *testing.T) {
	ids := []string{"q11", "10", "q2", "9"}
	slices.SortFunc(ids, CompareIDs)
	require.Equal(t, []string{"9", "10", "q2", "q11"}, ids)
}
