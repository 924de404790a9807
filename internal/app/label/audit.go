package label

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
)

// In a run that a model judges, people give only the labels that its audit asks for. Those are stored apart.

// wasCompared reports whether some ending of the run has set people's labels beside the judge's.
func wasCompared(run *store.Run) bool {
	return slices.ContainsFunc(run.Ledger.Ends, func(end *ledger.End) bool {
		return end.Journal == run.Journal.ID() && len(end.Record.Audits) > 0
	})
}

// isAudited reports whether people were asked about a cell. It spares the work on all the others of a large run.
func isAudited(j *results.Journal, s *scene.Scene, key cell.Key) bool {
	return slices.ContainsFunc(s.Rubrics, func(r *scene.Rubric) bool {
		asked := cell.Label{Key: key, Axis: r.Axis.Name}
		if r.Pairwise {
			// A pair is asked about in both orders.
			asked.Order = cell.CandidateFirst
		}
		return j.Audit.Latest(asked).Cell != ""
	})
}

// auditIsFinal refuses to change a label once its effect is known, since it could then be chosen to fit.
func auditIsFinal() *fault.Error {
	return fault.New("the audit's labels have been compared with the judge's, so they are final").
		Hint("the run's last ending says what to do next, and the same masterwork run prints it again")
}
