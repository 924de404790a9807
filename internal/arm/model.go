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
	input := job.Input
	if p.Spec.User != "" {
		input = strings.ReplaceAll(p.Spec.User, "{{input}}", input)
	}
	messages := append(append(p.Preamble(), job.History...), chat.Message{Role: chat.User, Content: input})
	reply, err := p.model.Reply(ctx, chat.Request{Messages: messages, Seed: job.SamplingSeed, Rehearse: job.Rehearse})
	play := cell.Play{
		Key: job.Key, Status: cell.Done, Events: opening(job, input), Text: reply.Text,
		Usage: reply.Usage, Seconds: reply.Seconds, Served: reply.Served, Retries: reply.Retries, Leaked: reply.Leaked,
	}
	if errors.Is(err, provider.ErrFlood) {
		play.Status, play.Reason = cell.Failed, err.Error()+"; set max_tokens in the model's params"
		return play, nil
	} else if err != nil {
		return play, err
	}
	switch {
	case reply.Finish == chat.Overflowed:
		play.Overflowed, play.Reason = true, "the request did not fit the model's context"
		return play, nil
	case reply.Finish == chat.Refused:
		play.Reason = "the model refused"
	case reply.Finish == chat.CutOff && strings.TrimSpace(reply.Text) == "":
		play.Status, play.Reason = cell.Failed, "the reply was cut off before any text; raise the token limit (max_tokens in the model's params)"
	case reply.Finish == chat.CutOff:
		play.Truncated, play.Reason = true, "the reply was cut off by the token limit"
	}
	answer(&play, reply.Reasoning)
	return play, nil
}
