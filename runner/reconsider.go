package runner

import (
	"context"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/store"
)

// Reconsider ends a run anew whose labels were replaced after its verdict: as
// DIAGNOSTIC. [Run] does the same, but needs the arms as they were. spec may be
// empty, for the one that the run was made from.
func Reconsider(path, spec string, opt Options) (*Result, error) {
	stored, err := store.Edit(path, spec)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	old, p, err := readStored(plan.LoadStored, stored, spec)
	if err != nil {
		return nil, err
	}
	decided := stored.Ledger.LastVerdict(stored.Journal.ID())
	if decided == nil || p.Judge == nil || stored.Journal.Matches(decided.Mark) {
		return &Result{Record: old, Dir: stored.Dir, Repeated: true}, nil
	}
	r := newRun(reconsidering, admit.ToReconsider(p, old), stored.Playing(p.Workshop), homeOf(stored), opt)
	defer r.release()
	if err := r.takeStages(context.Background()); err != nil {
		return nil, err
	}
	// The run was read without its gate and its arms' files, which the record must still name.
	r.record.Gate = old.Gate
	r.record.Hashes = old.Hashes
	r.record.Seals = old.Seals
	return r.storeRecord()
}
