package admit

import (
	"slices"

	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

// withAxesAsBegun gives a started run the server axes that it began with, so that all its cells have the same.
// The spec's may differ by now, since a price is in no run's id. header is nil for a run that has not started.
func withAxesAsBegun(t *Terms, header *results.Header, note func(string)) *plan.Plan {
	if header == nil {
		return t.Plan
	}
	for _, axis := range plan.ServerAxes(t.Plan) {
		if !slices.Contains(header.ServerAxes, axis) {
			note("this run began without the axis " + axis + "; to add it once the run has ended: " +
				text.Command("rescore", text.Path(t.Dir)))
		}
	}
	return plan.WithServerAxes(t.Plan, header.ServerAxes)
}
