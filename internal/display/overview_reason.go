package display

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/verdict"
)

// A remark is what a reason says of one arm under one rule. A line that is kept whole has no rule.
type remark struct {
	arm, rule, said string
	// isAside is set if the arm's verdict is not the run's.
	isAside bool
}

// Reason is the record's, without what the tables show. Arms of which it says the same share a line.
// The choice comes first, and last the arms whose verdict is not the run's. A line that no row gives is kept whole.
func (o *Overview) Reason() (lines []string) {
	all := strings.Split(o.rec.Reason, "\n")
	choice := slices.DeleteFunc(conclude.Choosing(o.rec), func(s string) bool { return !slices.Contains(all, s) })
	remarks := o.passes()
	shorter := o.shorterLines()
	for _, line := range all {
		r, known := shorter[line]
		if !known {
			r = remark{said: line}
		}
		if r.said != "" && !slices.Contains(choice, line) {
			remarks = append(remarks, r)
		}
	}
	var asides []string
	for _, same := range groupBy(remarks, func(r remark) remark { return remark{"", r.rule, r.said, r.isAside} }) {
		line := same[0].said
		if same[0].rule != "" {
			line = conclude.About(armsIn(same), same[0].rule) + line
		}
		if same[0].isAside {
			asides = append(asides, line)
		} else {
			lines = append(lines, line)
		}
	}
	return slices.Concat(choice, lines, asides)
}

// passes names the accepted arms if none is chosen. Without it, ACCEPTED might have words only on one that failed.
func (o *Overview) passes() []remark {
	var accepted []string
	for _, s := range o.Arms {
		if s.Verdict == verdict.Accepted {
			accepted = append(accepted, s.Arm)
		}
	}
	if accepted == nil || o.rec.Chosen != "" {
		return nil
	}
	said := "passed every rule: " + strings.Join(accepted, ", ")
	return []remark{{said: said, isAside: o.rec.Verdict != verdict.Accepted}}
}

// shorterLines has what to say in place of each line that the rows give a reason.
func (o *Overview) shorterLines() map[string]remark {
	shorter := map[string]remark{}
	for _, r := range o.rec.Rules {
		if r.Rule == "" {
			continue
		}
		isAside := r.ArmVerdict != o.rec.Verdict
		said := conclude.Brief(o.rec, r)
		if r.Test == verdict.Slices && r.Outcome == verdict.Rejected && r.Where != "" {
			said = "shown worse on " + nameSlices(o.Arms[o.placeOf(r.Arm)].Harms) // one line for them all
		}
		shorter[conclude.Sentence(o.rec, r)] = remark{r.Arm, r.Rule, said, isAside}

		ended := remark{said: conclude.StopSentence(o.rec, r), isAside: isAside}
		shorter[ended.said] = ended
		if stop := o.rec.StopOf(r.Arm); stop != nil && !stop.Futile && stamp.Has(r.Stamps, stamp.StoppedEarly) {
			shorter[ended.said] = remark{} // the stamp says it
		}
	}
	return shorter
}

func armsIn(remarks []remark) string {
	var arms []string
	for _, r := range remarks {
		arms = append(arms, r.arm)
	}
	return strings.Join(slices.Compact(arms), ", ")
}
