package decide

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/sequential"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// levels are the error rates at which a rule accepts and rejects.
type levels struct{ accept, reject float64 }

// describingLevels are those of an interval that decides nothing.
var describingLevels = levels{bands.Alpha, bands.Alpha}

// gatedRows tests every candidate against every rule, at the look where that candidate ended.
func gatedRows(e *Evidence, ofRun []string) (rows []results.Row, err error) {
	t := e.Terms
	for n, arm := range testedArms(e) {
		stamps := withArmStamps(e, arm, ofRun)
		if t.SpendsAttempts() {
			stamps = append(stamps, stamp.OutOf(stamp.Attempt, e.EarlierAttempts+n+1, t.Lock.Attempts))
		}
		// Units are known by their questions, so on other scenes than the lock's those that look fresh may not be.
		onFreshUnits := t.Units.Fresh && !t.Nonstandard
		if slices.Contains(e.Revised, t.Plan.Arms[arm].Hash) && !onFreshUnits {
			stamps = append(stamps, stamp.Revised)
		}
		ruled, err := applyRules(e, arm, lastLookOf(e, arm), stamps)
		if err != nil {
			return nil, err
		}
		rows = slices.Concat(rows, ruled, askForDates(t, arm, stamps))
	}
	return rows, nil
}

// testedArms are the candidates, in the order in which they spent their attempts.
func testedArms(e *Evidence) (arms []int) {
	if admit.InTurn(e.Terms) {
		return slices.DeleteFunc(admit.Turns(e.Terms), func(arm int) bool { return !board.HasBegun(e.Board, arm) })
	}
	for arm := 1; arm < len(e.Terms.Plan.Arms); arm++ {
		arms = append(arms, arm)
	}
	return arms
}

// lastLookOf is the look at which a candidate ended.
func lastLookOf(e *Evidence, arm int) int { return cmp.Or(e.Board.StoppedAt(arm), e.Terms.Looks()) }

// levelsAt splits the error rates over the looks. That of accepting is also split over every candidate
// that may start under the gate, and that of rejecting over the rules and the slices.
func levelsAt(e *Evidence, look int) (l levels) {
	t := e.Terms
	// Two branches can each spend the same attempt, so more may be spent than the gate allows.
	candidates := max(e.Attempts, t.Lock.Attempts)
	if t.Standing() {
		candidates = len(t.Plan.Candidates())
	}
	l.accept, l.reject = bands.Levels(look, t.Looks(), candidates, t.Lock.Measured()+len(t.SliceTests))
	return l
}

// applyRules gives a candidate one row for each rule, in order, and then those of the gate's slices.
func applyRules(e *Evidence, arm, look int, stamps []string) (rows []results.Row, err error) {
	t := e.Terms
	for _, r := range t.Rules {
		row, err := applyRule(e, arm, r, levelsAt(e, look), stamps)
		if err != nil {
			return nil, err
		}
		row.Rule = r.Name
		row.Question = r.Question
		if r.Question != "" && row.Outcome == verdict.Accepted {
			row.Outcome = verdict.NeedsSignature
		}
		if r.Where != "" {
			row.Where = scene.SpellWhere(r.Where)
		}
		rows = append(rows, row)
	}
	ofSlices, err := sliceRows(e, arm, look, stamps)
	rows = append(rows, ofSlices...)
	if t.Looks() > 1 {
		for n := range rows {
			rows[n].Look, rows[n].Looks = look, t.Looks()
		}
	}
	return rows, err
}

func applyRule(e *Evidence, arm int, r gates.Rule, at levels, stamps []string) (results.Row, error) {
	row := results.Row{Arm: e.Terms.Plan.Arms[arm].Name, Stamps: slices.Clone(stamps), Outcome: verdict.Accepted}
	if r.Measure == nil {
		// Only a person's answer is in the way.
		return row, nil
	}
	if e.Terms.PassesUnplayed(arm, r) {
		row.Axis = r.Measure.Axis.Name
		row.Kind = r.Measure.Axis.Kind
		row.Scale = conclude.ScaleOf(*r.Measure)
		row.Stamps = append(row.Stamps, stamp.Unchanged)
		return withTest(row, r), nil
	}
	row, d, err := measure(e, comparisonOf(e, arm, r), at, stamps)
	row.Outcome = d.Outcome
	row.PAccept = &d.PAccept
	row.Needed = d.Needed
	row.NeededIfUnchanged = d.NeededIfUnchanged
	if d.Outcome == verdict.Accepted && d.Worse {
		row.Stamps = append(row.Stamps, stamp.WorseWithinMargin)
	}
	return withTest(row, r), err
}

// comparisonOf is for a rule that has an axis.
func comparisonOf(e *Evidence, arm int, r gates.Rule) board.Comparison {
	return board.Comparison{Board: e.Board, Arm: arm, Rule: *r.Measure, Within: plan.Where(e.Terms.Plan, r.Where)}
}

func withTest(row results.Row, r gates.Rule) results.Row {
	row.Test = r.Measure.Test
	row.Band = &r.Band
	row.Threshold = &r.Measure.Threshold
	return row
}

