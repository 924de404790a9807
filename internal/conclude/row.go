package conclude

import (
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// ScaleOf says what a rule's estimate and interval are in.
func ScaleOf(rule verdict.Rule) string {
	if !rule.Test.Paired() {
		return Level
	}
	if rule.Axis.Unbounded() {
		return Relative
	}
	return Difference
}

// Row is what a decision measured of an arm. It has no outcome yet.
func Row(arm string, rule verdict.Rule, d verdict.Decision, stamps []string, totals Totals) results.Row {
	row := results.Row{
		Stamps:   slices.Clone(stamps),
		Arm:      arm,
		Axis:     rule.Axis.Name,
		Kind:     rule.Axis.Kind,
		Scale:    ScaleOf(rule),
		Estimate: Finite(d.Estimate),
		Low:      Finite(d.Low),
		High:     Finite(d.High),
		Worse:    d.Worse,
	}
	if rule.Typical() {
		row.Stamps = append(row.Stamps, stamp.Typical)
		row.CandidateTotal = totals.Candidate
		row.IncumbentTotal = totals.Incumbent
	}
	return row
}

// Totals are two arms' plain sums, which stand beside an estimate of the typical unit.
type Totals struct{ Candidate, Incumbent *float64 }

// Finite is nil for a number that cannot be stored.
func Finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
