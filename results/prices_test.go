package results

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestANewPriceAppliesToStoredCacheWrites(t *testing.T) {
	j, _ := begun(t, Arm{Name: "a", Price: &Price{Input: 1}})
	play := paid("a", 1, Done, 1e6)
	play.InputTokens, play.CacheWriteTokens, play.HourWriteTokens = 1e6, 0.75e6, 0.25e6
	require.NoError(t, j.AddPlay(play))
	require.NoError(t, j.Add(PriceEntry("a", Price{Input: 4, CacheWrite: 10})))

	const want = 0.25*4 + 0.5*10 + 0.25*16
	stored, _, err := j.Cell(play.Key)
	require.NoError(t, err)
	require.InDelta(t, want, *stored.Cost, 1e-9)
	require.InDelta(t, want, *j.Spent().Cost, 1e-9)
}
