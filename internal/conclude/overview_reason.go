package conclude

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A remark is a line of a reason, without the name of the arm that it is about. Other lines have no arm.
type remark struct{ arm, rest string }

// Reason is the record's, without what the tables show. Arms of which it says the same share a line.
// The choice comes first, and a line that it does not know is kept whole.
func (o *Overview) Reason() (lines []string) {
	all := strings.Split(o.rec.Reason, "\n")
	lines = slices.DeleteFunc(Choosing(o.rec), func(line string) bool { return !slices.Contains(all, line) })
	var accepted, remarks []remark
	for _, s := range o.Arms {
		if s.Verdict == verdict.Accepted {
			accepted = append(accepted, remark{arm: s.Arm})
		}
	}
	// Without this, the only words under ACCEPTED might be about an arm that failed.
	if accepted != nil && o.rec.Chosen == "" {
		lines = append(lines, "passed every rule: "+armsIn(accepted))
	}
	for _, line := range all {
		if r := o.shorten(line); r.rest != "" && !slices.Contains(lines, line) {
			remarks = append(remarks, r)
		}
	}
	for _, same := range groupBy(remarks, func(r remark) string { return r.rest }) {
		lines = append(lines, armsIn(same)+same[0].rest)
	}
	return lines
}

func armsIn(remarks []remark) string {
	var arms []string
	for _, r := range remarks {
		arms = append(arms, r.arm)
	}
	return strings.Join(slices.Compact(arms), ", ")
}

func (o *Overview) shorten(line string) remark {
	for _, r := range o.rec.Rules {
		if said, found := strings.CutPrefix(line, r.Arm+", rule "+r.Rule+": "); found {
			added := beyondRow(r, said)
			if added == "" {
				return remark{}
			}
			return remark{r.Arm, ", rule " + r.Rule + ": " + added}
		}
	}
	for _, r := range o.rec.Rules {
		stop := o.rec.StopOf(r.Arm)
		stampSaysIt := stop != nil && !stop.Futile && stamp.Has(r.Stamps, stamp.StoppedEarly)
		if stampSaysIt && line == r.Arm+": "+stopped(o.rec, r.Arm, r.ArmVerdict) {
			return remark{}
		}
	}
	return remark{rest: line}
}

// beyondRow is what a sentence says that its row does not.
func beyondRow(r results.Row, said string) string {
	if r.Test == verdict.Slices && r.Outcome != verdict.Unresolved {
		return ""
	}
	before, after, hasNumbers := strings.Cut(said, ", shown to lie in "+Interval(r))
	switch {
	case !hasNumbers:
		return said
	case r.Outcome == verdict.Accepted:
		return ""
	}
	finding, _, found := strings.Cut(before, ": "+r.Axis+" ")
	if !found {
		return said
	}
	return finding + after
}
