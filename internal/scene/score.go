package scene

import (
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/trace"
)

// Score measures a play on the scene's axes and the built-in ones. A check that
// breaks gives an absent score; the error is for what must end the run.
// If the play's workdir no longer stands, Score makes it again, and removes it afterwards.
func (s *Scene) Score(ctx context.Context, play cell.Play, env Env) ([]cell.Score, error) {
	if play.Scores != nil {
		// A worker leaves the server axes out, as only the run knows which it began with.
		return appendServer(slices.Clip(play.Scores), s.ServerAxes, &play), nil
	}
	at, err := beginScoring(ctx, s, play, env)
	if err != nil {
		return nil, err
	}
	defer at.end()
	return scoreAll(ctx, s, at, env)
}

// Audit is [Scene.Score] for a stored play. It also says where a replay left the stored events, if it did.
func (s *Scene) Audit(ctx context.Context, play cell.Play, env Env) (scores []cell.Score, departure string, err error) {
	at, err := beginScoring(ctx, s, play, env)
	if err != nil {
		return nil, "", err
	}
	defer at.end()
	if at.setting.departure != nil {
		departure, err = at.setting.departure()
		if err != nil {
			return nil, "", err
		}
	}
	scores, err = scoreAll(ctx, s, at, env)
	return scores, departure, err
}

func beginScoring(ctx context.Context, s *Scene, play cell.Play, env Env) (at scoring, err error) {
	at = scoring{Play: play, of: s.Case(play.CaseID), env: env, hasImages: s.Images != ""}
	if play.Status == cell.Done {
		at.setting, err = s.Setting.revisit(ctx, play, env)
	}
	return at, err
}

func (at *scoring) end() {
	if at.setting.close != nil {
		at.setting.close()
	}
}

func scoreAll(ctx context.Context, s *Scene, at scoring, env Env) (scores []cell.Score, err error) {
	scores = make([]cell.Score, 0, len(s.checks)+3+len(s.ServerAxes))
	for _, c := range s.checks {
		score := cell.Score{Axis: c.Name}
		if at.Status == cell.Done {
			score, err = c.score(ctx, at, env)
			if err != nil {
				return nil, err
			}
		}
		scores = append(scores, score)
	}
	scores = appendProcess(scores, s.Process, &at.Play)
	scores = appendKept(scores, s.Kept, &at.Play)
	scores = appendSkillsUsed(scores, s, &at.Play)
	scores = appendBuiltIn(scores, &at.Play)
	return appendServer(scores, s.ServerAxes, &at.Play), nil
}

// cutShort reports whether a play ended before the arm was through. It must not then look cheap or tidy.
func cutShort(play *cell.Play) bool { return play.Status != cell.Done || play.Overflowed }

// hidesWork reports whether a play's events may lack calls that its arm made.
func hidesWork(play *cell.Play) bool { return play.Opaque || play.Recorded && len(play.Events) == 0 }

// appendProcess gives no score to an arm that did not show its work, which must not pass for tidy.
// The user's turns are known of any arm.
func appendProcess(scores []cell.Score, axes []string, play *cell.Play) []cell.Score {
	if len(axes) == 0 {
		return scores
	}
	counts := trace.CountPlay(play)
	resultsUnseen := play.Through != nil && play.Through.ResultsUnseen
	for _, axis := range axes {
		if axis == cell.FalseDone {
			scores = appendFalseDone(scores, play)
			continue
		}
		if hidesWork(play) && axis != cell.UserTurns {
			continue
		}
		score := cell.Score{Axis: axis}
		needsResults := axis == cell.Repeats || axis == cell.BadCalls
		if !cutShort(play) && (!needsResults || !resultsUnseen) {
			score.Value = new(counts[axis])
		}
		scores = append(scores, score)
	}
	return scores
}

// appendFalseDone gives no score to a play that no done_check has looked at, which must not pass for a green one.
func appendFalseDone(scores []cell.Score, play *cell.Play) []cell.Score {
	if play.FalseDone == nil || cutShort(play) {
		return scores
	}
	return append(scores, cell.Score{Axis: cell.FalseDone, Value: new(float64(*play.FalseDone))})
}

// appendKept gives 1 on both axes to a model that was sent everything.
func appendKept(scores []cell.Score, axes []string, play *cell.Play) []cell.Score {
	if play.Kept == nil {
		return scores
	}
	for _, axis := range axes {
		part, whole := play.Kept.Sent, play.Kept.Whole
		if axis == cell.ExactKeep {
			part, whole = play.Kept.Exact, play.Kept.Values
		}
		score := cell.Score{Axis: axis}
		switch {
		case cutShort(play):
		case part < whole:
			score.Value = new(float64(part) / float64(whole))
		default:
			score.Value = new(1.0)
		}
		scores = append(scores, score)
	}
	return scores
}

func appendBuiltIn(scores []cell.Score, play *cell.Play) []cell.Score {
	var tokens, cost, seconds *float64
	if !cutShort(play) {
		tokens, cost = play.Tokens, play.Cost
		// Some tools record no time, and that of a stored play is of another day.
		if untimed := play.Recorded && play.Seconds == 0; !untimed && !play.Receipt.Reused() {
			seconds = new(play.Seconds)
		}
	}
	return append(scores,
		cell.Score{Axis: cell.Tokens, Value: tokens},
		cell.Score{Axis: cell.Cost, Value: cost},
		cell.Score{Axis: cell.Seconds, Value: seconds})
}
