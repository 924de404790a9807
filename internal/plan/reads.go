package plan

import (
	"slices"

	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Reads lists all that a gate needs measured, each as a rule that would need the same.
func Reads(gate *specs.Gate) []specs.Rule {
	reads := slices.DeleteFunc(slices.Clone(gate.Rules), func(r specs.Rule) bool { return r.Axis == "" })
	if gate.Slices.Name != "" {
		// Slices compare each rule's axis with the incumbent's, even under a floor.
		for _, r := range slices.Clone(reads) {
			reads = append(reads, specs.Rule{
				Name: specs.SlicesRule, Place: gate.Slices.Place, Axis: r.Axis, Test: string(verdict.Beats),
			})
		}
	}
	if c := gate.Choose; c != nil && c.Axis != "" {
		reads = append(reads, specs.Rule{Name: "choose", Place: c.Place, Axis: c.Axis, Test: string(verdict.AtMost)})
	}
	return reads
}

// readBy names the part of a gate from which one of its [Reads] comes.
func readBy(gate *specs.Gate, read specs.Rule) string {
	if slices.Contains(gate.Rules, read) {
		return "the rule " + read.Name
	}
	return "the gate's " + read.Name
}
