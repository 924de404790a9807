package runner

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/specs"
)

func TestThePurseKeepsRoomForTheDearestCellSoFar(t *testing.T) {
	p := newPurse(specs.Budget{Tokens: 10_000}, chat.Usage{}, 1)
	spend := func(size int, tokens float64, answered bool) error {
		pay, err := p.reserve(0, size)
		if err == nil {
			pay(chat.Usage{Tokens: &tokens}, answered)
		}
		return err
	}
	require.NoError(t, spend(10, 1000, true))
	require.NoError(t, spend(3010, 1750, true), "a long input adds to a cell, and does not multiply it")
	require.NoError(t, spend(10, 4000, false))
	require.Equal(t, shortfall{need: amount{4000}}, spend(10, 100, true), "a failed cell counts too")
}
