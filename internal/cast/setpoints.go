package cast

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// CheckSetpoints runs each, and gives a [verdict.Hold] unless all exit 0.
func (c *Cast) CheckSetpoints(ctx context.Context) error {
	spec := c.plan.Spec
	var faults []string
	for _, s := range spec.Setpoints {
		brief, cancel := context.WithTimeout(ctx, spec.Timeout)
		stdout, stderr, err := proc.Run(brief, filepath.Dir(spec.Path), s.Argv, nil)
		if cancel(); ctx.Err() != nil {
			return ctx.Err()
		} else if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("timed out after %v", spec.Timeout)
		}
		if err == nil {
			continue
		}
		fault := fmt.Sprintf("%s is red: %v", s.Place, err)
		if said := cmp.Or(strings.TrimSpace(stderr), strings.TrimSpace(stdout)); said != "" {
			fault += ": " + text.Tail(c.pool.Keys.FromError(said), 300)
		}
		faults = append(faults, fault)
	}
	if faults == nil {
		return nil
	}
	return &verdict.Hold{Verdict: verdict.HeldAtSetpoint, Reason: strings.Join(faults, "\n"), Next: "mend what it checks, then run the same command again"}
}
