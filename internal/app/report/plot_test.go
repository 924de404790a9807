package report

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

var twoWays = &results.Record{Axes: []verdict.Axis{{Name: "correct", Better: "higher"}, {Name: "tokens", Better: "lower"}}}

func TestThresholdLiesWhereTheRuleTestsIt(t *testing.T) {
	for _, c := range []struct {
		axis                 string
		test                 verdict.Test
		scale, label, toPass string
		leftOfZero           bool
	}{
		{"correct", verdict.BeatsBy, conclude.Difference, "+0.2", "above 0, and the estimate at or above +0.2", false},
		{"correct", verdict.HoldsWithin, conclude.Difference, "-0.2", "above -0.2", true},
		{"tokens", verdict.BeatsBy, conclude.Relative, "-20%", "below 0, and the estimate at or below -20%", true},
		{"tokens", verdict.HoldsWithin, conclude.Relative, "+20%", "below +20%", false},
		{"tokens", verdict.Beats, conclude.Relative, "0", "below 0", false},
		{"correct", verdict.AtMost, conclude.Level, "0.2", "below 0.2", false},
		{"tokens", verdict.AtLeast, conclude.Level, "0.2", "above 0.2", false},
	} {
		p := newPlot(twoWays, results.Row{Axis: c.axis, Test: c.test, Scale: c.scale, Threshold: new(0.2), Band: new(0.1), Estimate: new(0.05), Low: new(0.01), High: new(0.09)})
		require.Equal(t, c.label, p.Threshold.Label, c)
		require.Contains(t, p.ToPass, c.toPass)
		centre := p.Threshold
		if c.scale == conclude.Level {
			require.Nil(t, p.Zero)
		} else {
			centre = p.Zero
			require.Equal(t, c.leftOfZero, p.Threshold.At < p.Zero.At, c)
		}
		require.InDelta(t, p.Band.From+p.Band.Width/2, centre.At, p.Band.Width/10, c)
	}
}

func TestAnAbsentEndRunsToTheEdge(t *testing.T) {
	p := newPlot(twoWays, results.Row{Scale: conclude.Relative, Estimate: new(0.5), Low: new(0.1)})
	require.True(t, p.OpenHigh && !p.OpenLow)
	require.Greater(t, p.High, p.Estimate)
	require.Nil(t, newPlot(twoWays, results.Row{Test: verdict.HoldsWithin, Threshold: new(0.1)}))
}

func TestEveryPlotStaysInItsFrame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		estimate, reach := rapid.Float64Range(-1e9, 1e9).Draw(t, "estimate"), rapid.Float64Range(0, 1e6).Draw(t, "reach")
		scale := rapid.SampledFrom([]string{conclude.Difference, conclude.Relative, conclude.Level}).Draw(t, "scale")
		p := newPlot(twoWays, results.Row{Scale: scale, Estimate: &estimate, Low: new(estimate - reach), High: new(estimate + reach)})
		require.IsNonDecreasing(t, []float64{0, p.Low, p.Estimate, p.High, 100})
		require.NotEmpty(t, p.Ticks)
		for _, tick := range p.Ticks {
			require.InDelta(t, 50, tick.At, 50)
		}
	})
}
