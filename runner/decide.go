package runner

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/masterwork/masterwork/bands"
	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// decide is the last stage.
func (l *line) decide() (*Result, error) {
	// Another run may have started under the lock while this one played.
	var err error
	if l.ledger, err = ledger.Read(l.Ledger); err != nil {
		return nil, err
	}
	spent, _ := l.ledger.Spent(l.lockID(), "")
	rec, err := l.conclusion(spent)
	if err != nil {
		return nil, err
	}
	return l.finish(rec)
}

// conclusion is the record of a complete grid, when so many attempts are spent.
func (l *line) conclusion(spent int) (*results.Record, error) {
	if l.reopened {
		l.rules = nil
	}
	rec := l.record()
	described, err := l.describe(rec.Stamps)
	if err != nil {
		return nil, err
	}
	if l.gate == nil || l.reopened {
		rec.Verdict, rec.Rules = l.plainVerdict(), described
		rec.Reason = l.progressSoFar() + ". No rule was frozen for this run, so it measures and decides nothing"
		rec.Next = "to decide, point a spec at fresh cases and freeze a gate for it; masterwork band on that spec suggests one"
		if l.closes != nil {
			rec.Next = "to decide, run the gate on fresh cases and without the diagnostic setting"
		}
		if l.reopened {
			rec.Reason = fmt.Sprintf("the run ended %s, and then labels were replaced, so it now decides nothing", l.ledger.FirstVerdict(l.journal.ID()))
			rec.Next = "to decide, run a gate on fresh cases"
		}
		conclude.Stamp(rec)
		return rec, nil
	}
	if rec.Rules, err = l.apply(rec.Stamps, spent); err != nil {
		return nil, err
	}
	rec.Ungated = described
	if conclude.Gated(rec, text.Path(l.dir)); l.counted() && (rec.Verdict == verdict.Unresolved || rec.Verdict == verdict.Rejected) {
		rec.Next += "\nfor a changed candidate, " + l.attemptsLeft()
	}
	return rec, nil
}

// apply tests every candidate against every rule, at the look where it ended.
func (l *line) apply(stamps []string, spent int) (rows []results.Row, err error) {
	_, before := l.ledger.Spent(l.lock.ID, l.journal.ID())
	for arm := 1; arm < len(l.Arms); arm++ {
		own := l.stampsOf(arm, stamps)
		if l.counted() {
			own = append(own, fmt.Sprintf("attempt=%d/%d", before+arm, l.lock.Attempts))
		}
		more, err := l.applyTo(arm, own, spent, cmp.Or(l.board.stopped[arm], l.looks()))
		if err != nil {
			return nil, err
		}
		rows = slices.Concat(rows, more, l.undated(arm, own))
	}
	return rows, nil
}

// stampsOf adds what is true of one candidate alone.
func (l *line) stampsOf(arm int, stamps []string) []string {
	if look := l.board.stopped[arm]; look > 0 {
		return append(slices.Clone(stamps), fmt.Sprintf("%s=%d/%d", conclude.StoppedEarly, look, max(l.looks(), l.journal.Header.Looks)))
	}
	return slices.Clone(stamps)
}

