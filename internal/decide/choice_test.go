package decide

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
)

// frozenTerms has so many candidates, named c1 and so on, and cases that take ten topics in turn.
func frozenTerms(t *testing.T, gate string, candidates, cases int) *admit.Terms {
	terms := termsIn(t, fmt.Sprintf(`import "list"
		arms: incumbent: model: simulated: care: 0
		arms: {for i in list.Range(1, %d, 1) {"c\(i)": model: simulated: care: i / 10}}
		scenes: s: {ask: "{{n}}", cases: [for i in list.Range(0, %d, 1) {n: i, topic: mod(i, 10)}]}
		scenes: s: axes: {x: jsonnet: "0.5", y: jsonnet: "0.5"}`, candidates+1, cases), gate)
	var err error
	terms.SliceTests, err = admit.SliceTestsOf(terms)
	require.NoError(t, err)
	return terms
}

// A drawer gives one cell's score on x.
type drawer func(r *rand.Rand, arm int, task plan.Task) float64

func byArm(score func(*rand.Rand, bool, float64) float64) drawer {
	return func(r *rand.Rand, arm int, task plan.Task) float64 {
		return score(r, arm > 0, float64(task.Unit%1000)/1000)
	}
}

// drawnBoard also scores y, on which each arm is lower than the one before.
func drawnBoard(terms *admit.Terms, r *rand.Rand, draw drawer) *board.Board {
	b := board.New(terms.Plan, terms.Grid, make([]bool, len(terms.Plan.Arms)), noJournal{})
	for i := range b.Cells {
		arm := b.ArmOf(i)
		b.SetPlay(i, cell.Play{Status: cell.Done}, board.Cell{Status: cell.Done, Calls: 1})
		b.SetScores(i, []cell.Score{
			{Axis: "x", Value: new(draw(r, arm, b.Task(i)))},
			{Axis: "y", Value: new(1 / float64(arm+1))},
		})
	}
	return b
}

// concluded takes a full board to its verdict, through each stop and turn that the gate has.
func concluded(t *testing.T, terms *admit.Terms, b *board.Board) *results.Record {
	e := &Evidence{Terms: terms, Board: b, Header: &results.Header{}}
	journal := &results.Journal{}
	for admit.StopsAtUnits(terms) && admit.Follow(terms, b, journal) > 0 {
		feed := NewFeed(e)
		require.NoError(t, feed.TakeAll())
		look, err := feed.Look(journal.Looks)
		require.NoError(t, err)
		journal.Looks = append(journal.Looks, look)
	}
	rows, err := gatedRows(e, nil)
	require.NoError(t, err)
	record := &results.Record{Rules: rows, Choice: choice(e, rows)}
	conclude.Gated(record, "")
	return record
}

// shareOf is the share of seeded runs whose record passes a test.
func shareOf(t *testing.T, terms *admit.Terms, runs int, draw drawer, test func(*results.Record) bool) float64 {
	r, passed := rand.New(rand.NewPCG(20, uint64(len(terms.Grid)))), 0
	for range runs {
		if test(concluded(t, terms, drawnBoard(terms, r, draw))) {
			passed++
		}
	}
	share := float64(passed) / float64(runs)
	t.Logf("%s: %.2f%% of %d", t.Name(), 100*share, runs)
	return share
}

// atMost allows for the chance in so many runs at a true rate.
func atMost(rate float64, runs int) float64 { return rate + 3*math.Sqrt(rate*(1-rate)/float64(runs)) }

// slowRuns is for the worlds in which a run has many tests. The flag sets it as it stands.
func slowRuns() int {
	if *runs > 150 {
		return *runs
	}
	return 20
}

const (
	withinMargin = `rules: r: {axis: "x", holds_within: 0.2}` + "\n"
	byLowest     = `choose: lowest: "y"` + "\n"
	inOrder      = `choose: first_of: ["c8", "c7", "c6", "c5", "c4", "c3", "c2", "c1"]` + "\n"
	running      = `method: "running"` + "\n"
)

func TestEightCandidatesThatAreJustTooPoorAreSeldomChosen(t *testing.T) {
	worlds := map[string]drawer{"coins": byArm(coins(0.7, 0.5)), "crashes": byArm(coins(1, 0.8))}
	gates := map[string]string{
		"lowest": byLowest, "first_of": inOrder, "lowest, running": byLowest + running, "first_of, running": inOrder + running,
	}
	for world, draw := range worlds {
		for name, gate := range gates {
			t.Run(world+", "+name, func(t *testing.T) {
				t.Parallel()
				anyChosen := func(r *results.Record) bool { return r.Chosen != "" }
				share := shareOf(t, frozenTerms(t, withinMargin+gate, 8, 100), slowRuns(), draw, anyChosen)
				assert.LessOrEqual(t, share, atMost(bands.Alpha, slowRuns()))
			})
		}
	}
}

func TestThePreferredOfTheGoodCandidatesIsChosen(t *testing.T) {
	thirdAndSixthAreGood := func(r *rand.Rand, arm int, _ plan.Task) float64 {
		if arm == 3 || arm == 6 {
			return coin(r, 0.9)
		}
		return coin(r, map[bool]float64{true: 0.7, false: 0.3}[arm == 0])
	}
	for gate, want := range map[string]string{
		byLowest: "c6", inOrder: "c6", byLowest + running: "c6", inOrder + "looks: 3": "c6", `choose: highest: "y"`: "c3",
	} {
		isWanted := func(r *results.Record) bool { return r.Chosen == want }
		assert.Equal(t, 1.0, shareOf(t, frozenTerms(t, withinMargin+gate, 8, 200), 3, thirdAndSixthAreGood, isWanted), gate)
	}
}

func TestCandidatesAreComparedOnTheUnitsThatAllPlayed(t *testing.T) {
	// The first is dearer in every unit, yet has the lower total and the lower mean.
	stoppedEarly := entrant{values: []float64{2, 2, math.Inf(1)}}
	playedOn := entrant{values: []float64{1, 1, 1, 9, 9}}
	means, units := meansOnSharedUnits([]entrant{stoppedEarly, playedOn})
	assert.Equal(t, []float64{2, 1}, means)
	assert.Equal(t, 2, units)
}

func TestAFailureDoesNotWinTheChoice(t *testing.T) {
	// Higher is better on y, so its worst score is the lowest.
	terms := frozenTerms(t, withinMargin+byLowest, 2, 200)
	b := drawnBoard(terms, nil, func(_ *rand.Rand, arm int, _ plan.Task) float64 { return float64(min(arm, 1)) })
	b.OnFailure = "worst"
	for i := 1; i < len(b.Cells)/2; i += 3 {
		b.SetPlay(i, cell.Play{Status: cell.Failed}, board.Cell{Status: cell.Failed})
		b.SetScores(i, []cell.Score{{Axis: "x"}, {Axis: "y"}})
	}
	record := concluded(t, terms, b)
	require.Len(t, record.Choice.Contenders, 2)
	assert.Equal(t, "c2", record.Chosen)
}

func TestACandidateWithNoScoreComesLast(t *testing.T) {
	terms := frozenTerms(t, withinMargin+`choose: lowest: "tokens"`, 2, 200)
	b := drawnBoard(terms, nil, func(*rand.Rand, int, plan.Task) float64 { return 1 })
	for i := 2; i < len(b.Cells); i += 3 {
		b.SetScores(i, []cell.Score{{Axis: "tokens", Value: new(50.0)}})
	}
	record := concluded(t, terms, b)
	assert.Equal(t, "c2", record.Chosen)
	assert.Contains(t, record.Reason, "c1 has no score on tokens, and so comes last")
}
