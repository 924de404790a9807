package freeze

import (
	"fmt"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
)

// foreseeDistilled says now if a skill was distilled from some of the grid's cases.
func foreseeDistilled(f *Frozen, p *plan.Plan, l *ledger.Ledger, grid plan.Grid) error {
	d, err := admit.DistilledIn(p, l, f.Gate, grid)
	if err == nil && d.Cases > 0 && p.Spec.Exceptions.AllowSeen == "" {
		f.Notes = append(f.Notes, fmt.Sprintf("a run will be held: a skill was distilled from %s of this grid; "+
			"to see which: %s", text.Count(d.Cases, "case"), text.Command("run", text.Path(p.Spec.Path), "--dry-run")))
	}
	return err
}
