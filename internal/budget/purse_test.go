package budget

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
)

func TestThePurseKeepsRoomForTheDearestCellSoFar(t *testing.T) {
	p, payer := NewPurse(Limit{Tokens: 10_000}, &Account{}), Arm("new")
	spend := func(size int, tokens float64, answered bool) error {
		room, err := p.Reserve(payer, size)
		if err == nil {
			room.Pay(chat.Usage{Tokens: &tokens}, answered)
		}
		return err
	}
	require.NoError(t, spend(10, 1000, true))
	require.NoError(t, spend(3010, 1750, true), "a long input adds to a cell, and does not multiply it")
	require.NoError(t, spend(10, 4000, false))
	want := Shortfall{Payer: payer, Need: Amount{Tokens: 4000}}
	require.Equal(t, want, spend(10, 100, true), "a failed cell counts too")
	require.Equal(t, Amount{Tokens: 6750}, p.Spent())
}

func TestAnArmNamedLikeTheJudgeIsAnotherPayer(t *testing.T) {
	var a Account
	a.Charge(Arm(Judge.Name), chat.Usage{Tokens: new(3.0), Cost: new(1.0)})
	a.Charge(Judge, chat.Usage{Tokens: new(4.0)})
	require.Equal(t, 4.0, *a.Usage(Judge).Tokens)
	require.Equal(t, Amount{Tokens: 7, USD: 1}, AmountOf(a.Spent()))
	require.Nil(t, a.Cost(), "the judge's dollars are unknown")
}
