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

// A scene's server and an arm's differ in whose time they take, and in whose fault it is when they fail.

// sceneTools are those of a scene's server. Its time is not the arm's, and its failures lose the cell.
type sceneTools struct {
	*mcp.Client
	patience time.Duration
}

func (t sceneTools) Call(ctx context.Context, tool, arguments string) (cell.Outcome, error) {
	defer limit.Pause(ctx)()
	limited, cancel := context.WithTimeout(ctx, t.patience)
	defer cancel()
	outcome, err := t.Client.Call(limited, tool, arguments)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = &mcp.Failure{Server: t.Server(), What: "did not answer within the timeout", Way: "mend the server"}
	}
	failure, failed := errors.AsType[*mcp.Failure](err)
	if !failed {
		return outcome, err
	}
	// It had answered as the cell began, so it may have been this call that it failed on.
	loss := lossOf(failure)
	loss.MayBeArms = !failure.Lasting && !failure.TurnedAway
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
		const way = "see that it speaks MCP, and needs no answer from a person in order to start"
		return nil, &mcp.Failure{Server: server, What: "did not list its tools within the timeout", Way: way}
	}
	return client, err
}

// armTools are those of an arm's own server, whose time is the arm's.
type armTools struct {
	*mcp.Client
	took *time.Duration
}

func (t armTools) Call(ctx context.Context, tool, arguments string) (cell.Outcome, error) {
	began := time.Now()
	outcome, err := t.Client.Call(ctx, tool, arguments)
	*t.took += time.Since(began)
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
