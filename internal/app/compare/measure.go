package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/internal/cell"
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
	t.Shared++
	t.incumbent += incumbent
	t.candidate += candidate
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
		s += fmt.Sprintf(" Counting each seed separately (%d pairs): incumbent higher on %d, candidate on %d.",
			d.Cells.Shared, d.Cells.IncumbentHigher, d.Cells.CandidateHigher)
	}
	return s
}

// measure compares a candidate with the incumbent on those of some cases that both scored.
func (c *comparison) measure(
	a *Arm, axis verdict.Axis, cases []int, stamps []string,
) (results.Row, Discordant, error) {
	counts := Discordant{Arm: a.Name, Axis: axis.Name, Stamps: stamps}
	units := make([]verdict.Unit, 0, len(cases))
	var incumbentTotal, candidateTotal float64
	var ours, theirs values
	for _, i := range cases {
		ours.read(c.arms[0].byCase[i], axis.Name)
		theirs.read(a.byCase[i], axis.Name)
		shared := len(ours.seeds) > 0 && len(theirs.seeds) > 0
		// A failure must not make an arm look cheap, so its case stays in both totals.
		if shared || ours.unscored > 0 || theirs.unscored > 0 {
			incumbentTotal += ours.sum + ours.unscored
			candidateTotal += theirs.sum + theirs.unscored
		}
		if shared {
			units = append(units, verdict.Unit{Incumbent: ours.span(), Candidate: theirs.span()})
			counts.add(ours, theirs)
		}
	}
	if len(units) == 0 {
		return results.Row{}, counts, nil
	}
	rule := verdict.Rule{Axis: axis, Test: verdict.Beats}
	d, err := rule.Decide(units, bands.Alpha, bands.Alpha)
	totals := conclude.Totals{Candidate: &candidateTotal, Incumbent: &incumbentTotal}
	row := conclude.Row(a.Name, rule, d, stamps, totals)
	row.Units = len(units)
	row.Incumbent = new(counts.Cases.incumbent / float64(len(units)))
	row.Candidate = new(counts.Cases.candidate / float64(len(units)))
	return row, counts, err
}

// add counts a case that both arms scored.
func (d *Discordant) add(incumbent, candidate values) {
	d.Cases.add(incumbent.mean(), candidate.mean())
	for i, seed := range incumbent.seeds {
		if j, both := slices.BinarySearch(candidate.seeds, seed); both {
			d.Cells.add(incumbent.scores[i], candidate.scores[j])
		}
	}
}

// values are one case's scores on an axis, by seed.
type values struct {
	seeds  []int
	scores []float64
	sum    float64
	// unscored is what the case's failed and lost cells took, if the axis is tokens or cost.
	unscored float64
}

// read replaces the values, and keeps their memory for the next case.
func (v *values) read(cells []recorded.Cell, axis string) {
	*v = values{seeds: v.seeds[:0], scores: v.scores[:0]}
	for i := range cells {
		played := &cells[i]
		x, scored := played.Reported[axis]
		switch {
		case scored:
			v.seeds = append(v.seeds, played.Seed)
			v.scores = append(v.scores, x)
			v.sum += x
		case axis == cell.Tokens && played.Unscored.Tokens != nil:
			v.unscored += *played.Unscored.Tokens
		case axis == cell.Cost && played.Unscored.Cost != nil:
			v.unscored += *played.Unscored.Cost
		}
	}
}

func (v *values) mean() float64 { return v.sum / float64(len(v.scores)) }

func (v *values) span() verdict.Span { return verdict.Span{Low: v.mean(), High: v.mean()} }
