// Package extend gives more units to a running test that ended UNRESOLVED.
package extend

import (
	"context"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
)

// Options shape an extension.
type Options struct {
	Out   string // replaces the workshop's runs, if it is not empty
	Units int    // to add, or 0 for as many as is usual
	// Reserve only gives the lock the cases that were added, and extends no run.
	Reserve bool
	Note    func(string)
}

// Extended is what was recorded.
type Extended struct {
	*ledger.Extension
	// Planned and Before count the units that the run planned, and that it had. Left counts those still in reserve.
	Planned, Before, Left int
	Next                  string
}

// Extend records an extension of the run of the spec at path, and makes no call. A refusal is a [verdict.Hold].
func Extend(ctx context.Context, path string, opt Options) (*Extended, error) {
	p, err := plan.LoadToPlay(ctx, path, opt.Out)
	if err != nil {
		return nil, err
	}
	defer p.Release()
	request, err := admit.ToRun(p, admit.Flags{})
	if err != nil {
		return nil, err
	}
	request, dir := request.Locate(opt.Note)
	run, err := store.Open(dir, p.Workshop, p.Ledger)
	if err != nil {
		return nil, err
	}
	defer run.Close()
	check := admit.NewCheck(request, dir, run.Journal, run.Ledger, opt.Note)
	var x *ledger.Extension
	if opt.Reserve {
		x, err = admit.AddToReserve(check)
	} else {
		x, err = admit.Extend(check, opt.Units)
	}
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
	if err != nil {
		return nil, err
	}
	if opt.Reserve && t.Lock.Units > 0 {
		e.Left = ledger.Reserve(run.Ledger, x.Lock, t.Lock.Units, e.Left)
	}
	if !plan.IsRehearsal(p) {
		e.Next = "commit " + text.Path(entry) + ", then " + e.Next
	}
	return e, nil
}
