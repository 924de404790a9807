package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/rescore"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/verdict"
)

// Rescore scores the plays of the run in a folder with the present axes of its
// spec, or of another if spec is not empty. It calls no arm, leaves that run and
// the ledger as they are, and writes a DIAGNOSTIC run beside it.
func Rescore(ctx context.Context, path, spec string, opt Options) (*Result, error) {
	stored, err := store.View(path, spec)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	old, p, err := readStored(plan.LoadToRescore, stored, spec)
	if err != nil {
		return nil, err
	}
	if opt.Out != "" {
		p.Runs = disk.Abs(opt.Out)
	}
	if err := p.JudgeAnew(); err != nil {
		return nil, err
	}
	files, err := openRescored(stored, p)
	if err != nil {
		return nil, err
	}
	// The note and the commit are those of the plays.
	files.Tag = store.TagOf(old)
	copied, err := rescore.Copy(p, stored.Journal, files.Journal, outlineOfRescored(stored, old, p))
	if err == nil {
		err = rescore.ShareImages(files.Journal, stored.Dir, files.Dir)
	}
	policy := admit.StoredPolicy(stored.Journal, stored.Ledger, old)
	if err == nil && policy != files.Journal.Policy {
		err = files.Journal.Add(results.PolicyEntry(policy))
	}
	if err != nil {
		files.Close()
		return nil, err
	}
	p.Warnings = append(p.Warnings, copied.Warnings...)

	r := newRun(rescoring, admit.ToRescore(p, old, opt.Relabel), files, homeOf(stored), opt)
	defer r.close()
	if err := r.takeStages(ctx); err != nil {
		return nil, err
	}
	r.record.Reason = fmt.Sprintf("the plays of %s, scored with the spec's present axes. "+
		"Those could have been chosen to fit, so this decides nothing", old.Run)
	// Missing labels hold nothing here, since nothing is decided.
	if h, waiting := errors.AsType[*verdict.Hold](decide.Labelled(r.evidence())); waiting {
		r.record.Warnings = append(r.record.Warnings, h.Reason)
		r.record.Next = h.Next
	}
	r.record.Rescored = copied.SideBySide(r.terms.Plan, r.board, old.Axes)
	r.record.Seals = old.Seals
	return r.storeRecord()
}

// openRescored names the new run after the plays and all that scores them, so that the same command resumes it.
func openRescored(stored *store.Run, p *plan.Plan) (*store.Playing, error) {
	mark, err := stored.Journal.Mark()
	if err != nil {
		return nil, err
	}
	parts := []string{mark.Hash, p.Standard().ScenesHash(), p.Standard().Judge}
	id := seal.Hash(append(parts, plan.ServerAxes(p)...)...)[:8]
	return store.Open(filepath.Join(p.Runs, rescore.FolderName(stored.Dir, id)), p.Workshop, "")
}

// outlineOfRescored works out terms of its own, since the journal is begun before the new run has any.
func outlineOfRescored(stored *store.Run, old *results.Record, p *plan.Plan) *results.Outline {
	silent := func(string) {}
	check := admit.NewCheck(admit.ToRescore(p, old, false), stored.Dir, stored.Journal, stored.Ledger, silent)
	outline := decide.Outline(&decide.Evidence{Terms: check.Terms()}, old.Cells.Planned)
	store.TagOf(old).PutInOutline(outline)
	return outline
}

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
