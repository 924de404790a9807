package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// CheckSetpoints runs each setpoint, and gives a [verdict.Hold] unless all exit 0. It writes nothing.
func (h *Host) CheckSetpoints(ctx context.Context) error {
	var failures []string
	for _, s := range h.plan.Spec.Setpoints {
		failure := h.checkSetpoint(ctx, s)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if failure != "" {
			failures = append(failures, failure)
		}
	}
	if failures == nil {
		return nil
	}
	return hold.Because(verdict.HeldAtSetpoint, "%s", strings.Join(failures, "\n")).
		Next("fix what it checks, then run the same command again")
}

// checkSetpoint says how one failed, or returns "".
func (h *Host) checkSetpoint(ctx context.Context, s specs.Setpoint) string {
	spec := h.plan.Spec
	ctx, cancel := context.WithTimeout(ctx, spec.Timeout)
	defer cancel()
	stdout, stderr, err := proc.Run(ctx, filepath.Dir(spec.Path), s.Argv, nil)
	if err == nil {
		return ""
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("timed out after %v", spec.Timeout)
	}
	failure := fmt.Sprintf("%s is red: %v", s.Place, err)
	if said := cmp.Or(strings.TrimSpace(stderr), strings.TrimSpace(stdout)); said != "" {
		failure += ": " + text.Tail(h.pool.Keys.FromError(said), 300)
	}
	return failure
}

func setpointNames(spec *specs.Spec) (names []string) {
	for _, s := range spec.Setpoints {
		names = append(names, s.Name)
	}
	return names
}

// Doubted is the hold of a setpoint that failed after cells were played.
// The journal now has those cells as lost, so a board must be filled from it again.
type Doubted struct{ *verdict.Hold }

func (d Doubted) Unwrap() error { return d.Hold }

// RecordSetpoints checks the setpoints, and notes the result in the journal of a run that has started.
//
// If one fails, all that was played since they last passed counts as lost. Were
// those cells kept, they would be decided on as soon as the fault had gone.
func (h *Host) RecordSetpoints(ctx context.Context, t *admit.Terms, journal *results.Journal) error {
	err := h.CheckSetpoints(ctx)
	started := journal.Header != nil
	if err == nil && started {
		return journal.Vouch(setpointNames(h.plan.Spec))
	}
	failed, isHold := errors.AsType[*verdict.Hold](err)
	if !isHold {
		return err
	}
	// What workers played meanwhile is in doubt too.
	h.forgetOrders()
	// Recorded results were not played in these surroundings.
	doubted := slices.DeleteFunc(journal.Unvouched(), func(key cell.Key) bool {
		return slices.ContainsFunc(t.Plan.Arms, func(a *arm.Arm) bool {
			return a.Name == key.Arm && a.Traits().Recorded
		})
	})
	if !started || len(doubted) == 0 {
		return failed
	}
	if err := journal.Doubt(doubted); err != nil {
		return err
	}
	cells := text.Count(len(doubted), "cell")
	failed.Reason += "\nall that was played since it was green (" + cells + ") counts as lost"
	failed.Next += ", which plays those cells anew"
	return Doubted{failed}
}
