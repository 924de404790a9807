package results

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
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

func TestNewPricesByModelApplyToEachStoredCall(t *testing.T) {
	j, _ := begun(t, Arm{Name: "a", Kind: "through", ModelPrices: map[string]Price{"small": {Input: 1}}})
	play := paid("a", 1, Done, 3e6)
	play.Cost = nil
	play.Through = &cell.Through{Models: []cell.ModelUse{
		{Asked: "small", Calls: 1, Tokens: chat.Split{Input: 2e6}},
		{Asked: "large", Calls: 1, Tokens: chat.Split{Output: 1e6}},
	}}
	require.NoError(t, j.AddPlay(play))
	now := map[string]Price{"small": {Input: 2}, "large": {Output: 30}}
	require.NoError(t, j.Add(ModelPricesEntry("a", now)))

	stored, _, err := j.Cell(play.Key)
	require.NoError(t, err)
	require.InDelta(t, 34, *stored.Cost, 1e-9)
	require.InDelta(t, 34, *j.Spent().Cost, 1e-9)
	require.Equal(t, now, j.Prices.ByModel()["a"])
	require.Len(t, j.Prices.FirstByModel()["a"], 1)
}
