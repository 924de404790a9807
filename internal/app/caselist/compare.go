package caselist

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/masterwork/masterwork/verdict"
)

// A Pair is two arms' scores in one case: as a rule, the incumbent's and a candidate's.
type Pair struct {
	Row           int
	Before, After Score
	// Gain is how much better After is, in the axis's unit. It is 0 unless both are known.
	Gain float64
}

// NewPair works out the gain.
func NewPair(row int, before, after Score, axis verdict.Axis) Pair {
	const rounding = 1e-12
	p := Pair{Row: row, Before: before, After: after}
	if gain := direction(axis) * (after.Mean - before.Mean); p.Known() && math.Abs(gain) > rounding {
		p.Gain = gain
	}
	return p
}

func direction(axis verdict.Axis) float64 {
	if axis.Better == "lower" {
		return -1
	}
	return 1
}

// Known reports whether both arms have a score.
func (p Pair) Known() bool { return p.Before.Known() && p.After.Known() }

// Measured reports whether the axis applies to the case on either side, or may. A lost cell has no scores to tell by.
func (p Pair) Measured() bool {
	if p.Before.Measured || p.After.Measured {
		return true
	}
	return p.Before.Lost == p.Before.Played && p.After.Lost == p.After.Played
}

// A Comparison is one candidate beside the incumbent, on one axis.
type Comparison struct {
	// Candidate is empty in a run of one arm. Each pair then has only Before.
	Incumbent, Candidate string
	Axis                 verdict.Axis
	// Pairs are in the order of their ids until they are sorted.
	Pairs []Pair
	// Unmeasured counts the cases that are left out as the axis does not apply to them.
	// Unplayed counts those that are left out as the candidate did not play them.
	Unmeasured, Unplayed int

	table *Table
}

// Compare pairs a candidate's cases with the incumbent's.
// An empty name stands for the first candidate, or the main axis.
func (t *Table) Compare(candidate, axis string) *Comparison {
	c := &Comparison{Candidate: candidate, Axis: t.Axis(cmp.Or(axis, t.MainAxis)), table: t}
	if len(t.Arms) > 0 {
		c.Incumbent = t.Arms[0]
	}
	if candidate == "" && len(t.Arms) > 1 {
		c.Candidate = t.Arms[1]
	}
	c.Pairs = make([]Pair, 0, len(t.Cases))
	incumbents, candidates := t.Scores(c.Incumbent, c.Axis.Name), t.Scores(c.Candidate, c.Axis.Name)
	for row := range t.RowsByID() {
		before, after := incumbents(row), candidates(row)
		if c.Axis.Pairwise {
			before = RestOfVotes(before, after)
		}
		switch p := NewPair(row, before, after, c.Axis); {
		case c.Candidate != "" && after.Played == 0:
			c.Unplayed++
		case !p.Measured():
			c.Unmeasured++
		default:
			c.Pairs = append(c.Pairs, p)
		}
	}
	return c
}

// RowsByID gives the rows by scene and then by id, with case 9 before case 10.
func (t *Table) RowsByID() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, row := range t.byID {
			if !yield(int(row)) {
				return
			}
		}
	}
}

// Counts say how many pairs went each way. Unscored ones lack a score on one side or both.
type Counts struct{ Worse, Same, Better, Unscored int }

// Count counts some pairs.
func Count(pairs []Pair) (n Counts) {
	for i := range pairs {
		switch p := &pairs[i]; {
		case !p.Known():
			n.Unscored++
		case p.Gain < 0:
			n.Worse++
		case p.Gain > 0:
			n.Better++
		default:
			n.Same++
		}
	}
	return n
}

// WorstFirst sorts pairs by how much worse they got, and then by the worse score. Those that lack a score come last.
func WorstFirst(pairs []Pair, axis verdict.Axis) { sortPairs(pairs, 1, direction(axis)) }

// BestFirst sorts pairs by how much better they got, and then by the better score. Those that lack a score come last.
func BestFirst(pairs []Pair, axis verdict.Axis) { sortPairs(pairs, -1, -direction(axis)) }

// sortPairs keeps the order of pairs that are alike. It sorts small keys, as that is several times quicker.
func sortPairs(pairs []Pair, gainSign, scoreSign float64) {
	type key struct {
		gain, score float64
		place       int
	}
	keys := make([]key, len(pairs))
	for i := range pairs {
		p := &pairs[i]
		keys[i] = key{math.Inf(1), math.Inf(1), i}
		if p.Known() {
			keys[i].gain = gainSign * p.Gain
		}
		if p.Before.Known() {
			keys[i].score = scoreSign * p.Before.Mean
		}
	}
	slices.SortFunc(keys, func(a, b key) int {
		switch {
		case a.gain != b.gain:
			return cmp.Compare(a.gain, b.gain)
		case a.score != b.score:
			return cmp.Compare(a.score, b.score)
		}
		return a.place - b.place
	})
	unsorted := slices.Clone(pairs)
	for i, k := range keys {
		pairs[i] = unsorted[k.place]
	}
}
