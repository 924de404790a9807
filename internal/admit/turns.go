package admit

import (
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/verdict"
)

// InTurn reports whether the candidates play one after another, as first_of has them.
func InTurn(t *Terms) bool { return t.Gate != nil && plan.InTurn(t.Gate) }

// Turns lists the candidates in the order in which they play. It is nil if they play side by side.
func Turns(t *Terms) (arms []int) {
	if !InTurn(t) {
		return nil
	}
	for _, name := range t.Gate.Choose.Arms {
		if n := slices.IndexFunc(t.Plan.Arms, func(a *arm.Arm) bool { return a.Name == name }); n > 0 {
			arms = append(arms, n)
		}
	}
	return arms
}

// AttemptForTurn holds a candidate whose turn has come, if other runs have since spent the attempt that it needs.
func AttemptForTurn(t *Terms, b *board.Board, l *ledger.Ledger, journal string) error {
	spent, _ := l.Spent(t.Lock.ID, journal)
	for _, arm := range b.Playing() {
		name := t.Plan.Arms[arm].Name
		if spent >= t.Lock.Attempts && board.PlaysLater(b, arm) && !ledger.HasTurn(l, journal, name) {
			return hold.Because(verdict.HeldAtGate,
				"it is the turn of %s, but other runs have spent the gate's last attempt", name).
				Next("no earlier candidate of this run was accepted; to test the rest, " + Ways{t, spent}.newGate())
		}
	}
	return nil
}
