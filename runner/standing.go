package runner

import (
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

func (l *line) standing() bool { return l.gate != nil && l.gate.Standing }

// unchanged reports whether a candidate is the incumbent's own model arm under
// a standing gate. A command may reach files that nobody listed, so it never is.
func (l *line) unchanged(i int) bool {
	return l.standing() && i > 0 && !l.Arms[i].Traits().Opaque && l.Arms[i].Hash == l.Arms[0].Hash
}

// passesUnplayed reports whether a rule is true of a candidate by identity.
func (l *line) passesUnplayed(arm int, r gates.Rule) bool {
	return l.unchanged(arm) && r.Measure != nil && r.Measure.Test == verdict.HoldsWithin
}

// idle says, by arm, which need not play. A rule that wants a signature needs
// a run in the ledger to sign, so under one the candidate plays.
func (l *line) idle() []bool {
	idle := make([]bool, len(l.Arms))
	idle[0] = l.standing()
	for arm := 1; arm < len(l.Arms); arm++ {
		idle[arm] = l.unchanged(arm) && !slices.ContainsFunc(l.rules, func(r gates.Rule) bool { return r.Question != "" || !l.passesUnplayed(arm, r) })
		idle[0] = idle[0] && l.unchanged(arm)
	}
	return idle
}

func (l *line) unplayedRow(arm int, r gates.Rule, stamps []string) results.Row {
	return results.Row{
		Arm: l.Arms[arm].Name, Axis: r.Measure.Axis.Name, Kind: r.Measure.Axis.Kind, Scale: conclude.ScaleOf(*r.Measure),
		Test: r.Measure.Test, Band: &r.Band, Threshold: &r.Measure.Threshold,
		Outcome: verdict.Accepted, Stamps: append(slices.Clone(stamps), conclude.Unchanged),
	}
}
