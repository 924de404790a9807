package decide

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

func TestALeaningIsPositiveWhereItHelpsTheCandidate(t *testing.T) {
	exactly := func(x float64) verdict.Span { return verdict.Span{Low: x, High: x} }
	// The judge scores the candidate 0.5 higher than people do, and the incumbent 0.25 higher.
	judged := verdict.Unit{Candidate: exactly(1), Incumbent: exactly(0.5)}
	people := verdict.Unit{Candidate: exactly(0.5), Incumbent: exactly(0.25)}
	for _, c := range []struct {
		better string
		test   verdict.Test
		want   float64
	}{
		{"higher", verdict.Beats, 0.25},
		{"lower", verdict.Beats, -0.25},
		{"higher", verdict.AtLeast, 0.5},
		{"lower", verdict.AtLeast, 0.5},
		{"higher", verdict.AtMost, -0.5},
		{"lower", verdict.AtMost, -0.5},
	} {
		rule := verdict.Rule{Axis: verdict.Axis{Better: c.better, Max: 1}, Test: c.test}
		assert.InDelta(t, c.want, leaning(rule, judged, people), 1e-12, "%s, %s", c.better, c.test)
	}
}

func TestABiasHasTwiceTheRangeOfADifference(t *testing.T) {
	rule := verdict.Rule{Axis: verdict.Axis{Better: "higher", Max: 1}, Test: verdict.Beats}
	// When every unit leans by 1, the chance of a mean below 0 is (2/3)^n, which first falls under 2.5% at 10.
	for units, want := range map[int]bool{9: false, 10: true} {
		audit, err := withBias(results.Audit{}, rule, slices.Repeat([]float64{1}, units))
		require.NoError(t, err)
		assert.Equal(t, want, audit.FavoursCandidate, "%d units", units)
	}
}

func TestAUnitInWhichTheCandidateHasNoLabelIsNotAudited(t *testing.T) {
	terms := termsOf(t, beats, 40, 40)
	b := drawnBoard(terms, nil, func(*rand.Rand, int, plan.Task) float64 { return 1 })
	var opinions []secondOpinion
	for i := range b.Cells {
		if i%4 == 1 {
			b.SetScores(i, []cell.Score{{Axis: "x"}})
		}
		opinions = append(opinions, secondOpinion{cell: i, unit: i / 2, score: new(1.0), labels: 1})
	}
	audits, err := auditAxis(&Evidence{Terms: terms, Board: b}, terms.Plan.Axes[b.Axis("x")], opinions)
	require.NoError(t, err)
	assert.Equal(t, 20, audits[0].Units)
}
