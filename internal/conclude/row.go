package conclude

import (
	"math"
	"slices"

	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// ScaleOf says what a rule's estimate and interval are in.
func ScaleOf(rule verdict.Rule) string {
	if !rule.Test.Paired() {
		return Level
	} else if rule.Axis.Unbounded() {
		return Relative
	}
	return Difference
}

// Row is what a decision measured of an arm, with no outcome. The totals are the
// arms' plain sums, which stand beside an estimate of the typical unit.
func Row(arm string, rule verdict.Rule, d verdict.Decision, stamps []string, candidateTotal, incumbentTotal *float64) results.Row {
	row := results.Row{
		Stamps: slices.Clone(stamps), Arm: arm, Axis: rule.Axis.Name, Kind: rule.Axis.Kind, Scale: ScaleOf(rule),
		Estimate: Finite(d.Estimate), Low: Finite(d.Low), High: Finite(d.High), Worse: d.Worse,
	}
	if rule.Typical() {
		row.Stamps, row.CandidateTotal, row.IncumbentTotal = append(row.Stamps, Typical), candidateTotal, incumbentTotal
	}
	return row
}

// Finite is nil for a number that cannot be stored.
func Finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
