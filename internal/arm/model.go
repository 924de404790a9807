package arm

import (
	"context"
	"errors"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/provider"
)

type modelPlayer struct {
	*Arm
	model chat.Model
}

func (p modelPlayer) Play(ctx context.Context, job cell.Job) (cell.Play, error) {
	if job.Enter != nil {
		return p.work(ctx, job)
	}
	question := p.ask(job.Input)
	play := cell.Play{Key: job.Key, Status: cell.Done, Events: opening(job, question.Content), History: len(job.History)}
	messages := append(append(p.Preamble(), job.History...), question)
	reply, answered, err := p.turn(ctx, &play, chat.Request{Messages: messages, Seed: job.SamplingSeed, Rehearse: job.Rehearse})
	if answered {
		play.Text, play.Events = reply.Text, append(play.Events, cell.Turn(reply)...)
	}
	return play, err
}

func (p modelPlayer) ask(input string) chat.Message {
	if p.Spec.User != "" {
		input = strings.ReplaceAll(p.Spec.User, "{{input}}", input)
	}
	return chat.Message{Role: chat.User, Content: input}
}

// turn makes one request, and enters on the play what it took and how it ended.
func (p modelPlayer) turn(ctx context.Context, play *cell.Play, req chat.Request) (reply chat.Reply, answered bool, err error) {
	reply, err = p.model.Reply(ctx, req)
	play.Retries += reply.Retries
	switch {
	case errors.Is(err, provider.ErrFlood):
		play.Status, play.Reason = cell.Failed, err.Error()+"; set max_tokens in the model's params"
		return reply, false, nil
	case err != nil:
		return reply, false, err
	case reply.Finish == chat.Overflowed:
		play.Overflowed, play.Reason = true, "the request did not fit the model's context"
		return reply, false, nil
	case reply.Finish == chat.Refused:
		play.Reason = "the model refused"
	case reply.Finish == chat.CutOff && strings.TrimSpace(reply.Text) == "" && len(reply.Calls) == 0:
		play.Status, play.Reason = cell.Failed, "the reply was cut off before any text; raise the token limit (max_tokens in the model's params)"
	case reply.Finish == chat.CutOff:
		play.Truncated, play.Reason = true, "the reply was cut off by the token limit"
	}
	play.Seconds, play.Leaked = play.Seconds+reply.Seconds, play.Leaked || reply.Leaked
	if play.Usage = play.Plus(reply.Usage); reply.Served != "" {
		play.Served = reply.Served
	}
	return reply, true, nil
}
