package decide

import (
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/admit"
)

// gateReads reports whether the gate decides or chooses by an arm's scores on an axis.
func gateReads(t *admit.Terms, arm int, axis string) bool {
	if choose := t.Gate.Choose; choose != nil && choose.Axis == axis && arm > 0 {
		return true
	}
	// Slices compare each rule's axis with the incumbent's, even under a floor.
	hasSlices := t.Gate.Slices.Name != ""
	return slices.ContainsFunc(t.Rules, func(r gates.Rule) bool {
		return r.Measure != nil && r.Measure.Axis.Name == axis && (arm > 0 || r.Measure.Test.Paired() || hasSlices)
	})
}
