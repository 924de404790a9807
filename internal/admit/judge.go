package admit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Judge holds a rule that would rest on an arm's own judgement, as far as the spec and the stored labels show.
func (c *Check) Judge() error {
	judge := c.terms.Plan.Judge
	if judge == nil {
		return nil
	}
	// Labels that are about to be replaced say nothing of the judge that will replace them.
	if c.relabel {
		return c.terms.Impartial("", c.started())
	}
	return c.terms.Impartial(StoredLikeness(c.journal.Judging(judge.Hash)), c.started())
}

// StoredLikeness says how a run's labels show that the judge is an arm's model, or is empty.
func StoredLikeness(j results.Judging) string {
	if !j.Self {
		return ""
	}
	return cmp.Or(j.Likeness, "an earlier version of masterwork marked its labels so")
}

// Impartial holds a rule that would rest on an arm's own judgement. likeness says how
// a server or a stored label has shown the judge to be an arm's model, if one has.
func (t *Terms) Impartial(likeness string, started bool) error {
	decided := t.Final != nil || t.Reopened
	if decided || t.Exceptions().AllowSelfJudged {
		return nil
	}
	judged := slices.IndexFunc(t.Rules, func(r gates.Rule) bool {
		return r.Measure != nil && r.Measure.Axis.Kind == cell.Judged
	})
	likeness = cmp.Or(t.Plan.PlainLikeness(), likeness)
	if judged < 0 || likeness == "" {
		return nil
	}
	why := "the judge is the model of one of the arms, since " + likeness
	if t.Plan.Judge.Own {
		why = "the spec names no judge, so a candidate's own model would judge"
	}
	return hold.Because(verdict.HeldAtMeasurement, "the rule %s would depend on self-judged scores: %s",
		t.Rules[judged].Name, why).
		Next(WaysNow(t).toAnotherJudge(started) +
			"\nor a person may accept the stamp self_judged with allow_self_judged: true in the spec")
}

// toAnotherJudge costs no attempt, whether or not the lock can still be replaced.
func (w Ways) toAnotherJudge(started bool) string {
	const other = `name another model as judge, or judge: "human"`
	if !started && w.Spent == 0 {
		return other + ". " + w.AfterTestChange()
	}
	if !started {
		return other + ". An earlier run has started under the lock, and the lock names the judge. " +
			"So a person must also accept the stamp nonstandard with allow_nonstandard: true in the spec"
	}
	way := "name another model as judge, which needs allow_nonstandard: true in the spec"
	if w.Terms.Plan.PlainLikeness() == "" {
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

// selfJudgedNote is the reader's evidence that recorded results are self-judged, as the end of a sentence.
func selfJudgedNote(o *results.Origin) string {
	for _, note := range o.Notes {
		if evidence, found := strings.CutPrefix(note, stamp.SelfJudged+": "); found {
			return ": " + evidence
		}
	}
	return ""
}
