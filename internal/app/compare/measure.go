package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Discordant says where a candidate and the incumbent differ on an axis: over
// cases, and over the cells that both played on one seed.
type Discordant struct {
	Arm    string   `json:"arm"`
	Axis   string   `json:"axis"`
	Cases  Tally    `json:"cases"`
	Cells  Tally    `json:"cells"`
	Stamps []string `json:"stamps"`
}

// A Tally counts pairs of scores.
type Tally struct {
	Shared          int `json:"shared"`
	IncumbentHigher int `json:"incumbent_higher"`
	CandidateHigher int `json:"candidate_higher"`
	// Difference is the mean of candidate minus incumbent, or nil with no pairs.
	Difference *float64 `json:"difference"`

	incumbent, candidate float64 // sums
}

func (t *Tally) add(incumbent, candidate float64) {
	t.Shared, t.incumbent, t.candidate = t.Shared+1, t.incumbent+incumbent, t.candidate+candidate
	t.Difference = new((t.candidate - t.incumbent) / float64(t.Shared))
	switch {
	case math.Abs(incumbent-candidate) <= 1e-12*math.Abs(incumbent): // the same scores summed in another order
	case incumbent > candidate:
		t.IncumbentHigher++
	default:
		t.CandidateHigher++
	}
}

func (d Discordant) String() string {
	s := fmt.Sprintf("%s, of %s: incumbent higher on %d, %s higher on %d.",
		d.Axis, text.Count(d.Cases.Shared, "shared case"), d.Cases.IncumbentHigher, d.Arm, d.Cases.CandidateHigher)
	if d.Cells.Shared > d.Cases.Shared {
		s += fmt.Sprintf(" Seed by seed, of %d: %d and %d.", d.Cells.Shared, d.Cells.IncumbentHigher, d.Cells.CandidateHigher)
	}
	return s
}

// measure compares a candidate with the incumbent on the cases that both scored.
func (c *comparison) measure(a *Arm, axis verdict.Axis, stamps []string) (results.Row, Discordant, error) {
	counts := Discordant{Arm: a.Name, Axis: axis.Name, Stamps: stamps}
	var units []verdict.Unit
	var totals [2]float64
	for _, key := range c.cases {
		ours, theirs := valuesOf(c.arms[0].cells[key], axis.Name), valuesOf(a.cells[key], axis.Name)
		if len(ours.seeds) == 0 || len(theirs.seeds) == 0 {
			continue
		}
		x, y := ours.mean(), theirs.mean()
		units = append(units, verdict.Unit{Incumbent: verdict.Span{Low: x, High: x}, Candidate: verdict.Span{Low: y, High: y}})
		totals[0], totals[1] = totals[0]+ours.sum, totals[1]+theirs.sum
		counts.Cases.add(x, y)
		for i, seed := range ours.seeds {
			if j, both := slices.BinarySearch(theirs.seeds, seed); both {
				counts.Cells.add(ours.scores[i], theirs.scores[j])
			}
		}
	}
	if len(units) == 0 {
		return results.Row{}, counts, nil
	}
	rule, n := verdict.Rule{Axis: axis, Test: verdict.Beats}, float64(len(units))
	d, err := rule.Decide(units, bands.Alpha, bands.Alpha)
	row := conclude.Row(a.Name, rule, d, stamps, &totals[1], &totals[0])
	row.Incumbent, row.Candidate, row.Units = new(counts.Cases.incumbent/n), new(counts.Cases.candidate/n), len(units)
	return row, counts, err
}

// values are one case's scores on an axis, by seed.
type values struct {
	seeds  []int
	scores []float64
	sum    float64
}

func valuesOf(cells []recorded.Cell, axis string) (v values) {
	for _, played := range cells {
		if x, has := played.Reported[axis]; has {
			v.seeds, v.scores, v.sum = append(v.seeds, played.Seed), append(v.scores, x), v.sum+x
		}
	}
	return v
}

func (v values) mean() float64 { return v.sum / float64(len(v.scores)) }
