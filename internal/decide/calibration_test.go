package decide

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

var runs = flag.Int("runs", 150, "runs for each world of the running test")

// A nullWorld is one in which the candidate lies exactly on its rule's line.
type nullWorld struct {
	name, rule string
	// score draws one play. ease is the case's own, from 0 to 1.
	score func(r *rand.Rand, candidate bool, ease float64) float64
	// cut is the chance that a play is lost, and drawn again. It may be nil.
	cut func(candidate, stored bool, score float64) float64
}

func coin(r *rand.Rand, p float64) float64 {
	if r.Float64() < p {
		return 1
	}
	return 0
}

func coins(incumbent, candidate float64) func(*rand.Rand, bool, float64) float64 {
	return func(r *rand.Rand, isCandidate bool, _ float64) float64 {
		if isCandidate {
			return coin(r, candidate)
		}
		return coin(r, incumbent)
	}
}

// cuts loses a share of the candidate's wrong plays, and of all plays that are stored and that are new.
func cuts(wrong, ofStored, ofNew float64) func(bool, bool, float64) float64 {
	return func(candidate, stored bool, score float64) float64 {
		switch {
		case stored:
			return ofStored
		case candidate && score == 0:
			return wrong + (1-wrong)*ofNew
		}
		return ofNew
	}
}

const beats = `beats: "noise"`

var nullWorlds = []nullWorld{
	{"coins", beats, coins(0.5, 0.5), nil},
	{"coins that are mostly right", beats, coins(0.9, 0.9), nil},
	{"easy and hard cases", beats, func(r *rand.Rand, _ bool, ease float64) float64 { return coin(r, ease) }, nil},
	{"skewed scores", beats, func(r *rand.Rand, _ bool, _ float64) float64 { return math.Pow(r.Float64(), 4) }, nil},
	{"equal means with rare crashes", beats, func(r *rand.Rand, candidate bool, _ float64) float64 {
		if candidate {
			return coin(r, 0.9)
		}
		return 0.9
	}, nil},
	{"worse by the margin", "holds_within: 0.1", coins(0.7, 0.6), nil},
	{"worse by the margin, in rare crashes", "holds_within: 0.1", coins(1, 0.9), nil},
	{"on the floor", "at_least: 0.7", coins(0.7, 0.7), nil},
	{"30% of the candidate's wrong plays are cut", beats, coins(0.65, 0.65), cuts(0.3, 0, 0)},
	{"90% of them", beats, coins(0.65, 0.65), cuts(0.9, 0, 0)},
	{"30% of them, and 3% of all plays", beats, coins(0.65, 0.65), cuts(0.3, 0.03, 0.03)},
	{"30% of them, and 15% of the stored plays", beats, coins(0.65, 0.65), cuts(0.3, 0.15, 0)},
	{"10% of all plays", beats, coins(0.65, 0.65), cuts(0, 0.1, 0.1)},
	{"30% of the incumbent's right plays", beats, coins(0.65, 0.65), func(candidate, _ bool, score float64) float64 {
		if candidate {
			return 0
		}
		return 0.3 * score
	}},
}

// termsOf freezes a running test with futility on so many of the cases.
func termsOf(t *testing.T, rule string, planned, cases int) *admit.Terms {
	spec := fmt.Sprintf(`import "list"
		arms: {incumbent: model: simulated: care: 0.5, new: model: simulated: care: 0.6}
		scenes: s: {ask: "{{n}}", cases: [for i in list.Range(0, %d, 1) {n: i}], axes: x: jsonnet: "0.5"}`, cases)
	gate := fmt.Sprintf(`method: "running", futility: "predict", units: %d, rules: r: {axis: "x", %s}`, planned, rule)
	terms := termsIn(t, spec, gate)
	terms.Units.Planned = planned
	return terms
}

// termsIn freezes a gate on a spec.
func termsIn(t *testing.T, spec, gate string) *admit.Terms {
	dir := t.TempDir()
	spec += "\n" + `gate: "gate.cue"`
	require.NoError(t, os.WriteFile(filepath.Join(dir, "spec.cue"), []byte(spec), 0o666))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "gate.cue"), []byte(gate), 0o666))
	terms := &admit.Terms{Unit: plan.ByCase}
	var err error
	terms.Plan, err = plan.Load(filepath.Join(dir, "spec.cue"), "")
	require.NoError(t, err)
	terms.Gate, err = terms.Plan.Gate()
	require.NoError(t, err)
	terms.Grid, err = terms.Plan.Grid(plan.ByCase, "")
	require.NoError(t, err)
	terms.Lock, err = gates.Freeze(terms.Gate, terms.Plan.ForGate(terms.Gate, terms.Grid))
	require.NoError(t, err)
	terms.Rules = terms.Lock.Rules
	terms.Origins = make([]*results.Origin, len(terms.Plan.Arms))
	return terms
}

