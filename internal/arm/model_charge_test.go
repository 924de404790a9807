package arm

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// waits is a model whose replies wait so long for their first tokens, in turn.
type waits []*float64

func (w *waits) Reply(context.Context, chat.Request) (chat.Reply, error) {
	reply := chat.Reply{FirstToken: (*w)[0]}
	*w = (*w)[1:]
	return reply, nil
}

func TestOnlyTheFirstCallGivesTheWaitForAToken(t *testing.T) {
	for _, first := range []*float64{new(3.0), nil} {
		calls := &callLog{Model: &waits{first, new(0.1)}}
		for range 2 {
			_, err := calls.Reply(t.Context(), chat.Request{})
			require.NoError(t, err)
		}
		require.Equal(t, first, calls.firstToken)
	}
}

func TestAPlayKeepsEachReplysCountsWithinItsInput(t *testing.T) {
	var play cell.Play
	known := chat.Usage{Tokens: new(110.0)}
	charge(&play, chat.Reply{Usage: known, Input: 100, Cached: 30, Written: 900, WrittenForHour: 20})
	charge(&play, chat.Reply{Usage: known, Input: 100, Cached: 900, Written: 5, WrittenForHour: 5})
	charge(&play, chat.Reply{Input: 100, Cached: 1, Written: 1})
	got := []float64{play.InputTokens, play.CachedTokens, play.CacheWriteTokens, play.HourWriteTokens}
	require.Equal(t, []float64{200, 130, 70, 20}, got)
}
