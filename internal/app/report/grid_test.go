package report

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

func TestACutTextKeepsBothEndsAndCountsTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole, limit := rapid.String().Draw(t, "text"), rapid.IntRange(0, 40).Draw(t, "limit")
		p := passage{Head: whole}.within(limit + rapid.IntRange(0, 20).Draw(t, "earlier")).within(limit)
		require.LessOrEqual(t, p.size(), limit)
		require.Equal(t, len(whole), p.size()+p.Cut)
		require.True(t, strings.HasPrefix(whole, p.Head) && strings.HasSuffix(whole, p.Tail))
		require.True(t, utf8.ValidString(p.Head) && utf8.ValidString(p.Tail))
	})
}

func TestOnlyTheLongestTextsPayForTheBudget(t *testing.T) {
	pool, side := newTextPool(), strings.Repeat("x", longestText)
	short, a, b := pool.add(side[:300]), pool.add(side+"a"+side), pool.add(side+"b"+side)
	require.NotEqual(t, a, b, "they differ only in what is left out")
	require.Equal(t, short, pool.add(side[:300]))
	limit, cut := pool.fit(2300)
	require.Equal(t, []int{1000, 2}, []int{limit, cut})
	require.Zero(t, pool.list[short].Cut)
}

func TestScenesCompareOnlyPairsAndKnowWhichWayIsBetter(t *testing.T) {
	scored := func(x float64) *played { return &played{Scores: map[int]float64{0: x, 1: 9}} }
	g := &grid{arms: []string{"incumbent", "new"}, tasks: []*task{
		{Scene: "a", Plays: map[int]*played{0: scored(4), 1: scored(1)}},
		{Scene: "a", Plays: map[int]*played{0: scored(2), 1: scored(2)}},
		{Scene: "a", Plays: map[int]*played{0: scored(9), 1: {Status: "lost"}}},
		{Scene: "b", Plays: map[int]*played{0: scored(0), 1: scored(1)}},
		{Scene: "c", Plays: map[int]*played{0: {}}},
	}}
	rec := &results.Record{Axes: []verdict.Axis{{Name: "slips", Better: "lower"}, {Name: "tokens", Better: "lower"}}}
	require.Equal(t, []sceneRow{
		{Scene: "a", Axis: "slips", Arm: "new", Incumbent: "5.000", Candidate: "1.500", Difference: "-1.500", Pairs: 2, Better: 1},
		{Scene: "b", Axis: "slips", Arm: "new", Incumbent: "0.000", Candidate: "1.000", Difference: "+1.000", Pairs: 1, Worse: 1},
	}, byScene(rec, g))
}