type noJournal struct{ board.Journal }

func (noJournal) Has(cell.Key) bool { return false }

// play fills a board. The incumbent's first plays are stored ones, as far as an earlier candidate got.
func (w nullWorld) play(t *admit.Terms, r *rand.Rand) *board.Board {
	b := board.New(t.Plan, t.Grid, make([]bool, 2), noJournal{})
	storedTasks := r.IntN(2 * t.Units.Planned)
	ease := 0.0
	for i := range b.Cells {
		candidate := i%2 == 1
		if !candidate {
			ease = r.Float64()
		}
		play := cell.Play{Status: cell.Done}
		if !candidate && i/2 < storedTasks {
			play.Receipt = &cell.Receipt{From: "an earlier attempt"}
		}
		score := w.score(r, candidate, ease)
		for w.cut != nil && r.Float64() < w.cut(candidate, play.Receipt.Reused(), score) {
			play.Redraws = append(play.Redraws, chat.Redraw{Doubtful: true})
			score = w.score(r, candidate, ease)
		}
		b.SetPlay(i, play, board.Cell{Status: cell.Done, Calls: 1, Reused: play.Receipt.Reused()})
		b.SetScores(i, []cell.Score{{Axis: "x", Value: &score}})
	}
	return b
}

// accepts feeds a board to the test. After a futile stop the user always carries on, to the end of the reserve.
func accepts(t *testing.T, terms *admit.Terms, b *board.Board) bool {
	e := &Evidence{Terms: terms, Board: b, Header: &results.Header{}}
	var looks []results.Look
	for {
		b.FollowStops(looks, []int{len(terms.Grid)})
		feed := NewFeed(e)
		require.NoError(t, feed.TakeAll())
		c := feed.candidates[0]
		look, err := feed.Look(looks)
		require.NoError(t, err)
		looks = append(looks, look)
		if c.stop.Futile {
			looks = append(looks, results.Look{Extension: &results.Extension{Arms: []string{"new"}}})
			continue
		}
		if c.tests[0].test.Outcome() != verdict.Accepted {
			return false
		}
		// The verdict is worked out anew from the stop, and must agree.
		b.FollowStops(looks, nil)
		rows, err := applyRules(e, 1, 1, nil)
		require.NoError(t, err)
		require.Equal(t, verdict.Accepted, rows[0].Outcome)
		return true
	}
}

func TestTheRunningTestKeepsFalseAcceptsUnderThePromise(t *testing.T) {
	// That is 2.9% of 20,000 runs.
	most := 0.025 + 3.6*math.Sqrt(0.025*0.975/float64(*runs))
	for n, w := range nullWorlds {
		for _, size := range [][2]int{{40, 400}, {200, 600}} {
			t.Run(fmt.Sprintf("%s, %d units to %d", w.name, size[0], size[1]), func(t *testing.T) {
				t.Parallel()
				terms, r := termsOf(t, w.rule, size[0], size[1]), rand.New(rand.NewPCG(uint64(n), uint64(size[0])))
				accepted := 0
				for range *runs {
					if accepts(t, terms, w.play(terms, r)) {
						accepted++
					}
				}
				share := float64(accepted) / float64(*runs)
				t.Logf("accepted %.2f%% of %d", 100*share, *runs)
				assert.LessOrEqual(t, share, most)
			})
		}
	}
}

func TestTheSameHarnessAcceptsATrueGain(t *testing.T) {
	terms, r := termsOf(t, beats, 200, 600), rand.New(rand.NewPCG(1, 1))
	w := nullWorld{score: coins(0.6, 0.8), cut: cuts(0, 0.01, 0.01)}
	outcomes := make([]bool, 50)
	for n := range outcomes {
		outcomes[n] = accepts(t, terms, w.play(terms, r))
	}
	assert.Equal(t, -1, slices.Index(outcomes, false))
}
