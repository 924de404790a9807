package play

import (
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/ledger"
)

// spendTurn enters a later candidate of first_of in the ledger, unless it is there. That spends its attempt.
func (g Grid) spendTurn(arm int) error {
	if !board.PlaysLater(g.Board, arm) {
		return nil
	}
	t := g.Terms
	turn := ledger.Turn{Run: t.Name(), Journal: g.Run.Journal.ID(), Lock: t.Lock.ID, Arm: t.Plan.Arms[arm].Name}
	return ledger.AddTurn(g.Run.Ledger, turn)
}

// SpendTurns enters each such candidate that has shown a result.
func (g Grid) SpendTurns() error {
	for _, arm := range g.Board.Turns {
		if len(g.Board.OfArm(arm, showsResult)) == 0 {
			continue
		}
		if err := g.spendTurn(arm); err != nil {
			return err
		}
	}
	return nil
}

func showsResult(c board.Cell) bool { return board.IsDone(c) || board.IsFailed(c) }
