package runner

import (
	"context"
	"errors"

	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/verdict"
)

// end stores a run's record. stopped is what the stages gave.
func (r *run) end(ctx context.Context, stopped error) (*Result, error) {
	switch {
	case stopped == nil:
		return r.storeRecord()
	case errors.Is(stopped, errRepeated):
		return r.repeatRecord()
	case ctx.Err() != nil:
		result, err := r.storeHold(decide.Interrupted(r.evidence()))
		if err != nil {
			return nil, err
		}
		return result, ctx.Err()
	}
	if h := r.holdFor(stopped); h != nil {
		return r.storeHold(h)
	}
	return nil, stopped
}

// holdFor returns the hold that an error of the stages comes to. It is nil for bad input, and for a fault.
func (r *run) holdFor(err error) *verdict.Hold {
	if h, held := errors.AsType[*verdict.Hold](err); held {
		return h
	}
	if r.board == nil {
		return nil
	}
	if short, ok := errors.AsType[budget.Shortfall](err); ok {
		return r.outlook().OutOfBudget(short, r.playing.purse.Spent())
	}
	if loss, ok := errors.AsType[*chat.Loss](err); ok {
		return decide.Stopped(r.evidence(), loss)
	}
	if edited, ok := errors.AsType[proc.Edited](err); ok {
		return decide.Edited(r.evidence(), edited)
	}
	return nil
}

func (r *run) storeHold(h *verdict.Hold) (*Result, error) {
	r.record = decide.Held(r.evidence(), h)
	// A verdict whose labels did not change after all must stay the run's last ending.
	reachedGrid := r.board != nil && r.files.Begun() && !labelsAreUnchanged(r)
	if reachedGrid {
		return r.storeRecord()
	}
	if err := r.readyToWrite(); err != nil {
		return nil, err
	}
	dir, err := r.files.HoldEarly(r.record)
	if err != nil {
		return nil, err
	}
	r.markLatest(dir)
	return &Result{Record: r.record, Dir: dir}, nil
}

func (r *run) storeRecord() (*Result, error) {
	cases := plan.CaseRows(r.terms.Plan, r.record)
	if err := r.readyToWrite(); err != nil {
		return nil, err
	}
	if err := store.End(r.files, r.record, cases); err != nil {
		return nil, err
	}
	r.markLatest(r.files.Dir)
	return &Result{Record: r.record, Dir: r.files.Dir}, nil
}

// repeatRecord gives a final verdict again, from the ledger, and mends its files.
func (r *run) repeatRecord() (*Result, error) {
	cases := plan.CaseRows(r.terms.Plan, r.record)
	if err := r.readyToWrite(); err != nil {
		return nil, err
	}
	if err := r.files.Repeat(r.record, cases); err != nil {
		return nil, err
	}
	r.markLatest(r.files.Dir)
	return &Result{Record: r.record, Dir: r.files.Dir, Repeated: true}, nil
}

func (r *run) readyToWrite() error {
	defer r.release()
	return r.terms.Plan.MakeRuns()
}
