package runner

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/verify"
	"github.com/masterwork/masterwork/verdict"
)

// A Verification is what [Verify] found.
type Verification struct {
	Run string `json:"run"`
	// Verified is set when every check was made, and none found a fault.
	Verified bool `json:"verified"`
	// Verdict and Stamps are the ledger's, if it has the run.
	Verdict  verdict.Verdict `json:"verdict"`
	Stamps   []string        `json:"stamps"`
	Ledger   string          `json:"ledger"`
	Cells    int             `json:"cells"`
	Replayed int             `json:"replayed"` // through a world
	Scores   int             `json:"scores"`   // recomputed
	// AsRecorded counts the cells whose MCP servers' results, or simulated user's turns, were taken as recorded.
	AsRecorded int `json:"as_recorded,omitempty"`
	// Faults holds the first few of each file, and More counts the rest.
	Faults []string `json:"faults"`
	More   int      `json:"more"`
	// Unrepeated counts the scores that a user's program did not give again, in a
	// journal that is whole. They stand as stored, and Example names one.
	Unrepeated int    `json:"unrepeated"`
	Example    string `json:"example,omitempty"`
	// Today says, of each candidate of an older run, how today's version would decide it otherwise.
	Today []string `json:"today,omitempty"`
	// Warnings say where today's version reads or scores an older run otherwise.
	Warnings []string `json:"warnings,omitempty"`
}

// An audit is one call of [Verify].
type audit struct {
	verify.Findings
	// readings say where the run's cases, or its recorded arms' results, are read otherwise today.
	readings []string
	// programs is locked while the user's programs may run, and their workdirs stand.
	programs sync.Mutex
}

// Verify checks the run in a folder against the ledger, replays its cells, and
// computes its scores, bands and verdict again. It calls no model, takes no lock
// and changes no file. spec may be empty, for the one that the run was made from.
//
// If ctx ends, Verify stops the user's programs and returns. A read of the run that
// is under way then finishes in the background.
func Verify(ctx context.Context, path, spec string, opt Options) (*Verification, error) {
	v := &Verification{Run: filepath.Base(store.Folder(path)), Stamps: []string{}}
	a := &audit{}
	done := make(chan error, 1)
	go func() { done <- a.check(ctx, v, path, spec, silentAfter(ctx, opt)) }()
	select {
	case err := <-done:
		if err != nil {
			return nil, err
		}
	case <-ctx.Done():
		// Reading a large run takes a while and changes nothing, so only the user's programs are waited for.
		a.programs.Lock()
		defer a.programs.Unlock()
		return nil, ctx.Err()
	}
	v.Verified = len(a.Faults) == 0
	v.Faults = append([]string{}, a.Faults...)
	v.More = a.More
	v.Replayed = a.Replayed
	v.AsRecorded = a.AsRecorded
	v.Scores = a.Scores
	v.Unrepeated = a.Unrepeated
	v.Example = a.Example
	v.Today = a.Today
	for _, warning := range append(a.readings, a.Corrections.Warning(store.Folder(path))) {
		if warning != "" {
			v.Warnings = append(v.Warnings, warning)
		}
	}
	return v, nil
}

// silentAfter keeps notes from reaching a caller that has stopped waiting.
func silentAfter(ctx context.Context, opt Options) Options {
	note := opt.withDefaults().Note
	opt.Note = func(words string) {
		if ctx.Err() == nil {
			note(words)
		}
	}
	return opt
}

// check fills in what the ledger says of a run, and notes each fault. The error is for a run that cannot be checked.
func (a *audit) check(ctx context.Context, v *Verification, path, spec string, opt Options) error {
	stored, err := store.View(path, spec)
	if err == nil {
		defer stored.Close()
		err = hasEnded(stored)
	}
	if altered, ok := errors.AsType[*fault.Error](err); ok && altered.Altered {
		a.Fault("%s: %s", altered.Place, altered.What)
		return nil
	}
	if err != nil {
		return err
	}
	record := stored.End.Record
	v.Verdict = record.Verdict
	v.Stamps = record.Stamps
	v.Ledger = text.Path(stored.Ledger.Dir)
	v.Cells = record.Cells.Done + record.Cells.Failed + record.Cells.Lost
	if err := a.CheckFiles(ctx, stored); err != nil {
		return err
	}

	filesAreWhole := len(a.Faults) == 0
	err = a.recompute(ctx, stored, spec, opt)
	if h, held := errors.AsType[*verdict.Hold](err); held {
		a.Fault("the run is now %s: %s", h.Verdict, h.Reason)
		return nil
	}
	if err != nil && !filesAreWhole && ctx.Err() == nil {
		// What was found is worth more than an error which may only follow from it.
		a.Fault("nothing could be recomputed: %v", err)
		return nil
	}
	return err
}

// hasEnded refuses a run for which the ledger has no ending to check against.
func hasEnded(stored *store.Run) error {
	if err := stored.Played(); err != nil {
		return err
	}
	place, onDisk := text.Path(stored.Dir), stored.OnDisk
	keepsNoEntry := onDisk != nil && onDisk.Verdict == verdict.Diagnostic &&
		(slices.Contains(onDisk.Stamps, stamp.Rescored) || onDisk.Spec == "")
	switch {
	case stored.Labelling():
		return stored.Unsettled()
	case stored.End != nil:
		return nil
	case stored.Ledger.StartOf(stored.Journal.ID()) != nil:
		return fault.At(place, "has not ended, so there is nothing to verify").
			Hint("finish it with the masterwork run that began it")
	case keepsNoEntry:
		return fault.At(place, "was made by rescore or compare, which keep no ledger entry").
			Hint("verify the run that it was made from")
	}
	return fault.Altered("ledger",
		"it has no entry for this run's journal. If the run was copied here, name its spec with --spec")
}

// recompute takes a stored run through the stages again.
func (a *audit) recompute(ctx context.Context, stored *store.Run, spec string, opt Options) error {
	p, err := storedPlan(stored, stored.End.Record, spec)
	if err != nil {
		return err
	}
	gate, lock, found := a.FindTest(stored, p)
	if !found {
		return nil
	}
	if err := a.CheckCases(ctx, stored, p); err != nil {
		return err
	}
	if stored.End.Record.Counting < decide.Counting {
		a.readings = append(verify.RecordedToday(stored, p), p.Misread)
	}
	r := newRun(verifying, admit.ToVerify(p, stored.End, gate, lock), stored.Playing(p.Workshop), homeOf(stored), opt)
	defer r.release()
	r.audit = a
	return r.takeStages(ctx)
}

func verifyCells(ctx context.Context, r *run) error {
	r.audit.programs.Lock()
	defer r.audit.programs.Unlock()
	defer r.host.Close()
	err := r.audit.CheckCells(ctx, r.board, r.host.SceneEnv(), r.terms.Plan.Spec.Concurrency, hasOlderScores(r))
	// The cells are checked in no fixed order.
	slices.Sort(r.audit.Faults)
	return err
}

func verifyVerdict(_ context.Context, r *run) error {
	record := r.terms.Final.Record
	policy := admit.StoredPolicy(r.files.Journal, r.ledger, record)
	if err := r.audit.CheckVerdict(r.evidence(), record, policy.Late); err != nil {
		return err
	}
	return store.Upheld(r.ledger, record, "")
}