// ungatedRows gives a difference and an interval for each axis that no rule tests as a whole.
// An incumbent that played alone gets its own level.
func ungatedRows(e *Evidence, ofRun []string) (rows []results.Row, err error) {
	p, b := e.Terms.Plan, e.Board
	for arm := min(1, len(p.Candidates())); arm < len(p.Arms); arm++ {
		stamps := withArmStamps(e, arm, ofRun)
		for _, axis := range p.Axes {
			if testsWhole(e.Terms.Rules, axis.Name) || !canDescribe(e, arm, axis) {
				continue
			}
			c := board.Comparison{Board: b, Arm: arm, Rule: describingRule(arm, axis)}
			row, _, err := measure(e, c, describingLevels, stamps)
			if err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// canDescribe reports whether an arm and the incumbent both have scores on an axis that can be compared.
func canDescribe(e *Evidence, arm int, axis verdict.Axis) bool {
	c := board.Comparison{Board: e.Board, Arm: arm, Rule: describingRule(arm, axis)}
	return !wasNotSideBySide(e, arm, axis) && c.Total(arm) != nil && (axis.Pairwise || c.Total(0) != nil)
}

// testsWhole is [hasRule] for the rules that have no where.
func testsWhole(rules []gates.Rule, axis string) bool {
	return hasRule(slices.DeleteFunc(slices.Clone(rules), func(r gates.Rule) bool { return r.Where != "" }), axis)
}

func hasRule(rules []gates.Rule, axis string) bool {
	return slices.ContainsFunc(rules, func(r gates.Rule) bool {
		return r.Measure != nil && r.Measure.Axis.Name == axis
	})
}

// describingRule is a rule whose interval describes an axis. Its outcome is not used.
// For an incumbent alone it faces the way in which an absent score counts against the arm.
func describingRule(arm int, axis verdict.Axis) verdict.Rule {
	switch {
	case arm > 0:
		return verdict.Rule{Axis: axis, Test: verdict.Beats}
	case axis.Better == "higher":
		return verdict.Rule{Axis: axis, Test: verdict.AtLeast, Threshold: axis.Min}
	}
	return verdict.Rule{Axis: axis, Test: verdict.AtMost, Threshold: max(axis.Max, 1)}
}

// measure pairs an arm's units with the incumbent's, and tests a rule on them. The row has no outcome yet.
func measure(e *Evidence, c board.Comparison, at levels, stamps []string) (results.Row, verdict.Decision, error) {
	p, arm := e.Terms.Plan, c.Arm
	paired := c.Pair(!e.uncharged)
	units := paired.Units
	if isRunning(e.Terms) {
		units = testedUnits(e, c)
	}
	d, err := test(e, c, units, at)
	d = withoutTest(e, arm, d)

	kind := p.Axes[e.Board.Axis(c.Rule.Axis.Name)].Kind
	totals := conclude.Totals{Candidate: c.Total(arm), Incumbent: c.Total(0)}
	row := conclude.Row(p.Arms[arm].Name, c.Rule, d, stamp.OnAxis(kind, stamps), totals)
	row.Kind = kind
	row.Units = len(paired.Units)
	row.Incumbent = conclude.Finite(paired.IncumbentMean)
	row.Candidate = conclude.Finite(paired.CandidateMean)
	if arm == 0 {
		row.Candidate, row.CandidateTotal = nil, nil
	}
	return row, d, err
}

// testedUnits are a comparison's, with redraws charged as the run's test charges them.
func testedUnits(e *Evidence, c board.Comparison) (units []verdict.Unit) {
	if !isRunning(e.Terms) {
		return c.Pair(!e.uncharged).Units
	}
	c.Stream(!e.uncharged).Until(e.Board.Reach(c.Arm), func(u verdict.Unit) { units = append(units, u) })
	return units
}

// untested is the decision of a rule that was put to no test, and so has no interval.
func untested(estimate float64) verdict.Decision {
	none := math.NaN()
	return verdict.Decision{Outcome: verdict.Unresolved, Estimate: estimate, Low: none, High: none, PAccept: 1}
}

func test(e *Evidence, c board.Comparison, units []verdict.Unit, at levels) (verdict.Decision, error) {
	if len(units) == 0 {
		// An early look may not have reached the scenes that measure the axis.
		return untested(math.NaN()), nil
	}
	if isRunning(e.Terms) {
		return sequential.Decide(c.Rule, planAt(e, c, at), units), nil
	}
	return c.Rule.Decide(units, at.accept, at.reject)
}

// undated reports whether recorded results fail to show when they were made.
func undated(o *results.Origin) bool {
	return o != nil && (o.Replayed || o.Started.IsZero() && !o.Produced)
}

// askForDates returns a row, if one is needed, that asks a person what the sources do not say:
// that a candidate's results, and the incumbent's, came after the lock.
func askForDates(t *admit.Terms, candidate int, stamps []string) []results.Row {
	var names []string
	for _, arm := range []int{0, candidate} {
		if undated(t.Origins[arm]) {
			names = append(names, t.Plan.Arms[arm].Name)
		}
	}
	if names == nil || t.Exceptions().AllowSeen != "" {
		return nil
	}
	rule := "started_after_lock"
	for slices.ContainsFunc(t.Rules, func(r gates.Rule) bool { return r.Name == rule }) {
		rule += "_"
	}
	question := fmt.Sprintf("The results of %s have no start time, or came from a cache. "+
		"Were they made after the gate was frozen, at %s?",
		strings.Join(names, " and "), t.Lock.Frozen.Format(time.RFC3339))
	return []results.Row{{
		Arm:      t.Plan.Arms[candidate].Name,
		Rule:     rule,
		Question: question,
		Outcome:  verdict.NeedsSignature,
		Stamps:   slices.Clone(stamps),
	}}
}
