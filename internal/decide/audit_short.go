package decide

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/text"
)

// shortAudits warns of each audit that has fewer units than the spec asks for, and so is weaker than was meant.
func shortAudits(e *Evidence) (found []string) {
	for _, a := range auditedAxes(e.Terms) {
		for n, arm := range e.Terms.Plan.Arms {
			units := auditedUnits(e.Audits, arm.Name, a.Name)
			if n == 0 || e.Board.Reach(n) == 0 || units >= a.units {
				continue
			}
			found = append(found, fmt.Sprintf("%s: the audit of %s has only %d of its %s, since %s",
				arm.Name, a.Name, units, text.Count(a.units, "unit"), whyShort(e, a, n, units)))
		}
	}
	return found
}

// whyShort names what kept an arm's cells out of an audit that has so many units.
func whyShort(e *Evidence, a auditedAxis, arm, units int) string {
	causes := map[string]bool{}
	someAreScored := false
	for i := range a.eachCell(len(e.Terms.Plan.Arms)) {
		if e.Board.ArmOf(i) != arm {
			continue
		}
		if why := whyNotAudited(e.Board, a, i); why != "" {
			causes[why] = true
		} else {
			someAreScored = true
		}
	}
	switch {
	case units > 0 || !someAreScored:
	case a.Pairwise && e.AuditLabels.Given >= e.AuditLabels.Asked && !e.Terms.Reopened:
		causes["identical replies need no label"] = true
	default:
		causes["people have not labelled them all"] = true
	}
	return strings.Join(slices.Sorted(maps.Keys(causes)), ", and ")
}

// whyNotAudited is empty for a candidate's cell that the judge has scored.
func whyNotAudited(b *board.Board, a auditedAxis, i int) string {
	cells := []board.Cell{b.Cells[i]}
	if a.Pairwise {
		cells = append(cells, b.Cells[i-b.ArmOf(i)])
	}
	some := func(test func(board.Cell) bool) bool { return slices.ContainsFunc(cells, test) }
	switch {
	case !b.Asked(i):
		return "the candidate stopped early"
	case some(board.IsFailed):
		return "some cells failed"
	case some(func(c board.Cell) bool { return c.Overflowed }):
		return "some cells overflowed the model's context"
	case some(func(c board.Cell) bool { return c.Leaked }):
		return "some cells contained a key"
	case some(func(c board.Cell) bool { return !board.IsDone(c) || c.NoReply }):
		return "some cells have no reply"
	case math.IsNaN(b.Value(i, b.Axis(a.Name))):
		return "some cells have no label from the judge"
	}
	return ""
}
