package admit

import (
	"cmp"
	"time"

	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/verdict"
)

// TimeoutAsBegun holds a gated run that would go on with a shorter timeout, while failed cells take the worst score.
// The arms' times have been seen by then, so it could have been chosen to fail a slow incumbent.
func TimeoutAsBegun(c *Check) error {
	t := &c.terms
	if !c.started() || t.Final != nil || t.Reopened {
		return nil
	}
	began := time.Duration(c.journal.Header.TimeoutNanos)
	// A policy that is withdrawn stays in the journal, and could be put back once the cells have failed.
	policy := cmp.Or(Policy(t, c.journal, c.ledger), c.journal.Policy)
	if t.Plan.Spec.Timeout >= began || policy.OnFailure != "worst" || policy.Late {
		return nil
	}
	return hold.Because(verdict.HeldAtMeasurement,
		"the timeout is shorter than when the run began, and a cell that times out would get the worst score").
		Next(`put back timeout: "` + began.String() + `" for the rest of this run, then ` + hold.Resume)
}
