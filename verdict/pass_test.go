package verdict

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat/distuv"
)

// The promise rests on this: an arm that is no better gains nothing by how its passes are spread over the cases.
func TestPassIsUnbiased(t *testing.T) {
	for seeds := 1; seeds <= 8; seeds++ {
		for k := 1; k <= seeds; k++ {
			for _, p := range []float64{0.05, 0.5, 0.9} {
				var all, some float64
				for passes := range seeds + 1 {
					chance := distuv.Binomial{N: float64(seeds), P: p}.Prob(float64(passes))
					all += chance * Pass{All: k}.Of(passes, seeds)
					some += chance * Pass{Any: k}.Of(passes, seeds)
				}
				assert.InDelta(t, math.Pow(p, float64(k)), all, 1e-12)
				assert.InDelta(t, 1-math.Pow(1-p, float64(k)), some, 1e-12)
			}
		}
	}
}
