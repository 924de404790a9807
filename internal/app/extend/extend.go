// Package extend gives more units to a running test that ended UNRESOLVED.
package extend

import (
	"path/filepath"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
)

// Extended is what was recorded.
type Extended struct {
	*ledger.Extension
	// Planned and Before count the units that the run planned, and that it had. Left counts those still in reserve.
	Planned, Before, Left int
	Next                  string
}

// Extend records an extension of the run of the spec at path, and makes no call. A refusal is a [verdict.Hold].
// units is how many to add, or 0 for as many as is usual. out replaces the workshop's runs, if it is not empty.
func Extend(path, out string, units int, note func(string)) (*Extended, error) {
	p, err := plan.Load(path, out)
	if err != nil {
		return nil, err
	}
	defer p.Release()
	request, err := admit.ToRun(p, admit.Flags{})
	if err != nil {
		return nil, err
	}
	request, dir := request.Locate(note)
	run, err := store.Open(dir, p.Workshop, p.Ledger)
	if err != nil {
		return nil, err
	}
	defer run.Close()
	check := admit.NewCheck(request, dir, run.Journal, run.Ledger, note)
	x, err := admit.Extend(check, units)
	if err != nil {
		return nil, err
	}
	t := check.Terms()
	e := &Extended{
		Extension: x,
		Planned:   admit.PlannedGrid(t).CountUnits(),
		Before:    t.Grid.CountUnits(),
		Left:      t.Units.Reserve.CountUnits() - len(x.Units),
		Next:      admit.Command(t, "run"),
	}
	entry, err := ledger.AddExtension(run.Ledger, x)
	if rehearsal := filepath.Dir(p.Ledger) == p.Runs; !rehearsal {
		e.Next = "commit " + text.Path(entry) + ", then " + e.Next
	}
	return e, err
}
