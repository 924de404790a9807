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

func (p modelPlayer) Play(ctx context.Context, job cell.Job) (play cell.Play, err error) {
	p.model, play = p.Harness.ForCell(p.model), cell.Play{Key: job.Key, Status: cell.Done}
	if job.CountKept {
		play.Kept = &chat.Kept{}
	}
	if job.Enter != nil {
		err = p.work(ctx, job, &play)
	} else {
		err = p.answer(ctx, job, &play)
	}
	// With one turn's tokens unknown, the sum of the rest would look cheap.
	for _, e := range play.Transcript() {
		if e.Seconds != nil && e.Tokens == nil && (job.Enter != nil || play.Asides != nil) {
			play.Usage = chat.Usage{}
		}
	}
	return play, err
}

func (p modelPlayer) answer(ctx context.Context, job cell.Job, play *cell.Play) error {
	question, preamble := p.Ask(job.Input), p.Preamble()
	play.Events, play.History = opening(job, question.Content), len(job.History)
	req := chat.Request{Messages: append(append(preamble, job.History...), question), Start: len(preamble), Seed: job.SamplingSeed, Rehearse: job.Rehearse}
	reply, answered, err := p.turn(ctx, play, req, len(play.Events))
	if answered {
		play.Text, play.Events = reply.Text, append(play.Events, cell.Turn(reply)...)
	}
	return err
}

// turn makes one request after so many events, and enters on the play what it took and how it ended.
func (p modelPlayer) turn(ctx context.Context, play *cell.Play, req chat.Request, events int) (reply chat.Reply, answered bool, err error) {
	if p.Harness.Hash != "" {
		req.Log = func(a chat.Aside) {
			if play.Note(events, a); a.Turn != nil {
				play.Retries += a.Turn.Retries
				charge(play, *a.Turn)
			}
		}
	}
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
	charge(play, reply)
	return reply, true, nil
}

func charge(play *cell.Play, reply chat.Reply) {
	play.Seconds, play.Leaked = play.Seconds+reply.Seconds, play.Leaked || reply.Leaked
	if play.Usage = play.Plus(reply.Usage); reply.Served != "" {
		play.Served = reply.Served
	}
}
