package scene

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/conversation"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/visit"
	"github.com/masterwork/masterwork/internal/world"
)

// A turnsVisit wraps the visit of a cell that is played in turns. Each setting joins it with its own part.
type turnsVisit struct {
	Visit
	job   cell.Job
	env   Env
	parts visit.Parts

	// begun is nil until the arm has entered.
	begun *visit.Visit
	// clients are the cell's connections to servers, the scene's and the arm's.
	clients []*mcp.Client
	// inCalls is how long they have taken over its calls.
	inCalls time.Duration

	user *conversation.Simulated // nil without one
	// redraws are the user's.
	redraws chat.RedrawLog
}

// suitsTurns refuses an arm that is played elsewhere, and so never met the scene's world, user or servers.
func suitsTurns(a *arm.Arm, s *Scene, place string) error {
	if !a.Traits().Recorded {
		return nil
	}
	return fault.At(place, "the arm %s is recorded, so it cannot play the scene %s", a.Name, s.Name).
		Hint("give it a scene with only cases and axes")
}

func enterTurns(ctx context.Context, s *Scene, inner Visit, env Env) (Visit, error) {
	job := inner.Job()
	v := &turnsVisit{Visit: inner, job: job, env: env, redraws: chat.RedrawLog{Keep: job.KeepRedraw}}
	v.parts = visit.Parts{History: job.History, Question: job.Input, Rehearse: job.Rehearse}
	if err := s.Setting.join(ctx, v); err != nil {
		v.Close()
		return nil, err
	}
	v.job.Enter = v.begin
	return v, nil
}

func (v *turnsVisit) Job() cell.Job { return v.job }

// begin is called in the arm's time, which its own servers take to start.
func (v *turnsVisit) begin(ctx context.Context) (cell.Visit, error) {
	for _, server := range v.env.Arm.Servers {
		client, err := v.env.Servers.Connect(ctx, server, v.job.Dir)
		if err != nil {
			return nil, asArmsOwn(err)
		}
		v.clients = append(v.clients, client)
		v.parts.Servers = append(v.parts.Servers, armTools{timedTools{client, &v.inCalls}})
	}
	var err error
	v.begun, err = visit.Begin(ctx, v.parts)
	if err != nil {
		return nil, err
	}
	return v.begun, nil
}

// Leave stops the servers first, so that all their writes are in the workdir when its changes are taken.
func (v *turnsVisit) Leave(play cell.Play, err error) (cell.Play, error) {
	for _, client := range v.clients {
		play.MCPTools = append(play.MCPTools, chat.ToolNames(client.Tools())...)
	}
	v.closeClients()
	if v.env.Arm.Traits().UsesTools {
		// A model's seconds are those of its replies. A program's have its calls in them already.
		play.Seconds += v.inCalls.Seconds()
	}
	if v.parts.User != nil {
		v.enterConversation(&play)
	}
	err = v.settle(&play, err)
	return v.Visit.Leave(play, err)
}

// enterConversation also makes the play's text the last thing that the user was told.
func (v *turnsVisit) enterConversation(play *cell.Play) {
	play.Conversation = &cell.Conversation{}
	if v.begun != nil {
		*play.Conversation = v.begun.Conversation()
	}
	if replies := play.Conversation.Replies; len(replies) > 0 {
		play.Text = play.Events[replies[len(replies)-1]].Content
	}
	if v.user != nil {
		calls, retries := v.user.Calls()
		play.Conversation.User = &calls
		play.Retries += retries
		play.Redraws = append(play.Redraws, v.redraws.Unkept...)
	}
}

// settle says in the play how it ended, and returns what is left of its error.
// A world that broke fails the cell, and keeps its error: playing it again could erase what the arm did.
func (v *turnsVisit) settle(play *cell.Play, err error) error {
	broken, worldBroke := errors.AsType[world.Broken](err)
	failure, serverFailed := errors.AsType[*mcp.Failure](err)
	switch {
	case worldBroke:
		play.Status = cell.Failed
		play.Reason = "the world broke on the arm's turn: " + fault.FirstLine(broken)
		play.Broken = true
		return fault.Within(v.job.String(), err)
	case serverFailed: // it is the arm's, since the failure of a scene's server is a loss
		play.Status = cell.Failed
		play.Reason = failure.Error()
		return nil
	case play.Ending == cell.Spent && play.MCPTools != nil, play.Ending == cell.Spent && v.parts.World == nil:
		play.Reason = "the budget of calls was spent"
	case play.Ending == cell.Spent:
		play.Reason = "the world's budget was spent"
	case play.Ending == cell.OutOfTurns:
		play.Reason = "the user's turns ran out"
	}
	return err
}

func (v *turnsVisit) closeClients() {
	var closing sync.WaitGroup
	for _, client := range v.clients {
		closing.Go(client.Close)
	}
	closing.Wait()
	v.clients = nil
}

func (v *turnsVisit) Close() {
	v.closeClients()
	v.Visit.Close()
}
