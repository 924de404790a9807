package board

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/masterwork/masterwork/verdict"
)

// passBoard has three seeds of each case. The incumbent fails them all.
func passBoard(t *testing.T, pass string, own ...made) Comparison {
	var pairs [][2]made
	for _, c := range own {
		pairs = append(pairs, [2]made{{}, c})
	}
	return compare(boardWith(t, 3, "pass: "+pass, pairs...), "x", verdict.Beats)
}

func TestAbsentSeedsAreSettledBeforePassIsTaken(t *testing.T) {
	cells := []made{{score: 1}, {score: 1}, {score: math.NaN()}, {score: 0}, {score: math.NaN()}, {score: 0}}
	all := passBoard(t, "all: 2", cells...).Pair(true)
	assert.InDeltaSlice(t, []float64{1.0 / 3, 1, 0, 0}, ends(candidates(all)), 1e-12)
	assert.InDelta(t, 0.5, all.CandidateMean, 1e-12)
	some := passBoard(t, "any: 2", cells...).Pair(true)
	assert.InDeltaSlice(t, []float64{1, 1, 0, 2.0 / 3}, ends(candidates(some)), 1e-12)
}

func TestARedrawIsChargedWhereItMovesPassTheMost(t *testing.T) {
	// No one of the first case's redrawn passes matters, and both together do.
	c := passBoard(t, "any: 3",
		made{score: 1, redraws: 1}, made{score: 1, redraws: 1}, made{},
		made{score: 1, redraws: 1}, made{score: 1}, made{},
		made{score: 1, redraws: 1}, made{score: 1}, made{},
	)
	c.Board.marks[0] = marks{doubtful: 2}
	assert.Equal(t, 2, c.Charge())
	assert.Equal(t, []float64{0, 1, 1, 1, 1, 1}, ends(candidates(c.Pair(true))))
}

func ends(spans []verdict.Span) (all []float64) {
	for _, s := range spans {
		all = append(all, s.Low, s.High)
	}
	return all
}
