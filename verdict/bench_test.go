package verdict

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/bands"
)

// BenchmarkDecide decides one rule on a million units that all differ.
func BenchmarkDecide(b *testing.B) {
	score, tokens := Axis{Better: "higher", Max: 1}, Axis{Better: "lower", Epsilon: 1}
	logNormal := func(r *rand.Rand) float64 { return math.Exp(6 + r.NormFloat64()) }
	for _, c := range []struct {
		name   string
		rule   Rule
		draw   func(*rand.Rand) float64
		absent int
	}{
		{"bounded", Rule{Axis: score, Test: Beats}, (*rand.Rand).Float64, 0},
		{"clipped", Rule{Axis: score, Test: HoldsWithin, Threshold: 0.05, Clip: 0.25}, (*rand.Rand).Float64, 0},
		{"unbounded", Rule{Axis: tokens, Test: BeatsBy, Threshold: 0.2}, logNormal, 0},
		{"absent", Rule{Axis: tokens, Test: BeatsBy, Threshold: 0.2}, logNormal, 100},
	} {
		b.Run(c.name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 1))
			units := make([]Unit, 1_000_000)
			for i := range units {
				x, y := c.draw(random), c.draw(random)
				units[i] = Unit{Span{x, x}, Span{y, y}}
				if i < c.absent {
					units[i].Candidate = c.rule.Axis.Range()
				}
			}
			b.ReportAllocs()
			for b.Loop() {
				_, err := c.rule.Decide(units, bands.Alpha, bands.Alpha)
				require.NoError(b, err)
			}
		})
	}
}
