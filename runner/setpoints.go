package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// red runs every setpoint, and says what is wrong with those that do not exit 0.
func (l *line) red(ctx context.Context) (string, error) {
	var faults []string
	for _, s := range l.Spec.Setpoints {
		brief, cancel := context.WithTimeout(ctx, l.Spec.Timeout)
		stdout, stderr, err := proc.Run(brief, filepath.Dir(l.Spec.Path), s.Argv, nil)
		if cancel(); ctx.Err() != nil {
			return "", ctx.Err()
		} else if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("timed out after %v", l.Spec.Timeout)
		}
		if err == nil {
			continue
		}
		fault := fmt.Sprintf("%s: %v", s.Place, err)
		if said := cmp.Or(strings.TrimSpace(stderr), strings.TrimSpace(stdout)); said != "" {
			fault += ": " + text.Tail(l.Keys().FromError(said), 300)
		}
		faults = append(faults, fault)
	}
	return strings.Join(faults, "\n"), nil
}

// setpointsFirst also stands for the check after a grid that was killed as it ended.
// A run that waits only for labels has had that check, and its surroundings may be gone.
func (l *line) setpointsFirst(ctx context.Context) error {
	if end := l.ledger.LastEnd(l.journal.ID()); l.final != nil || l.reopened || end != nil && end.Record.Verdict == verdict.HeldForLabelling && l.looks() == 1 {
		return nil
	}
	return l.setpointsBefore(ctx)
}

func (l *line) setpointsBefore(ctx context.Context) error {
	faults, err := l.red(ctx)
	if l.green = faults == "" && err == nil; faults == "" {
		return err
	}
	return held(verdict.HeldAtSetpoint, "mend what it checks, then run the same command again", "a setpoint is red before the grid\n%s", faults)
}

// setpointsAfter counts as lost the cells that were done since the setpoints were
// last green. Kept, they would be decided on as soon as the fault had passed.
func (l *line) setpointsAfter(ctx context.Context, played []int) error {
	if ctx.Err() != nil {
		return nil
	}
	faults, err := l.red(ctx)
	if faults == "" {
		return err
	}
	var doubted []cell.Key
	for _, i := range played {
		if l.board.cells[i].status == cell.Done && !l.Arms[i%l.board.arms].Recorded() {
			doubted = append(doubted, l.board.key(i))
		}
	}
	if len(doubted) > 0 {
		if err := cmp.Or(l.journal.Doubt(doubted), l.resumed()); err != nil {
			return err
		}
	}
	return held(verdict.HeldAtSetpoint, "mend what it checks, then run the same command again, which plays those cells anew",
		"a setpoint turned red during the grid, so what was played since it was green (%s) counts as lost\n%s", text.Count(len(doubted), "cell"), faults)
}
