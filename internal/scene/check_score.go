package scene

import (
	"context"
	"errors"
	"fmt"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
)

// score gives a done play its score on one axis. The error is for what must end the run.
func (c *check) score(ctx context.Context, at scoring, env Env) (cell.Score, error) {
	if score, settled := c.scoreUnseen(at); settled {
		return score, nil
	}
	if c.text != nil {
		return c.scoreText(at), nil
	}
	if c.runsProgram && at.setting.restore != nil {
		if err := at.setting.restore(); err != nil {
			return cell.Score{Axis: c.Name, Why: err.Error()}, ctx.Err()
		}
	}
	if !c.instant {
		var cancel context.CancelFunc
		ctx, cancel = env.withTimeFor(ctx, c.checkTraits)
		defer cancel()
	}
	value, err := c.measure(ctx, at)

	score := cell.Score{Axis: c.Name}
	if said, ok := errors.AsType[withReason](err); ok {
		score.Why, score.Traceback = said.words, said.traceback
		err = nil
	}
	if err == nil {
		err = c.vetValue(value)
	}
	why, isAbsent := errors.AsType[absent](err)
	switch {
	case err == nil:
		score.Value = &value
	case errors.Is(err, errUnlabelled):
	case !isAbsent || errors.Is(ctx.Err(), context.Canceled):
		return cell.Score{}, fault.Within(c.Place, err)
	case c.timed && errors.Is(why.error, context.DeadlineExceeded):
		score.TimedOut = true
		score.Why = fmt.Sprintf("the check timed out after %v", env.Patience)
	default:
		score.Why = why.Error()
	}
	return score, nil
}

// scoreUnseen settles the score of a play whose reply is not to be looked at.
func (c *check) scoreUnseen(at scoring) (score cell.Score, settled bool) {
	score.Axis = c.Name
	needsNoReply := c.reported || c.readsEvents && len(at.Events) > 0 || c.OverAll && cell.Replies(&at.Play) != nil
	switch unfit := c.unfit(at.of.Row); {
	case c.pairwise && (at.Overflowed || at.Leaked):
		// It loses the pair, unless the other reply is as bad. The board works that out.
	case at.Overflowed || at.Leaked:
		score.Value = new(c.worst()) // or lacks would reward saying nothing
	case at.Recorded && at.Text == "" && !needsNoReply:
		score.Why = "the results hold no reply to check"
	case unfit != nil:
		score.Why = fault.FirstLine(unfit)
	default:
		return score, false
	}
	return score, true
}

func (c *check) vetValue(value float64) error {
	inRange := c.Min <= value && value <= c.Max // which NaN is not
	switch {
	case !inRange:
		return absent{fmt.Errorf("%v is outside the axis's range [%v, %v]", value, c.Min, c.Max)}
	case c.Pass.Tries() > 0 && value != 0 && value != 1:
		return absent{fmt.Errorf("%v is neither 1 nor 0, and the axis has pass", value)}
	}
	return nil
}
