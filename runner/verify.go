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

// A verifier is one call of [Verify].
type verifier struct {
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
	found := &Verification{Run: filepath.Base(store.Folder(path)), Stamps: []string{}}
	v := &verifier{}
	done := make(chan error, 1)
	go func() { done <- v.check(ctx, found, path, spec, silentAfter(ctx, opt)) }()
	select {
	case err := <-done:
		if err != nil {
			return nil, err
		}
	case <-ctx.Done():
		// Reading a large run takes a while and changes nothing, so only the user's programs are waited for.
		v.programs.Lock()
		defer v.programs.Unlock()
		return nil, ctx.Err()
	}
	found.Verified = len(v.Faults) == 0
	found.Faults = append([]string{}, v.Faults...)
	found.More = v.More
	found.Replayed = v.Replayed
	found.AsRecorded = v.AsRecorded
	found.Scores = v.Scores
	found.Unrepeated = v.Unrepeated
	found.Example = v.Example
	found.Today = v.Today
	for _, warning := range append(v.readings, v.Corrections.Warning(store.Folder(path))) {
		if warning != "" {
			found.Warnings = append(found.Warnings, warning)
		}
	}
	return found, nil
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
func (v *verifier) check(ctx context.Context, found *Verification, path, spec string, opt Options) error {
	stored, err := store.View(path, spec)
	if err == nil {
		defer stored.Close()
		err = hasEnded(stored)
	}
	if altered, ok := errors.AsType[*fault.Error](err); ok && altered.Altered {
		v.Fault("%s: %s", altered.Place, altered.What)
		return nil
	}
	if err != nil {
		return err
	}
	record := stored.End.Record
	found.Verdict = record.Verdict
	found.Stamps = record.Stamps
	found.Ledger = text.Path(stored.Ledger.Dir)
	found.Cells = record.Cells.Done + record.Cells.Failed + record.Cells.Lost
	if err := v.CheckFiles(ctx, stored); err != nil {
		return err
	}

	filesAreWhole := len(v.Faults) == 0
	err = v.recompute(ctx, stored, spec, opt)
	if h, held := errors.AsType[*verdict.Hold](err); held {
		v.Fault("the run is now %s: %s", h.Verdict, h.Reason)
		return nil
	}
	if err != nil && !filesAreWhole && ctx.Err() == nil {
		// What was found is worth more than an error which may only follow from it.
		v.Fault("nothing could be recomputed: %v", err)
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
			Hint("finish it by repeating the masterwork run command that began it")
	case keepsNoEntry:
		return fault.At(place, "was made by rescore or compare, which keep no ledger entry").
			Hint("verify the run that it was made from")
	}
	return fault.Altered("ledger",
		"it has no entry for this run's journal. If the run was copied here, name its spec with --spec")
}

// recompute takes a stored run through the stages again.
func (v *verifier) recompute(ctx context.Context, stored *store.Run, spec string, opt Options) error {
	p, err := storedPlan(stored, stored.End.Record, spec)
	if err != nil {
		return err
	}
	gate, lock, found := v.FindTest(stored, p)
	if !found {
		return nil
	}
	if err := v.CheckCases(ctx, stored, p); err != nil {
		return err
	}
	if stored.End.Record.Counting < decide.Counting {
		v.readings = append(verify.RecordedToday(stored, p), p.Misread)
	}
	r := newRun(verifying, admit.ToVerify(p, stored.End, gate, lock), stored.Playing(p.Workshop), homeOf(stored), opt)
	defer r.release()
	r.verifier = v
	return r.takeStages(ctx)
}

func verifyCells(ctx context.Context, r *run) error {
	r.verifier.programs.Lock()
	defer r.verifier.programs.Unlock()
	defer r.host.Close()
	err := r.verifier.CheckCells(ctx, r.board, r.host.SceneEnv(), r.terms.Plan.Spec.Concurrency, hasOlderScores(r))
	// The cells are checked in no fixed order.
	slices.Sort(r.verifier.Faults)
	return err
}

func verifyVerdict(_ context.Context, r *run) error {
	record := r.terms.Final.Record
	policy := admit.StoredPolicy(r.files.Journal, r.ledger, record)
	if err := r.verifier.CheckVerdict(r.evidence(), record, policy.Late); err != nil {
		return err
	}
	return store.Upheld(r.ledger, record, "")
}