// applyTo gives a row for each rule, in order.
func (l *line) applyTo(arm int, stamps []string, spent, look int) (rows []results.Row, err error) {
	if spent = max(spent, l.lock.Attempts); l.standing() {
		spent = len(l.Candidates())
	}
	accept, reject := bands.Levels(look, l.looks(), spent, l.lock.Measured())
	for _, r := range l.rules {
		row := results.Row{Arm: l.Arms[arm].Name, Stamps: slices.Clone(stamps), Outcome: verdict.Accepted}
		if l.passesUnplayed(arm, r) {
			row = l.unplayedRow(arm, r, stamps)
		} else if r.Measure != nil {
			if row, err = l.ruled(arm, r, stamps, accept, reject); err != nil {
				return nil, err
			}
		}
		if row.Rule, row.Question = r.Name, r.Question; r.Question != "" && row.Outcome == verdict.Accepted {
			row.Outcome = verdict.NeedsSignature
		}
		if l.looks() > 1 {
			row.Look, row.Looks = look, l.looks()
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (l *line) ruled(arm int, r gates.Rule, stamps []string, accept, reject float64) (results.Row, error) {
	row, d, err := l.measure(arm, *r.Measure, stamps, accept, reject)
	row.Test, row.Band, row.Threshold = r.Measure.Test, &r.Band, &r.Measure.Threshold
	row.Outcome, row.PAccept, row.Needed, row.NeededIfUnchanged = d.Outcome, &d.PAccept, d.Needed, d.NeededIfUnchanged
	if d.Outcome == verdict.Accepted && d.Worse {
		row.Stamps = append(row.Stamps, conclude.WorseWithinMargin)
	}
	return row, err
}

// describe gives a difference and an interval for each axis that no rule names.
// An incumbent alone gets its own level.
func (l *line) describe(stamps []string) (rows []results.Row, err error) {
	for arm := min(1, len(l.Arms)-1); arm < len(l.Arms); arm++ {
		for _, axis := range l.Axes {
			if slices.ContainsFunc(l.rules, func(r gates.Rule) bool { return r.Measure != nil && r.Measure.Axis.Name == axis.Name }) {
				continue
			}
			rule := verdict.Rule{Axis: axis, Test: verdict.Beats}
			if arm == 0 && axis.Better == "higher" { // so that an absent score counts against it
				rule.Test, rule.Threshold = verdict.AtLeast, axis.Min
			} else if arm == 0 {
				rule.Test, rule.Threshold = verdict.AtMost, max(axis.Max, 1)
			}
			if index := l.board.axis(axis.Name); l.board.total(arm, index, l.board.reach[arm]) == nil || l.board.total(0, index, l.board.reach[arm]) == nil {
				continue
			}
			row, _, err := l.measure(arm, rule, l.stampsOf(arm, stamps), bands.Alpha, bands.Alpha)
			if err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func (l *line) measure(arm int, rule verdict.Rule, stamps []string, accept, reject float64) (results.Row, verdict.Decision, error) {
	axis, tasks := l.board.axis(rule.Axis.Name), l.board.reach[arm]
	candidate, candidateMean := l.board.units(arm, axis, tasks)
	incumbent, incumbentMean := l.board.units(0, axis, tasks)
	units := make([]verdict.Unit, len(candidate))
	for i := range units {
		units[i] = verdict.Unit{Candidate: candidate[i], Incumbent: incumbent[i]}
	}
	// An early look may not have reached the scenes that measure the axis.
	d, err := verdict.Decision{Outcome: verdict.Unresolved, Estimate: math.NaN(), Low: math.NaN(), High: math.NaN(), PAccept: 1}, error(nil)
	if len(units) > 0 {
		d, err = rule.Decide(units, accept, reject)
	}
	row := conclude.Row(l.Arms[arm].Name, rule, d, cell.StampsOn(l.Axes[axis].Kind, stamps), l.board.total(arm, axis, tasks), l.board.total(0, axis, tasks))
	row.Kind, row.Candidate, row.Incumbent, row.Units = l.Axes[axis].Kind, candidateMean, incumbentMean, len(units)
	if arm == 0 {
		row.Candidate, row.CandidateTotal = nil, nil
	}
	return row, d, err
}

// units returns, from the first tasks, an arm's mean over each unit that measures an axis, and the
// mean over units of the scores that are there.
func (b *board) units(arm, axis, tasks int) (units []verdict.Span, mean *float64) {
	units = make([]verdict.Span, 0, tasks)
	var sum verdict.Span
	var cells, present, presentSum, means, meansSum float64
	for task, t := range b.grid[:tasks] {
		if t.Scene.Measures(b.plan.Axes[axis].Name) {
			s, known := b.span(task*b.arms+arm, axis)
			sum.Low, sum.High, cells = sum.Low+s.Low, sum.High+s.High, cells+1
			if known && !math.IsInf(s.Low, 0) {
				present, presentSum = present+1, presentSum+s.Low
			}
		}
		if more := task+1 < tasks && b.grid[task+1].Unit == t.Unit; more || cells == 0 {
			continue
		}
		if units = append(units, verdict.Span{Low: sum.Low / cells, High: sum.High / cells}); present > 0 {
			means, meansSum = means+1, meansSum+presentSum/present
		}
		sum, cells, present, presentSum = verdict.Span{}, 0, 0, 0
	}
	return units, conclude.Finite(meansSum / means)
}

// total is the plain sum of an arm's scores on an axis, or nil if it has none.
func (b *board) total(arm, axis, tasks int) *float64 {
	sum, found := 0.0, false
	for i := arm; i < tasks*b.arms; i += b.arms {
		if x := b.value(i, axis); !math.IsNaN(x) {
			sum, found = sum+x, true
		}
	}
	if !found {
		return nil
	}
	return &sum
}
