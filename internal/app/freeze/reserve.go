package freeze

import (
	"fmt"

	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
)

// foreseeReserve counts the reserve, and says if it cannot be used as the gate intends. pool has all the lock's units.
func foreseeReserve(f *Frozen, p *plan.Plan, l *ledger.Ledger, pool plan.Grid) {
	lock := f.Lock
	frozen := pool[len(pool.First(lock.Units)):].CountUnits()
	f.Reserve = ledger.Reserve(l, lock.ID, lock.Units, frozen)
	if !lock.Running && !lock.FreshAttempts && f.Reserve > 0 {
		f.Notes = append(f.Notes, `no run under this gate can draw on its reserve; that takes method: "running" `+
			"or fresh_attempts: true")
	}
	if !lock.FreshAttempts {
		return
	}
	if enough := freshAttempts(f, p, pool); enough < lock.Attempts {
		f.Notes = append(f.Notes, fmt.Sprintf("the cases are enough for %d of the %d attempts, "+
			"if each plays all its units", enough, lock.Attempts))
	}
}

// freshAttempts counts those that find units of their own, on which every rule could fire.
func freshAttempts(f *Frozen, p *plan.Plan, pool plan.Grid) (attempts int) {
	for attempts < f.Lock.Attempts {
		own := pool.First(f.Lock.Units)
		if own.CountUnits() < f.Lock.Units || f.Lock.CannotFire(p.ForGate(f.Gate, own)) != nil {
			break
		}
		pool = pool[len(own):]
		attempts++
	}
	return max(1, attempts)
}
