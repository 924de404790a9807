package bands

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGuessingFindsWhatBisectionFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	shapes := map[string]func(i int) float64{
		"even":    func(int) float64 { return 2*random.Float64() - 1 },
		"skewed":  func(int) float64 { return math.Pow(random.Float64(), 200) },
		"narrow":  func(int) float64 { return 0.3 + 1e-9*random.Float64() },
		"at edge": func(int) float64 { return -1 + 1e-6*random.Float64() },
		"split":   func(i int) float64 { return float64(i%2) - 0.5 + 0.01*random.Float64() },
	}
	for name, draw := range shapes {
		values := make([]float64, 3000)
		for i := range values {
			values[i] = draw(i)
		}
		for _, c := range []float64{math.Inf(1), 0.5, 0.01} {
			s, err := NewSample(values, Scale{-1, 1, c})
			require.NoError(t, err)
			require.True(t, s.large(), name)
			least, most := s.terms[0].value, s.terms[len(s.terms)-1].value
			for _, alpha := range []float64{Alpha, 1e-6} {
				want := lastTrue(max(-1, least-c), most, func(m float64) bool { return s.Above(m) <= alpha })
				require.InDelta(t, want, s.Lower(alpha), 1e-10, "%s, clip %v", name, c)
			}
			crossing := func(level float64) float64 {
				return lastTrue(least, most, func(m float64) bool {
					return s.mean(func(x float64) float64 { return clamp(x-m, -c, c) }) > level*min(c, 1)
				})
			}
			require.InDelta(t, (crossing(1e-12)+crossing(-1e-12))/2, s.Estimate(), 1e-10, "%s, clip %v", name, c)
		}
	}
}

func TestRadixSortAgreesWithComparing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), 5e-324, -5e-324, 1, 1}
	for range 2 * exactUpTo {
		values = append(values, math.Ldexp(random.NormFloat64(), random.IntN(200)-100))
	}
	require.Equal(t, slices.Sorted(slices.Values(values)), sorted(values))
}
