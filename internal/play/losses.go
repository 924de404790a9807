package play

import (
	"fmt"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/chat"
)

// An arm is given up on after so many lost cells in a row.
const (
	lossesFromTheStart = 8
	lossesMidway       = 48
)

// losses watches for an arm that loses every cell.
type losses struct {
	terms *admit.Terms
	total int
	// These two are by arm.
	inARow   []int
	answered []bool
}

func newLosses(t *admit.Terms) *losses {
	arms := len(t.Plan.Arms)
	return &losses{terms: t, inARow: make([]int, arms), answered: make([]bool, arms)}
}

// count takes in how a cell ended. It returns a loss when going on would only
// lose more: after a fatal one, or after more in a row than the spec allows for.
func (l *losses) count(arm int, loss *chat.Loss) error {
	if loss == nil {
		l.inARow[arm] = 0
		l.answered[arm] = true
		return nil
	}
	if loss.Fatal {
		return loss
	}
	l.total++
	l.inARow[arm]++
	patience := lossesFromTheStart
	if l.answered[arm] {
		patience = lossesMidway + l.terms.Plan.Spec.Concurrency
	}
	if l.inARow[arm] < patience || l.total <= l.terms.Exceptions().AllowMissing {
		return nil
	}
	name := l.terms.Plan.Arms[arm].Name
	cause := fmt.Sprintf("%s lost %d cells in a row: %s", name, l.inARow[arm], loss.Cause)
	return &chat.Loss{Cause: cause, Way: loss.Way}
}
