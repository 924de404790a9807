package decide

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/results"
)

// A judgedWorld says how people and the judge score the cells of an audit.
type judgedWorld struct {
	name, rule string
	// scores draws both for one cell. ease is the case's own, from 0 to 1.
	scores func(r *rand.Rand, candidate bool, ease float64) (people, judge float64)
}

// errs is a judge that passes a share of the replies which people fail, and fails a share of those which they pass.
func errs(r *rand.Rand, people, passes, fails float64) float64 {
	if people == 0 {
		return coin(r, passes)
	}
	return 1 - coin(r, fails)
}

// alike is a world of equal arms, whose judge errs in the same way for both.
func alike(passes, fails float64) func(*rand.Rand, bool, float64) (float64, float64) {
	return func(r *rand.Rand, _ bool, _ float64) (people, judge float64) {
		people = coin(r, 0.5)
		return people, errs(r, people, passes, fails)
	}
}

var fairWorlds = []judgedWorld{
	{"wrong on 10% of labels", beats, alike(0.1, 0.1)},
	{"wrong on 30% of labels", beats, alike(0.3, 0.3)},
	{"labels by a coin", beats, alike(0.5, 0.5)},
	{"lenient to both arms", beats, alike(0.6, 0)},
	{"easy and hard cases", beats, func(r *rand.Rand, _ bool, ease float64) (people, judge float64) {
		return coin(r, ease), coin(r, ease)
	}},
	{"five grades, often one off", beats, func(r *rand.Rand, _ bool, _ float64) (people, judge float64) {
		grade := 1 + r.IntN(3)
		return float64(grade) / 4, float64(grade-1+r.IntN(3)) / 4
	}},
	{"a little kind to the candidate, and rarely very harsh", beats,
		func(r *rand.Rand, candidate bool, _ float64) (people, judge float64) {
			if candidate {
				return 0.9, coin(r, 0.9)
			}
			return 0.9, 0.9
		}},
	{"a floor, wrong on 20% of labels", "at_least: 0.5", alike(0.2, 0.2)},
}

// biasedWorld has a judge that is wrong on a share of labels, and also passes enough of the candidate's
// failed replies to raise its mean by bias.
func biasedWorld(wrong, bias float64) judgedWorld {
	return judgedWorld{rule: beats, scores: func(r *rand.Rand, candidate bool, _ float64) (people, judge float64) {
		people = coin(r, 0.5)
		if candidate {
			return people, errs(r, people, wrong+2*bias, wrong)
		}
		return people, errs(r, people, wrong, wrong)
	}}
}

// audit draws one run's labels, and audits every unit.
func (w judgedWorld) audit(t *testing.T, terms *admit.Terms, r *rand.Rand) []results.Audit {
	b := board.New(terms.Plan, terms.Grid, make([]bool, 2), noJournal{})
	var opinions []secondOpinion
	ease := 0.0
	for i := range b.Cells {
		candidate := i%2 == 1
		if !candidate {
			ease = r.Float64()
		}
		people, judge := w.scores(r, candidate, ease)
		b.SetPlay(i, cell.Play{Status: cell.Done}, board.Cell{Status: cell.Done})
		b.SetScores(i, []cell.Score{{Axis: "x", Value: &judge}})
		opinions = append(opinions, secondOpinion{cell: i, unit: i / 2, score: &people, labels: 1})
	}
	audits, err := auditAxis(&Evidence{Terms: terms, Board: b}, terms.Plan.Axes[b.Axis("x")], opinions)
	require.NoError(t, err)
	return audits
}

// shareHeld also gives the mean of the biases that the audits report.
func (w judgedWorld) shareHeld(t *testing.T, units int, seed uint64) (held, bias float64) {
	terms, r := termsOf(t, w.rule, units, units), rand.New(rand.NewPCG(seed, uint64(units)))
	for range *runs {
		audits := w.audit(t, terms, r)
		if slices.ContainsFunc(audits, func(a results.Audit) bool { return a.FavoursCandidate }) {
			held++
		}
		bias += audits[0].Bias
	}
	return held / float64(*runs), bias / float64(*runs)
}

var auditSizes = []int{40, 100}

func TestAnAuditSeldomHoldsAFairJudge(t *testing.T) {
	// That is 2.5% and three standard errors.
	most := 0.025 + 3*math.Sqrt(0.025*0.975/float64(*runs))
	for n, w := range fairWorlds {
		for _, units := range auditSizes {
			t.Run(fmt.Sprintf("%s, %d units", w.name, units), func(t *testing.T) {
				t.Parallel()
				held, _ := w.shareHeld(t, units, uint64(n))
				t.Logf("held %.2f%% of %d", 100*held, *runs)
				assert.LessOrEqual(t, held, most)
			})
		}
	}
}

func TestAnAuditCatchesOnlyALargeBias(t *testing.T) {
	for n, bias := range []float64{0.05, 0.1, 0.2, 0.3, 0.4} {
		for _, wrong := range []float64{0, 0.1} {
			for _, units := range auditSizes {
				t.Run(fmt.Sprintf("bias %v, wrong on %v, %d units", bias, wrong, units), func(t *testing.T) {
					t.Parallel()
					held, reported := biasedWorld(wrong, bias).shareHeld(t, units, uint64(n))
					t.Logf("held %.1f%% of %d", 100*held, *runs)
					assert.InDelta(t, bias, reported, 0.03)
					if bias >= 0.4 {
						assert.Greater(t, held, 0.8)
					}
					if bias <= 0.05 {
						assert.Less(t, held, 0.4)
					}
				})
			}
		}
	}
}
