package conversation

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/provider"
)

// who begins the cause of each of the user's faults.
const who = "the simulated user"

// A caller makes one cell's calls to the user's model, counts them, and turns their faults into losses.
type caller struct {
	model    chat.Model
	patience time.Duration
	redrawn  func(chat.Redraw)

	took    cell.UserCalls
	retries int
}

func newCaller(role Role) *caller {
	took := cell.UserCalls{Model: role.ModelHash}
	return &caller{model: role.Model, patience: role.Patience, redrawn: role.Redrawn, took: took}
}

// ask gives the model's turn. The cell's timeout is the arm's, so it stands still meanwhile.
func (c *caller) ask(ctx context.Context, req chat.Request) (string, error) {
	defer limit.Pause(ctx)()
	limited, cancel := limit.WithTimeout(ctx, c.patience)
	defer cancel()
	req.Redrawn = func(r chat.Redraw) {
		r.Cause = who + ": " + r.Cause
		c.redrawn(r)
	}
	reply, err := c.model.Reply(limited, req)
	c.retries += reply.Retries
	if err != nil {
		return "", cmp.Or(ctx.Err(), lossOf(err))
	}
	c.charge(reply)
	empty := strings.TrimSpace(reply.Text) == ""
	switch {
	case reply.Finish == chat.Overflowed:
		return "", unusable("overflowed its model's context", "give the user a longer context, or fewer turns")
	case reply.Finish == chat.Refused:
		return "", unusable("was refused by its model", "reword the brief, or give the user another model")
	case reply.Finish == chat.CutOff && empty:
		return "", unusable("was cut off before any text", "raise the token limit in the params of the user's model")
	case empty:
		return "", unusable("said nothing", "give the user another model")
	}
	c.took.Truncated = c.took.Truncated || reply.Finish == chat.CutOff
	return reply.Text, nil
}

func (c *caller) charge(reply chat.Reply) {
	c.took.Calls++
	c.took.Usage = c.took.Plus(reply.Usage)
	c.took.Served = cmp.Or(reply.Served, c.took.Served)
}

// unusable is the loss of a call that brought no turn, and that nothing has tried again yet.
func unusable(what, way string) *chat.Loss {
	return &chat.Loss{Cause: who + " " + what, Kind: who + " " + what, Way: way, Passing: true}
}

func lossOf(err error) error {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return unusable("did not answer within the timeout", "raise the spec's timeout, or lower its concurrency")
	case errors.Is(err, provider.ErrFlood):
		return unusable("passed the limit on a reply's size", "set a token limit in the params of the user's model")
	}
	return Named(err)
}

// Named says of a loss that it is the simulated user's, and not an arm's. It gives any other error as it is.
func Named(err error) error {
	loss, lost := errors.AsType[*chat.Loss](err)
	if !lost {
		return err
	}
	named := *loss
	named.Cause = who + ": " + loss.Cause
	named.Kind = who + ": " + cmp.Or(loss.Kind, "its call failed")
	return &named
}

// blame marks a loss that the arm's words may have caused. A model that is down or unfit fails on any words,
// so it must first give a turn for a neutral request, which holds nothing of the arm's.
func (c *caller) blame(ctx context.Context, err error, neutral chat.Request) error {
	loss, lost := errors.AsType[*chat.Loss](err)
	if !lost || loss.Fatal || loss.Free {
		return err
	}
	// Its words are not used, so its own retries erase nothing.
	probe := &caller{model: c.model, patience: c.patience, redrawn: func(chat.Redraw) {}, took: c.took}
	_, failedToo := probe.ask(ctx, neutral)
	c.took = probe.took

	sorted := *loss
	sorted.MayBeArms = failedToo == nil
	sorted.Passing = failedToo == nil
	return &sorted
}
