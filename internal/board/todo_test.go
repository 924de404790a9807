package board

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAShuffleLetsNoArmFollowAnotherMoreOften(t *testing.T) {
	const cases = 2000
	for _, arms := range []int{2, 3, 4} {
		// Only a case's first seed finds the cache cold.
		for _, seeds := range []int{1, 2, 3, 4} {
			order, leads := make([]int, arms), 0.0
			for n := range cases {
				orderArms(order, n*seeds, true)
				if slices.Index(order, 0) < slices.Index(order, 1) {
					leads++
				}
			}
			assert.InDelta(t, 0.5, leads/cases, 0.04, "%d arms on %d seeds", arms, seeds)
		}
	}
}
