package scene

import (
	"context"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/trace"
)

var _ cell.Scorer = (*Scene)(nil)

// Score measures a play on the scene's axes and the built-in ones. A check that
// breaks gives an absent score; the error is for what must end the run.
func (s *Scene) Score(ctx context.Context, play cell.Play) ([]cell.Score, error) {
	scores := make([]cell.Score, 0, len(s.checks)+3)
	at := sitting{Play: play, of: s.Case(play.CaseID)}
	if s.World != nil {
		at.replay = s.replayOnce(ctx, play)
	}
	for _, c := range s.checks {
		score := cell.Score{Axis: c.Name}
		if play.Status == cell.Done {
			var err error
			if score, err = c.score(ctx, at); err != nil {
				return nil, err
			}
		}
		scores = append(scores, score)
	}
	scores = append(append(scores, s.process(at)...), s.kept(at)...)
	if play.Status != cell.Done || play.Overflowed {
		// A cell that was cut short must not look cheap.
		return append(scores, cell.Score{Axis: cell.Tokens}, cell.Score{Axis: cell.Cost}, cell.Score{Axis: cell.Seconds}), nil
	}
	seconds := new(play.Seconds)
	if play.Recorded && play.Seconds == 0 {
		seconds = nil
	}
	return append(scores,
		cell.Score{Axis: cell.Tokens, Value: play.Tokens},
		cell.Score{Axis: cell.Cost, Value: play.Cost},
		cell.Score{Axis: cell.Seconds, Value: seconds}), nil
}

// process gives no score to an arm that did not show its work, which must not pass for tidy.
func (s *Scene) process(at sitting) (scores []cell.Score) {
	if len(s.Process) == 0 || at.Opaque || at.Recorded && len(at.Events) == 0 {
		return nil
	}
	counts := trace.Count(at.Events[min(len(at.Events), at.History):], at.Ending == cell.Spent)
	trace.CountAsides(counts, at.Asides)
	for _, axis := range s.Process {
		score := cell.Score{Axis: axis}
		if at.Status == cell.Done && !at.Overflowed {
			score.Value = new(counts[axis])
		}
		scores = append(scores, score)
	}
	return scores
}

// kept is 1 on both axes for a model that was sent everything.
func (s *Scene) kept(at sitting) (scores []cell.Score) {
	for i := 0; at.Kept != nil && i < len(s.Kept); i++ {
		score, part, whole := cell.Score{Axis: s.Kept[i]}, at.Kept.Sent, at.Kept.Whole
		if score.Axis == cell.ExactKeep {
			part, whole = at.Kept.Exact, at.Kept.Values
		}
		if at.Status == cell.Done && !at.Overflowed {
			if score.Value = new(1.0); part < whole {
				*score.Value = float64(part) / float64(whole)
			}
		}
		scores = append(scores, score)
	}
	return scores
}

// Explain says what a text check made of a reply and what it wanted.
// It is empty for any other axis.
func (s *Scene) Explain(axis string, play cell.Play) string {
	c := s.check(axis)
	if c == nil || c.test == nil {
		return ""
	}
	wanted := "expected " + c.Check
	if c.Check != "json_schema" {
		wanted += " " + text.Excerpt(c.expected.fill(s.Case(play.CaseID).Row))
	}
	got, found := c.extracted(play.Text)
	switch {
	case !found:
		return "extract matched nothing, " + wanted
	case c.Check == "number":
		if got = lastNumber(got); got == "" {
			return "found no number, " + wanted
		}
	case c.extract == nil:
		return wanted
	}
	return "extracted " + text.Excerpt(got) + ", " + wanted
}
