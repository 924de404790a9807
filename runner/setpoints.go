package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// setpointsFirst is also the check after a grid that was cut short. A run that
// waits only for labels has had that, and its surroundings may be gone.
func (l *line) setpointsFirst(ctx context.Context) error {
	if end := l.ledger.LastEnd(l.journal.ID()); l.final != nil || l.reopened || end != nil && end.Record.Verdict == verdict.HeldForLabelling {
		return nil
	} else if l.dry {
		return l.cast.CheckSetpoints(ctx)
	}
	return l.setpoints(ctx)
}

// setpoints counts as lost, if one is red, all that was played since they were green.
// Kept, those cells would be decided on as soon as the fault had passed.
func (l *line) setpoints(ctx context.Context) error {
	err := l.cast.CheckSetpoints(ctx)
	h, red := errors.AsType[*verdict.Hold](err)
	if red {
		l.rise() // what workers played meanwhile is in doubt too
	}
	if l.green = err == nil; l.journal.Header == nil || !red && err != nil {
		return err
	} else if !red {
		return l.vouch()
	}
	doubted := slices.DeleteFunc(l.journal.Unvouched(), func(key cell.Key) bool {
		return slices.ContainsFunc(l.Arms, func(a *arm.Arm) bool { return a.Name == key.Arm && a.Traits().Recorded })
	})
	if len(doubted) == 0 {
		return h
	}
	h.Reason += "\nall that was played since it was green (" + text.Count(len(doubted), "cell") + ") counts as lost"
	h.Next += ", which plays those cells anew"
	return cmp.Or(l.journal.Doubt(doubted), l.resumed(), error(h))
}

// vouch notes in the journal that the setpoints are green.
func (l *line) vouch() error {
	var names []string
	for _, s := range l.Spec.Setpoints {
		names = append(names, s.Name)
	}
	return l.journal.Vouch(names)
}
