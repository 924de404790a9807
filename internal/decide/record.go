package decide

import (
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
)

// Counting is the version of today's checks and rules of counting.
//
//   - 0, the first release, charged no redraw and took any on_failure at its word.
//   - 2 had the first release's checks, which misread fractions, lists and a checker that could not load.
const Counting = 3

// describeRun is all that a record says besides its verdict and its rows.
func describeRun(e *Evidence) *results.Record {
	t, p := e.Terms, e.Terms.Plan
	record := &results.Record{
		Format:     results.Format,
		Counting:   Counting,
		Run:        t.Name(),
		Date:       e.Now,
		Purpose:    p.Spec.Purpose,
		Exceptions: p.Spec.Exceptions,
		Spec:       disk.Rel(p.Workshop, p.Spec.Path),
		Seeds:      p.Standard().Seeds,
		Setpoints:  passedSetpoints(e),
		Axes:       p.Axes,
		Stamps:     Stamps(e),
		Hashes:     hashes(t),
		Seals:      map[string]seal.Seal{},
		Served:     map[string][]string{},
		Usage:      map[string]results.Usage{},
	}
	if t.Unit != plan.ByCase {
		record.Unit = t.Unit
	}
	if t.Gate != nil {
		record.Gate = disk.Rel(p.Workshop, t.Gate.Path)
	}
	record.Running = t.Lock != nil && t.Lock.Running
	if t.SpendsAttempts() {
		record.Attempts = t.Lock.Attempts
	}
	for arm, piece := range t.Pieces {
		record.Seals[arm] = piece.Seal
	}
	if p.Judge != nil {
		record.Judge = new(e.Judging)
	}
	if len(e.Audits) > 0 {
		record.Judge.Identity = judgeIdentity(e)
	}
	if e.Board != nil {
		describeCells(e, record)
	}
	return record
}

func hashes(t *admit.Terms) map[string]string {
	p := t.Plan
	all := map[string]string{"scenes": p.Standard().ScenesHash()}
	if t.Gate != nil {
		all["gate"] = t.Gate.Hash
	}
	if t.Lock != nil {
		all["lock"] = t.Lock.ID
	}
	if p.Judge != nil {
		all["judge"] = p.Judge.Hash
	}
	for _, a := range p.Arms {
		all["arms."+a.Name] = a.Hash
	}
	for arm, commit := range p.Commits {
		all["refs."+arm] = commit
	}
	for arm, piece := range t.Pieces {
		all["pieces."+arm] = seal.Hash(piece.Text)
	}
	return all
}

func describeCells(e *Evidence, record *results.Record) {
	record.Cells = e.Board.Tally()
	record.Warnings = slices.Concat(warnings(e), countingWarnings(e), shortAudits(e))
	record.Audits = e.Audits
	record.Failures = e.Failures
	record.LateOnFailure = e.Board.LateOnFailure
	if len(e.Prices) > 0 {
		record.Prices = e.Prices
	}
	if len(e.ModelPrices) > 0 {
		record.ModelPrices = e.ModelPrices
	}
	if len(e.Redraws) > 0 {
		record.Redraws = e.Redraws
	}
	if user := e.Account.Usage(budget.User); user.Calls > 0 {
		record.User = &user
	}
	record.Cost = e.Account.Cost()
	record.Reused = describeReused(e)
	for n, a := range e.Terms.Plan.Arms {
		record.Usage[a.Name] = e.Account.Usage(budget.Arm(a.Name))
		if served := e.Board.Served[n]; served != nil {
			record.Served[a.Name] = slices.Sorted(slices.Values(served))
		}
	}
}

// passedSetpoints leaves out one that was taken from the spec, since it has not followed the latest cells.
func passedSetpoints(e *Evidence) (names []string) {
	for _, s := range e.Terms.Plan.Spec.Setpoints {
		if slices.Contains(e.Setpoints, s.Name) {
			names = append(names, s.Name)
		}
	}
	return names
}
