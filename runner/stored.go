package runner

import (
	"path/filepath"

	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
)

func homeOf(stored *store.Run) home { return home{stored.Dir, stored.Ledger} }

// A planLoader is [plan.LoadStored] or [plan.LoadToRescore].
type planLoader func(spec string, header *results.Header, record *results.Record) (*plan.Plan, error)

// readStored returns the record that the ledger has of a run, and its plan.
func readStored(load planLoader, stored *store.Run, spec string) (*results.Record, *plan.Plan, error) {
	if err := stored.Played(); err != nil {
		return nil, nil, err
	}
	record, err := stored.Record()
	if err != nil {
		return nil, nil, err
	}
	p, err := load.planOf(stored, record, spec)
	return record, p, err
}

// storedPlan is the plan that a run played, if its spec is as it was.
func storedPlan(stored *store.Run, record *results.Record, spec string) (*plan.Plan, error) {
	return planLoader(plan.LoadStored).planOf(stored, record, spec)
}

// planOf puts a run's arms and seeds together with the present scenes of a spec, by default its own.
// It refuses scenes whose checks cannot run here.
func (load planLoader) planOf(stored *store.Run, record *results.Record, spec string) (*plan.Plan, error) {
	path, err := stored.Spec(record, spec)
	if err != nil {
		return nil, err
	}
	p, err := load(path, stored.Journal.Header, record)
	if err != nil {
		return nil, err
	}
	p.Runs = filepath.Dir(stored.Dir)
	return p, p.ScenesReady()
}
