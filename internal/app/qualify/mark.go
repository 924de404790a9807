package qualify

import (
	"fmt"
	"math"
	"slices"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/scene"
)

// passingKappa is where agreement is commonly called substantial.
const passingKappa = 0.6

// mark takes the first answer to each question, or what a pair's two votes come to.
// An answer that gave no label counts as wrong.
func mark(r *scene.Rubric, questions []scene.Question, given [][2]string) (*ledger.Exam, error) {
	e := &ledger.Exam{
		Axis:   r.Axis.Name,
		Rubric: r.Hash,
		Items:  len(questions),
		Labels: r.Names(),
		Stamps: []string{},
	}
	columns, n := append(r.Names(), ""), float64(len(questions))
	for range e.Labels {
		e.Confusion = append(e.Confusion, make([]int, len(columns)))
	}
	right, said := make([]float64, len(columns)), make([]float64, len(columns))
	agreements := make([]float64, len(questions))
	var squares float64
	if r.Pairwise {
		given = unswapped(given)
		e.RightByOrder = rightByOrder(questions, given)
	}
	for i, q := range questions {
		answer := given[i][0]
		if r.Pairwise {
			answer = outcome(r, given[i])
		}
		row, column := slices.Index(columns, q.Label), slices.Index(columns, answer)
		e.Confusion[row][column]++
		right[row]++
		said[column]++
		if row == column {
			e.Agreed++
			agreements[i] = 1
		}
		if given[i][0] != given[i][1] {
			first, ok := r.Find(given[i][0])
			second, again := r.Find(given[i][1])
			e.Changed++
			if ok && again {
				squares += (first.Score - second.Score) * (first.Score - second.Score)
			}
		}
	}
	sample, err := bands.NewSample(agreements, bands.Scale{Hi: 1, Clip: math.Inf(1)})
	if err != nil {
		return e, err
	}
	if r.Pairwise {
		levelPlaces(columns, right)
		levelPlaces(columns, said)
	}
	chance := 0.0
	for i := range columns {
		chance += right[i] * said[i] / (n * n)
	}
	e.Agreement = float64(e.Agreed) / n
	e.Low, e.High = sample.Lower(bands.Alpha), sample.Upper(bands.Alpha)
	e.Kappa = (e.Agreement - chance) / (1 - chance)
	e.Noise = 1.96 * math.Sqrt(squares/n)

	switch constant := slices.Max(right) / n; {
	case e.Kappa < passingKappa-1e-9:
		e.Reason = fmt.Sprintf("kappa is below %v", passingKappa)
	case e.Low <= constant:
		e.Reason = fmt.Sprintf("the exam is too small or too unbalanced to show that the judge beats %.3f, "+
			"the score for giving every row the same label", constant)
	default:
		e.Passed = true
		e.Reason = fmt.Sprintf("kappa is at least %v, and agreement is shown to be above %.3f, "+
			"the score for giving every row the same label", passingKappa, constant)
	}
	return e, nil
}
