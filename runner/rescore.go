package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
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
	s, err := openSource(path, spec, opt)
	if err != nil {
		return nil, err
	}
	defer s.stored.Close()
	r, copied, err := s.copyPlays(rescoring, s.target, opt)
	if err != nil {
		return nil, err
	}
	defer r.close()
	if err := r.takeStages(ctx); err != nil {
		return nil, err
	}
	r.record.Reason = fmt.Sprintf("the plays of %s, scored with the spec's present axes. "+
		"Those could have been chosen to fit, so this decides nothing", s.record.Run)
	// Missing labels hold nothing here, since nothing is decided.
	if h, waiting := errors.AsType[*verdict.Hold](decide.Labelled(r.evidence())); waiting {
		r.record.Warnings = append(r.record.Warnings, h.Reason)
		r.record.Next = h.Next
	}
	r.record.Rescored = copied.SideBySide(r.terms.Plan, r.board, s.record.Axes)
	r.record.Seals = s.record.Seals
	return r.storeRecord()
}

// DryRunRescore counts the labels that [Rescore] would ask a judge for. It changes no run.
func DryRunRescore(ctx context.Context, path, spec string, opt Options) (*Forecast, error) {
	s, err := openSource(path, spec, opt)
	if err != nil {
		return nil, err
	}
	defer s.stored.Close()
	// Which labels still hold is known only once the plays are copied, so they go to a folder that is thrown away.
	scratch, err := os.MkdirTemp("", "masterwork-rescore-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	s.plan.Runs = scratch
	dir := filepath.Join(scratch, filepath.Base(s.target))
	if disk.Exists(s.target) {
		// An earlier rescore has paid for some labels.
		if err := os.CopyFS(dir, os.DirFS(s.target)); err != nil {
			return nil, err
		}
	}
	r, _, err := s.copyPlays(countingLabels, dir, opt)
	if err != nil {
		return nil, err
	}
	f, err := r.dryRun(ctx)
	if err != nil {
		return nil, err
	}
	f.Run = filepath.Base(s.target)
	return f, nil
}

// A source is a stored run that is to be scored again.
type source struct {
	stored *store.Run
	record *results.Record
	plan   *plan.Plan // with the spec's present axes
	target string     // the folder of the new run
}

func openSource(path, spec string, opt Options) (*source, error) {
	stored, err := store.View(path, spec)
	if err != nil {
		return nil, err
	}
	s := &source{stored: stored}
	if err := s.read(spec, opt); err != nil {
		stored.Close()
		return nil, err
	}
	return s, nil
}

// read names the new run after the plays and all that scores them, so that the same command resumes it.
func (s *source) read(spec string, opt Options) (err error) {
	s.record, s.plan, err = readStored(plan.LoadToRescore, s.stored, spec)
	if err != nil {
		return err
	}
	p := s.plan
	if opt.Out != "" {
		p.Runs = disk.Abs(opt.Out)
	}
	if err := p.JudgeAnew(); err != nil {
		return err
	}
	mark, err := s.stored.Journal.Mark()
	if err != nil {
		return err
	}
	parts := []string{mark.Hash, p.Standard().ScenesHash(), p.Standard().Judge}
	id := seal.Hash(append(parts, plan.ServerAxes(p)...)...)[:8]
	s.target = filepath.Join(p.Runs, rescore.FolderName(s.stored.Dir, id))
	return nil
}

// copyPlays begins or resumes a run in dir that has the source's plays.
func (s *source) copyPlays(c command, dir string, opt Options) (*run, rescore.Copied, error) {
	stored, old, p := s.stored, s.record, s.plan
	files, err := store.Open(dir, p.Workshop, "")
	if err != nil {
		return nil, rescore.Copied{}, err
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
		return nil, rescore.Copied{}, err
	}
	p.Warnings = append(p.Warnings, copied.Warnings...)
	return newRun(c, admit.ToRescore(p, old, opt.Relabel), files, homeOf(stored), opt), copied, nil
}

// outlineOfRescored works out terms of its own, since the journal is begun before the new run has any.
func outlineOfRescored(stored *store.Run, old *results.Record, p *plan.Plan) *results.Outline {
	silent := func(string) {}
	check := admit.NewCheck(admit.ToRescore(p, old, false), stored.Dir, stored.Journal, stored.Ledger, silent)
	outline := decide.Outline(&decide.Evidence{Terms: check.Terms()}, old.Cells.Planned)
	store.TagOf(old).PutInOutline(outline)
	return outline
}
