package scene

import (
	"context"
	"errors"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/mcp"
)

// timedTools are those of any server, whose calls add to the seconds of the cell.
type timedTools struct {
	*mcp.Client
	took *time.Duration
}

func (t timedTools) Call(ctx context.Context, tool, arguments string) (cell.Outcome, error) {
	began := time.Now()
	defer func() { *t.took += time.Since(began) }()
	return t.Client.Call(ctx, tool, arguments)
}

// sceneTools are those of a scene's server. They have a timeout of their own, and a failure loses the cell.
type sceneTools struct {
	timedTools
	patience time.Duration
}

func (t sceneTools) Call(ctx context.Context, tool, arguments string) (cell.Outcome, error) {
	defer limit.Pause(ctx)()
	limited, cancel := context.WithTimeout(ctx, t.patience)
	defer cancel()
	wasCrowded := t.Server().Watch()
	outcome, err := t.timedTools.Call(limited, tool, arguments)
	crowded := wasCrowded()
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = &mcp.Failure{Server: t.Server(), What: "did not answer within the timeout", Way: "fix the server"}
	}
	failure, failed := errors.AsType[*mcp.Failure](err)
	if !failed {
		return outcome, err
	}
	loss := lossOf(failure)
	switch {
	case failure.Lasting, failure.TurnedAway:
	case crowded:
		loss.Cause += " (other cells were calling it too)"
		loss.Way = "lower the spec's concurrency; at 1, a call that always does this fails its cell"
	default:
		// It had answered as the cell began, so it may have been this call that it failed on.
		loss.MayBeArms = true
	}
	return outcome, loss
}

func lossOf(f *mcp.Failure) *chat.Loss {
	return &chat.Loss{Cause: f.Error(), Kind: f.Kind(), Way: f.Way, Fatal: f.Lasting, Passing: !f.Lasting}
}

// lossOfServer gives any other error as it is.
func lossOfServer(err error) error {
	if failure, failed := errors.AsType[*mcp.Failure](err); failed {
		return lossOf(failure)
	}
	return err
}

// connectInTime is for a server that is started outside any arm's time.
func connectInTime(ctx context.Context, server *mcp.Server, workdir string, env Env) (*mcp.Client, error) {
	patient, cancel := env.withPatience(ctx)
	defer cancel()
	client, err := env.Servers.Connect(patient, server, workdir)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		const way = "check that it speaks MCP, and needs no answer from a person in order to start"
		return nil, &mcp.Failure{Server: server, What: "did not list its tools within the timeout", Way: way}
	}
	return client, err
}

// armTools are those of an arm's own server, which has only the arm's timeout.
type armTools struct{ timedTools }

func (t armTools) Call(ctx context.Context, tool, arguments string) (cell.Outcome, error) {
	outcome, err := t.timedTools.Call(ctx, tool, arguments)
	return outcome, asArmsOwn(err)
}

// asArmsOwn leaves the failure of an arm's server to fail the cell.
// One that was not there, or was busy, has done nothing for the arm, and so loses the cell as a model's server would.
func asArmsOwn(err error) error {
	if failure, failed := errors.AsType[*mcp.Failure](err); failed && (failure.Lasting || failure.TurnedAway) {
		return lossOf(failure)
	}
	return err
}
