package conclude

import (
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// chosen is the first contender that is accepted, or nil.
func chosen(rec *results.Record) *results.Contender {
	c, accepted := rec.Choice, contendersThatAre(rec, verdict.Accepted)
	if len(accepted) == 0 {
		return nil
	}
	cannotRank := c.By != specs.FirstOf && c.Units == 0 && len(c.Contenders) > 1
	if cannotRank {
		return nil
	}
	return &accepted[0]
}

func contendersThatAre(rec *results.Record, v verdict.Verdict) []results.Contender {
	if rec.Choice == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(rec.Choice.Contenders), func(c results.Contender) bool {
		return !slices.ContainsFunc(rec.Rules, func(r results.Row) bool { return r.Arm == c.Arm && r.ArmVerdict == v })
	})
}

// Choosing says which candidate was chosen, and what that leaves open. It is empty under a gate that does not choose.
func Choosing(rec *results.Record) (lines []string) {
	c := rec.Choice
	if c == nil {
		return nil
	}
	switch one := chosen(rec); {
	case one != nil:
		lines = append(whyChosen(rec, *one), passedOver(rec, *one)...)
	case len(contendersThatAre(rec, verdict.Accepted)) > 0:
		lines = []string{"none is chosen: no unit has a score on " + c.Axis + " for all the accepted candidates"}
	default:
		lines = []string{"none is chosen, as no candidate is accepted"}
	}
	if len(c.Unplayed) > 0 {
		lines = append(lines, "not played, and no attempt spent: "+strings.Join(c.Unplayed, ", "))
	}
	return lines
}

// whyChosen never calls it better than another candidate, since no two were tested against each other.
func whyChosen(rec *results.Record, one results.Contender) []string {
	c, accepted := rec.Choice, contendersThatAre(rec, verdict.Accepted)
	switch {
	case c.By == specs.FirstOf:
		return []string{"chosen: " + one.Arm + ", the first in the list that is accepted"}
	case len(accepted) == 1:
		return []string{"chosen: " + one.Arm + ", the only accepted candidate"}
	}
	lines := []string{
		fmt.Sprintf("chosen: %s, which measured the %s %s of the %d accepted candidates (%s, on %s that all played)",
			one.Arm, c.By, c.Axis, len(accepted), Value(one.Value), text.Count(c.Units, "unit")),
		"the candidates were tested against the incumbent, and not against each other",
	}
	for _, other := range accepted {
		if other.Value == nil {
			lines = append(lines, other.Arm+" has no score on "+c.Axis+", and so comes last")
		}
	}
	return lines
}

// wayToRest follows a run under first_of whose turns ended on a candidate that is not accepted after all.
func wayToRest(rec *results.Record) string {
	isOver := rec.Verdict == verdict.Rejected || rec.Verdict == verdict.Unresolved
	if rec.Choice == nil || len(rec.Choice.Unplayed) == 0 || !isOver {
		return ""
	}
	return "\nto try " + strings.Join(rec.Choice.Unplayed, ", ") +
		" while the gate has attempts left, take the other candidates out of the spec, and run it again"
}

// passedOver names the candidates that would have been chosen first, had they been accepted.
func passedOver(rec *results.Record, one results.Contender) (lines []string) {
	c := rec.Choice
	preferable := map[string]string{
		specs.Lowest:  "with a lower " + c.Axis,
		specs.Highest: "with a higher " + c.Axis,
		specs.FirstOf: "earlier in the list",
	}[c.By]
	if len(one.Unresolved) > 0 {
		lines = append(lines, "left UNRESOLVED, "+preferable+": "+strings.Join(one.Unresolved, ", "))
	}
	place := func(arm string) int {
		return slices.IndexFunc(c.Contenders, func(other results.Contender) bool { return other.Arm == arm })
	}
	for _, waiting := range contendersThatAre(rec, verdict.NeedsSignature) {
		if place(waiting.Arm) < place(one.Arm) {
			lines = append(lines, "waiting for a signature, "+preferable+": "+waiting.Arm)
		}
	}
	return lines
}
