package bands

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

type vector struct {
	Name, Op string
	Input    struct {
		Values                                  []float64
		Counts                                  []int
		Scenes                                  [][]float64
		Lo, Hi, Clip                            *float64
		Boundary, Target, Span, W, Alpha, Value float64
		Accept                                  float64 `json:"alpha_accept"`
		Reject                                  float64 `json:"alpha_reject"`
		Cells, Units                            int
		Look, Looks, Attempts, Rules            int
	}
	Expected  map[string]any
	Tolerance float64 `json:"abs_tolerance"`
}

func (v vector) compute(t *testing.T) map[string]any {
	in := v.Input
	or := func(x *float64, sign int) float64 {
		if x == nil {
			return math.Inf(sign)
		}
		return *x
	}
	scale := Scale{or(in.Lo, -1), or(in.Hi, 1), or(in.Clip, 1)}
	var values []float64
	for i, x := range in.Values {
		values = append(values, slices.Repeat([]float64{x}, in.Counts[i])...)
	}
	s, _ := NewSample(values, scale)
	switch v.Op {
	case "decide":
		return map[string]any{
			"estimate": s.Estimate(), "lower": s.Lower(in.Accept), "upper": s.Upper(in.Reject),
			"p_accept": s.Above(in.Boundary), "p_reject": s.Below(in.Target),
		}
	case "pilot_band":
		variance, err := PilotVariance(in.Scenes, in.Span)
		require.NoError(t, err)
		return map[string]any{"band": Band(min(variance, in.Span*in.Span/2), in.Span, in.Cells, in.Units)}
	case "ceiling_band":
		return map[string]any{"band": Band(in.Span*in.Span/2, in.Span, in.Cells, in.Units)}
	case "size_to_settle":
		units, unchanged := s.SizeToSettle(in.Boundary, in.Target, in.W, in.Alpha)
		return map[string]any{"units": units, "units_if_unchanged": unchanged}
	case "levels":
		accept, reject := Levels(in.Look, in.Looks, in.Attempts, in.Rules)
		return map[string]any{"alpha_accept": accept, "alpha_reject": reject}
	case "units_to_fire":
		return map[string]any{"units": scale.UnitsToFire(in.Value, in.Boundary, Alpha)}
	}
	t.Fatalf("unknown op %s", v.Op)
	return nil
}

func TestVectors(t *testing.T) {
	data, err := os.ReadFile("testdata/vectors.json")
	require.NoError(t, err)
	var file struct{ Cases []vector }
	require.NoError(t, json.Unmarshal(data, &file))
	require.Len(t, file.Cases, 27)
	for _, v := range file.Cases {
		t.Run(v.Name, func(t *testing.T) {
			got := v.compute(t)
			for name, want := range v.Expected {
				if want == nil {
					require.True(t, math.IsInf(got[name].(float64), 0), name)
				} else if name != "verdict" { // package verdict checks that one
					require.InDelta(t, want, got[name], v.Tolerance, name)
				}
			}
		})
	}
}

func TestSampleRefusesWhatItCannotTest(t *testing.T) {
	unit := Scale{0, 1, math.Inf(1)}
	for _, values := range [][]float64{nil, {math.NaN()}, {1.01}, {0.5, math.Inf(-1)}} {
		_, err := NewSample(values, unit)
		require.Error(t, err, values)
	}
	_, err := NewSample([]float64{1}, Scale{0, math.Inf(1), math.Inf(1)})
	require.Error(t, err)
}

func TestIntervalHoldsTheEstimateAndABetterUnitNeverHurts(t *testing.T) {
	scale := Scale{-1, 1, math.Inf(1)}
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-1, 1), 1, 40).Draw(t, "values")
		s, err := NewSample(values, scale)
		require.NoError(t, err)
		require.LessOrEqual(t, s.Lower(Alpha), s.Estimate())
		require.GreaterOrEqual(t, s.Upper(Alpha), s.Estimate())
		require.Greater(t, s.Upper(Alpha)-s.Lower(Alpha), 0.01)

		values[0] = rapid.Float64Range(values[0], 1).Draw(t, "better")
		better, _ := NewSample(values, scale)
		require.LessOrEqual(t, better.Above(0), s.Above(0)+1e-12)
	})
}

func TestSaddlepointErrsOnTheSafeSide(t *testing.T) {
	for wins := 1020; wins <= 1080; wins += 20 {
		terms := []term{{-1, 2000 - wins}, {1, wins}}
		ratio := saddlepointTail(terms) / exactTail(terms, wins)
		require.True(t, ratio > 1 && ratio < 1.2, "%d wins: %v", wins, ratio)
	}
}
