package runner

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// The holds of judged axes.

func (l *line) judging() results.Judging {
	if l.Judge == nil {
		return results.Judging{}
	}
	return l.journal.Judging(l.Judge.Hash)
}

// standingVerdict is the verdict of a reopened run whose labels have not changed after all.
func (l *line) standingVerdict() *ledger.End {
	if end := l.ledger.LastVerdict(l.journal.ID()); l.reopened && end != nil && l.journal.Matches(end.Mark) {
		return end
	}
	return nil
}

// isSelfJudged is true once anything has shown that the judge is an arm's model.
func (l *line) isSelfJudged() bool {
	return l.selfJudged || l.PlainlySelfJudged() || l.Judge != nil && !l.opt.Relabel && l.judging().Self
}

// impartial holds a rule that would rest on an arm's own judgement.
func (l *line) impartial() error {
	i := slices.IndexFunc(l.rules, func(r gates.Rule) bool { return r.Measure != nil && r.Measure.Axis.Kind == cell.Judged })
	if i < 0 || l.Spec.Exceptions.AllowSelfJudged || l.final != nil || l.reopened || !l.isSelfJudged() {
		return nil
	}
	why := "the judge is the model of one of the arms"
	if l.Judge.Own {
		why = "the spec names no judge, so a candidate's own model would judge"
	}
	next := `name another model as judge, or judge: "human", and freeze again`
	if l.journal.Header != nil {
		next = "the run has started, so its lock stays: serve another model under the judge's name, or name another judge and set allow_nonstandard; then replace the labels with " + l.relabelCommand()
	}
	return held(verdict.HeldAtMeasurement, next+"\nor accept the stamp self_judged with allow_self_judged: true in the spec",
		"the rule %s would rest on self-judged scores: %s", l.rules[i].Name, why)
}

// unlabelled says why a done cell lacks a judged score, or returns "".
func (l *line) unlabelled(i int) string {
	for _, r := range l.board.task(i).Scene.Rubrics {
		if _, known := l.board.span(i, l.board.axis(r.Axis.Name)); known || l.board.cells[i].status != cell.Done || l.board.cells[i].mute {
			continue
		}
		if stored, _ := l.journal.Label(l.board.key(i), r.Axis.Name); stored.Label != "" {
			return "its label is stale: the cell or the rubric has changed"
		} else if stored.Reason != "" {
			return stored.Reason
		}
		return "no label yet"
	}
	return ""
}

// labelled is the last stage that can hold. It names no cell, which would unblind a person.
func (l *line) labelled() error {
	if l.Judge == nil || len(l.missing(true)) <= l.Spec.Exceptions.AllowMissing {
		return nil
	}
	waiting, example := 0, ""
	for i := range l.board.cells {
		if why := l.unlabelled(i); why != "" {
			waiting, example = waiting+1, why
		}
	}
	if waiting == 0 {
		return nil
	}
	reason := fmt.Sprintf("%d of %s lack a label", waiting, text.Count(l.board.tally().Done, "cell"))
	switch {
	case l.Judge.Human():
		return held(verdict.HeldForLabelling, text.Command("label", text.Path(l.dir))+
			"\nor add --export FILE.csv, for a spreadsheet. Then run the same command again. Until then, a labeller should not look in that folder", "%s, from a person", reason)
	case l.Judge.Model == nil:
		return held(verdict.HeldForLabelling, "name a judge in the spec, and rescore again", "%s, and rescore calls no arm's model to give one", reason)
	}
	return held(verdict.HeldForLabelling,
		"run the same command again, which asks only for those. If the judge never can label them, a person may set allow_missing, which counts each against the verdict",
		"%s from the judge. For one: %s", reason, example)
}

// Reconsider ends a run anew whose labels were replaced after its verdict: as
// DIAGNOSTIC. [Run] does the same, but needs the arms as they were. spec may be
// empty, for the one that the run was made from.
func Reconsider(path, spec string, opt Options) (*Result, error) {
	s, old, l, err := reopen(path, spec, opt)
	if err != nil {
		return nil, err
	}
	defer s.Journal.Close()
	if decided := s.Ledger.LastVerdict(s.Journal.ID()); decided == nil || l.Judge == nil || s.Journal.Matches(decided.Mark) {
		return &Result{Record: old, Dir: s.Dir, Repeated: true}, nil
	}
	l.reopened, l.diagnostic, l.Ledger = true, true, s.Ledger.Dir
	if err := l.layStored(); err != nil {
		return nil, err
	}
	if _, _, err := l.wanted(false); err != nil {
		return nil, err
	}
	rec, err := l.conclusion(0)
	if err != nil {
		return nil, err
	}
	rec.Gate, rec.Hashes, rec.Seals = old.Gate, old.Hashes, old.Seals
	return l.finish(rec)
}
