package scene

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
)

// Corrected returns a done play's stored scores as today's checks give them, or nil if that changes none.
//
// It runs no program. A text check is made again, and a 0 from a checker that never ran becomes absent.
func (s *Scene) Corrected(play cell.Play, stored []cell.Score) (corrected []cell.Score) {
	if play.Status != cell.Done {
		return nil
	}
	at := scoring{Play: play, of: s.Case(play.CaseID)}
	for n, before := range stored {
		c := s.checks.find(before.Axis)
		if c == nil {
			continue
		}
		now := c.corrected(at, before)
		if now.Same(before) {
			continue
		}
		if corrected == nil {
			corrected = slices.Clone(stored)
		}
		corrected[n] = now
	}
	return corrected
}

func (c *check) corrected(at scoring, before cell.Score) cell.Score {
	if c.text != nil {
		if score, settled := c.scoreUnseen(at); settled {
			return score
		}
		return c.scoreText(at)
	}
	wasFailed := before.Value != nil && *before.Value == 0
	if c.neverRan != nil && c.binary && wasFailed && c.neverRan(before.Why) {
		return cell.Score{Axis: c.Name, Why: couldNotLoad + before.Why}
	}
	return before
}
