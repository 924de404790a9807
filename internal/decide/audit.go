package decide

import (
	"math"
	"slices"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Audits sets the judge's labels beside people's. It gives nothing until they have given every label,
// or they could stop where the figures suit them.
func Audits(e *Evidence) (audits []results.Audit, err error) {
	if e.Terms.Reopened {
		e = withoutRules(e)
	}
	for _, a := range auditedAxes(e.Terms) {
		opinions, err := secondOpinions(e, a)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(opinions, func(o secondOpinion) bool { return o.score == nil }) {
			return nil, nil
		}
		ofAxis, err := auditAxis(e, a.Axis, opinions)
		if err != nil {
			return nil, err
		}
		audits = append(audits, ofAxis...)
	}
	return audits, nil
}

func auditAxis(e *Evidence, a verdict.Axis, opinions []secondOpinion) (audits []results.Audit, err error) {
	b := e.Board
	axis := b.Axis(a.Name)
	// A cell that the judge left unscored stays so for people too. The verdict already counts it against itself.
	opinions = slices.DeleteFunc(opinions, func(o secondOpinion) bool { return math.IsNaN(b.Value(o.cell, axis)) })
	scores := map[int]float64{}
	for _, o := range opinions {
		scores[o.cell] = *o.score
	}
	byPeople := board.WithScores(b, axis, scores)

	for arm := 1; arm < len(e.Terms.Plan.Arms); arm++ {
		for _, rule := range readings(e.Terms, a) {
			audit, err := auditReading(board.Comparison{Board: b, Arm: arm, Rule: rule}, byPeople, opinions)
			if err != nil {
				return nil, err
			}
			// Identical pairs take no label, so alone they check nothing.
			if audit.Labels > 0 {
				audit.Arm = e.Terms.Plan.Arms[arm].Name
				audits = append(audits, audit)
			}
		}
	}
	return audits, nil
}

// readings has a rule for each way in which a run reads an axis. A judge that is lenient to every arm leaves their
// difference as it is, and yet lifts a candidate over a floor.
func readings(t *admit.Terms, axis verdict.Axis) (rules []verdict.Rule) {
	for _, r := range t.Rules {
		if r.Measure == nil || r.Measure.Axis.Name != axis.Name || r.Measure.Test.Paired() {
			continue
		}
		if level := (verdict.Rule{Axis: axis, Test: r.Measure.Test}); !slices.Contains(rules, level) {
			rules = append(rules, level)
		}
	}
	if len(rules) > 0 && !gateReads(t, 0, axis.Name) {
		return rules
	}
	return slices.Insert(rules, 0, verdict.Rule{Axis: axis, Test: verdict.Beats})
}

// auditReading compares one candidate's units as the judge scored them with the same units as people did.
func auditReading(judged board.Comparison, byPeople *board.Board, opinions []secondOpinion) (results.Audit, error) {
	b, rule := judged.Board, judged.Rule
	audit := results.Audit{Axis: rule.Axis.Name}
	if !rule.Test.Paired() {
		audit.Test = rule.Test
	}
	people := judged
	people.Board = byPeople
	judgedUnits, peopleUnits := judged.Pair(false).Units, people.Pair(false).Units

	var leanings []float64
	lastUnit := -1
	for _, o := range opinions {
		isRead := b.ArmOf(o.cell) == judged.Arm || b.ArmOf(o.cell) == 0 && rule.Test.Paired()
		// The incumbent may have played on after this candidate stopped.
		if !isRead || o.unit >= len(judgedUnits) {
			continue
		}
		audit.Labels += o.labels
		audit.Agreed += o.agreed
		// A unit in which only the incumbent has a label says nothing of how the candidate is judged.
		if b.ArmOf(o.cell) == judged.Arm && o.unit != lastUnit {
			leanings = append(leanings, leaning(rule, judgedUnits[o.unit], peopleUnits[o.unit]))
			lastUnit = o.unit
		}
	}
	if len(leanings) == 0 {
		return audit, nil
	}
	return withBias(audit, rule, leanings)
}

// leaning is how much more the judge favours the candidate in one unit than people do.
// An absent score is settled in the same way for both.
func leaning(rule verdict.Rule, judged, people verdict.Unit) float64 {
	byJudge, _ := rule.Values(judged)
	byPeople, _ := rule.Values(people)
	return byJudge - byPeople
}

// withBias gives the units' leanings the usual interval. Each is a difference of two of the rule's values,
// and so has twice their range.
func withBias(audit results.Audit, rule verdict.Rule, leanings []float64) (results.Audit, error) {
	width := rule.Scale().Hi - rule.Scale().Lo
	for n, y := range leanings {
		// Rounding may have pushed it off the scale.
		leanings[n] = max(-width, min(width, y))
	}
	sample, err := bands.NewSample(leanings, bands.Scale{Lo: -width, Hi: width, Clip: math.Inf(1)})
	if err != nil {
		return audit, err
	}
	audit.Units = len(leanings)
	audit.Bias = sample.Estimate()
	audit.Low, audit.High = sample.Lower(bands.Alpha), sample.Upper(bands.Alpha)
	audit.FavoursCandidate = audit.Low > 0
	return audit, nil
}

// auditedUnits is 0 for an arm and an axis that have no audit.
func auditedUnits(audits []results.Audit, arm, axis string) (units int) {
	for _, a := range audits {
		if a.Arm == arm && a.Axis == axis {
			units = max(units, a.Units)
		}
	}
	return units
}

// stampAudits stamps the run, and the numbers of each candidate on each axis that was audited.
// Those of a slice get no stamp, since few of the audited units may lie in it.
func stampAudits(record *results.Record) {
	stamped := func(stamps []string, arm, axis string) []string {
		units := auditedUnits(record.Audits, arm, axis)
		if units == 0 {
			return stamps
		}
		// Several rows may share one list.
		return stamp.Add(slices.Clone(stamps), stamp.Count(stamp.Audited, units))
	}
	for _, a := range record.Audits {
		record.Stamps = stamped(record.Stamps, a.Arm, a.Axis)
	}
	for _, rows := range [][]results.Row{record.Rules, record.Ungated} {
		for n, row := range rows {
			if row.Where == "" {
				rows[n].Stamps = stamped(row.Stamps, row.Arm, row.Axis)
			}
		}
	}
	for n, p := range record.Preferences {
		record.Preferences[n].Stamps = stamped(p.Stamps, p.Arm, p.Axis)
	}
}
