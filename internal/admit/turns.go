package admit

import (
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/plan"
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
