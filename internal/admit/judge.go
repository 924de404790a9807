package admit

import (
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/verdict"
)

// Judge holds a rule that would rest on an arm's own judgement, as far as the spec and the stored labels show.
func (c *Check) Judge() error {
	judge := c.terms.Plan.Judge
	if judge == nil {
		return nil
	}
	// Labels that are about to be replaced say nothing of the judge that will replace them.
	shown := !c.relabel && c.journal.Judging(judge.Hash).Self
	return c.terms.Impartial(shown, c.started())
}

// Impartial holds a rule that would rest on an arm's own judgement. shown says
// that a server or a stored label has shown the judge to be an arm's model.
func (t *Terms) Impartial(shown, started bool) error {
	decided := t.Final != nil || t.Reopened
	if decided || t.Exceptions().AllowSelfJudged {
		return nil
	}
	judged := slices.IndexFunc(t.Rules, func(r gates.Rule) bool {
		return r.Measure != nil && r.Measure.Axis.Kind == cell.Judged
	})
	if judged < 0 || !shown && !t.Plan.PlainlySelfJudged() {
		return nil
	}
	why := "the judge is the model of one of the arms"
	if t.Plan.Judge.Own {
		why = "the spec names no judge, so a candidate's own model would judge"
	}
	return hold.Because(verdict.HeldAtMeasurement, "the rule %s would rest on self-judged scores: %s",
		t.Rules[judged].Name, why).
		Next(waysNow(t).toAnotherJudge(started) +
			"\nor a person may accept the stamp self_judged with allow_self_judged: true in the spec")
}

// toAnotherJudge costs no attempt, whether or not the lock can still be replaced.
func (w Ways) toAnotherJudge(started bool) string {
	const other = `name another model as judge, or judge: "human"`
	if !started && w.Spent == 0 {
		return other + ". " + w.AfterTestChange()
	}
	if !started {
		return other + ". An earlier run has started under the lock, which holds the judge, " +
			"so a person must also accept the stamp nonstandard with allow_nonstandard: true in the spec"
	}
	way := "name another model as judge, which needs allow_nonstandard: true in the spec"
	if !w.Terms.Plan.PlainlySelfJudged() {
		way = "serve another model under the judge's name; or " + way
	}
	return "the run has started, so its lock stays: " + way +
		"\nthen replace the labels, which spends no attempt: " + RelabelStep(w.Terms)
}

// isQualified reports whether a plan has a judge that has passed the present exam of every rubric.
// l is the run's ledger, which usually keeps the exams too.
func isQualified(p *plan.Plan, l *ledger.Ledger) bool {
	if p.Judge == nil {
		return false
	}
	if p.Judge.Human() {
		return true
	}
	exams := l
	if l.Dir != p.ExamLedger() {
		var err error
		exams, err = ledger.Read(p.ExamLedger())
		if err != nil {
			return false
		}
	}
	for _, rubric := range p.Rubrics() {
		if rubric.Exam == nil {
			return false
		}
		_, exam, err := rubric.ReadExam()
		if err != nil {
			return false
		}
		sitting := exams.Sat(p.Judge.Hash, rubric.Hash, exam)
		if sitting == nil || !sitting.Passed {
			return false
		}
	}
	return true
}
