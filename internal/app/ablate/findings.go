package ablate

import (
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A Finding is what dropping some text was shown to do.
type Finding string

// The findings. Only the last two let a section go.
const (
	Matters      Finding = "matters"       // the arm is shown to be worse without it
	Unclear      Finding = "unclear"       // a loss as large as the margin is not ruled out
	WithinMargin Finding = "within_margin" // any loss is shown to be smaller than the margin
	Harms        Finding = "harms"         // as the last, and on some axis the arm is shown to be better without it
)

// MayGo reports whether the finding lets its sections be left out.
func (f Finding) MayGo() bool { return f == WithinMargin || f == Harms }

// quality is what must hold: for each of the scenes' own axes, a rule with its margin.
type quality []verdict.Rule

// qualityOf takes the margin as a share of each axis's range.
func qualityOf(p *plan.Plan, margin float64) (rules quality) {
	for _, axis := range p.Axes {
		isOwn := slices.ContainsFunc(p.Scenes, func(s *scene.Scene) bool { return s.Checks(axis.Name) })
		if isOwn {
			threshold := margin * (axis.Max - axis.Min)
			rules = append(rules, verdict.Rule{Axis: axis, Test: verdict.HoldsWithin, Threshold: threshold})
		}
	}
	return rules
}

// find needs every axis to be shown within its margin. One that has no interval is not.
func (q quality) find(rows []results.Row) Finding {
	var isUnclear, isBetter bool
	for _, rule := range q {
		row, found := rowOn(rows, rule.Axis.Name)
		if !found || row.Low == nil || row.High == nil {
			isUnclear = true
			continue
		}
		leastGain, mostGain := *row.Low, *row.High
		if rule.Axis.Better == "lower" {
			leastGain, mostGain = -*row.High, -*row.Low
		}
		if mostGain < 0 {
			return Matters
		}
		isUnclear = isUnclear || leastGain <= -rule.Threshold
		isBetter = isBetter || leastGain > 0
	}
	switch {
	case isUnclear:
		return Unclear
	case isBetter:
		return Harms
	}
	return WithinMargin
}

// withNoRoomToFall names the axes on which the incumbent did not score well enough to lose more than the margin.
func (q quality) withNoRoomToFall(rows []results.Row) (axes []string) {
	for _, rule := range q {
		row, found := rowOn(rows, rule.Axis.Name)
		if !found || row.Incumbent == nil || rule.Axis.Pairwise {
			continue
		}
		if math.Abs(*row.Incumbent-rule.Axis.Worst()) <= rule.Threshold {
			axes = append(axes, rule.Axis.Name)
		}
	}
	return axes
}

func rowOn(rows []results.Row, axis string) (results.Row, bool) {
	i := slices.IndexFunc(rows, func(r results.Row) bool { return r.Axis == axis })
	if i < 0 {
		return results.Row{}, false
	}
	return rows[i], true
}
