package verdict

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/bands"
)

var (
	share  = Axis{Name: "share", Better: "higher", Max: 1}
	tokens = Axis{Name: "tokens", Better: "lower", Epsilon: 1}
)

func pairs(n int, candidate, incumbent float64) []Unit {
	return slices.Repeat([]Unit{{Span{candidate, candidate}, Span{incumbent, incumbent}}}, n)
}

func decide(t *testing.T, r Rule, units ...[]Unit) Decision {
	t.Helper()
	d, err := r.Decide(slices.Concat(units...), bands.Alpha, bands.Alpha)
	require.NoError(t, err)
	return d
}

func TestVerdictsOfTheVectors(t *testing.T) {
	data, err := os.ReadFile("../bands/testdata/vectors.json")
	require.NoError(t, err)
	var file struct {
		Cases []struct {
			Name  string
			Input struct {
				Values                     []float64
				Counts                     []int
				Lo, Clip, Boundary, Target float64
				Hi                         *float64
				Accept                     float64 `json:"alpha_accept"`
				Reject                     float64 `json:"alpha_reject"`
			}
			Expected struct{ Verdict Verdict }
		}
	}
	require.NoError(t, json.Unmarshal(data, &file))
	checked := 0
	for _, v := range file.Cases {
		if v.Expected.Verdict == "" {
			continue
		}
		in := v.Input
		rule := Rule{Axis: share, Test: BeatsBy, Threshold: in.Target, Clip: in.Clip}
		unit := func(x float64) []Unit { return pairs(1, max(x, 0), max(-x, 0)) }
		switch {
		case in.Hi == nil:
			rule.Axis, rule.Threshold = tokens, -math.Expm1(-in.Target)
			unit = func(x float64) []Unit { return pairs(1, 100*math.Exp(-x)-1, 99) }
		case in.Lo == 0:
			rule.Test = AtLeast
		case in.Boundary < 0:
			rule.Test, rule.Threshold = HoldsWithin, -in.Boundary
		}
		var units []Unit
		for i, x := range in.Values {
			units = append(units, slices.Repeat(unit(x), in.Counts[i])...)
		}
		d, err := rule.Decide(units, in.Accept, in.Reject)
		require.NoError(t, err)
		require.Equal(t, v.Expected.Verdict, d.Outcome, v.Name)
		checked++
	}
	require.Equal(t, 19, checked)
}

func TestTinyAndFlatGridsAreNeverCertain(t *testing.T) {
	for _, units := range [][]Unit{pairs(3, 1, 0), pairs(5, 1, 1), pairs(1, 0, 0), pairs(500, 0.7, 0.7)} {
		d := decide(t, Rule{Axis: share, Test: Beats}, units)
		require.Equal(t, Unresolved, d.Outcome)
		require.Greater(t, d.High-d.Low, 0.005) // false for NaN too
	}
}

func TestPairingFindsAGainThatMeansWouldMiss(t *testing.T) {
	d := decide(t, Rule{Axis: share, Test: Beats}, pairs(44, 0, 0), pairs(12, 1, 0), pairs(100, 1, 1), pairs(44, 0, 0))
	require.Equal(t, Accepted, d.Outcome)
	require.InDelta(t, 0.000244, d.PAccept, 1e-6)
}

func TestAbsentScoresCountAgainstEitherVerdict(t *testing.T) {
	absent := func(n int, axis Axis, incumbent float64) []Unit {
		return slices.Repeat([]Unit{{axis.Range(), Span{incumbent, incumbent}}}, n)
	}
	beats := Rule{Axis: share, Test: Beats}
	require.Equal(t, Accepted, decide(t, beats, pairs(10, 1, 0)).Outcome)
	require.Equal(t, Unresolved, decide(t, beats, pairs(10, 1, 0), absent(5, share, 1)).Outcome)
	require.Equal(t, Rejected, decide(t, beats, pairs(10, 0, 1)).Outcome)
	require.Equal(t, Unresolved, decide(t, beats, pairs(10, 0, 1), absent(5, share, 0)).Outcome)

	cheap := Rule{Axis: tokens, Test: BeatsBy, Threshold: 0.2}
	require.Equal(t, Accepted, decide(t, cheap, pairs(10, 10, 100)).Outcome)
	require.Equal(t, Unresolved, decide(t, cheap, pairs(10, 10, 100), absent(5, tokens, 100)).Outcome)
	require.Equal(t, Unresolved, decide(t, cheap, absent(50, tokens, 100)).Outcome)
	require.Equal(t, Rejected, decide(t, cheap, pairs(50, math.Inf(1), math.Inf(1))).Outcome, "two failures are a tie")
}

func TestLowerIsBetterKeepsItsOwnSign(t *testing.T) {
	slips := Axis{Name: "slips", Better: "lower", Min: 2, Max: 12}
	d := decide(t, Rule{Axis: slips, Test: BeatsBy, Threshold: 3}, pairs(40, 3, 8))
	require.Equal(t, Accepted, d.Outcome)
	require.InDelta(t, -5, d.Estimate, 1e-12)
	require.True(t, d.Low < -5 && -5 < d.High && !d.Worse)

	require.True(t, decide(t, Rule{Axis: slips, Test: HoldsWithin, Threshold: 1}, pairs(40, 8, 3)).Worse)
	require.Equal(t, Accepted, decide(t, Rule{Axis: slips, Test: AtMost, Threshold: 5}, pairs(40, 3, 0)).Outcome)
	require.Equal(t, Rejected, decide(t, Rule{Axis: slips, Test: AtLeast, Threshold: 5}, pairs(40, 3, 0)).Outcome)

	margin := Rule{Axis: tokens, Test: HoldsWithin, Threshold: 0.1}
	require.Equal(t, Accepted, decide(t, margin, pairs(200, 104, 99)).Outcome)
	require.Equal(t, Rejected, decide(t, margin, pairs(200, 114, 99)).Outcome)
	require.InDelta(t, 0.15, decide(t, margin, pairs(200, 114, 99)).Estimate, 1e-9)
}

func TestACandidateIsItsWorstRuleAndARunItsBestCandidate(t *testing.T) {
	order := []Verdict{Accepted, NeedsSignature, Unresolved, Rejected}
	for i, v := range order {
		require.Equal(t, v, Worst(order[:i+1]))
		require.Equal(t, v, Best(order[i:]))
	}
	require.NotEqual(t, Accepted, Worst(nil))
}
