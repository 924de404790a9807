package plan

import (
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// InTurn reports whether a gate has its candidates play one after another.
func InTurn(gate *specs.Gate) bool { return gate.Choose != nil && gate.Choose.By == specs.FirstOf }

// canTakeTurns holds a plan whose candidates could not be tested fairly one after another.
// The list may name candidates that the spec lacks, such as those that had their turn in an earlier run.
func canTakeTurns(p *Plan, gate *specs.Gate) error {
	if !InTurn(gate) {
		return nil
	}
	place, listed := gate.Choose.Place, gate.Choose.Arms
	sideBySide := `have them play side by side, as with choose: {lowest: "cost"}, then ` +
		hold.Freeze(p.Spec.Path, false)
	isUnlisted := func(a *arm.Arm) bool { return !slices.Contains(listed, a.Name) }
	unlisted := slices.IndexFunc(p.Candidates(), isUnlisted)
	if Searches(p) && (len(p.Candidates()) == 0 || unlisted >= 0) {
		return hold.Because(verdict.HeldAtGate, "%s: the finalists of a search cannot be listed beforehand", place).
			Next(sideBySide)
	}
	if unlisted >= 0 {
		return hold.Because(verdict.HeldAtGate, "%s: the candidate %s is not in the list, so it has no turn",
			place, p.Candidates()[unlisted].Name).
			Next("give it a name from the list, which has " + text.List(listed, 10) + "; or take it out of the spec")
	}
	if why := whyNotInTurn(p, gate); why != "" {
		return hold.Because(verdict.HeldAtGate, "%s: a later candidate plays after the incumbent has, and %s",
			place, why).Next(sideBySide)
	}
	return nil
}

func whyNotInTurn(p *Plan, gate *specs.Gate) string {
	if a := p.Recorded(); a != nil {
		return "the results of " + a.Name + " are made elsewhere, all at once"
	}
	for _, r := range Reads(gate) {
		axis := p.axesByName()[r.Axis]
		switch {
		case !verdict.Test(r.Test).Paired():
		case cell.NeedsSideBySide(axis.Name, axis.FromServer):
			return readBy(gate, r) + " compares " + r.Axis + ", which depends on the server's load or cache"
		case axis.Kind == cell.Judged && !axis.Pairwise && p.Judge.Human():
			return "the people who label " + r.Axis + " would know that each new reply is that candidate's"
		}
	}
	return ""
}
