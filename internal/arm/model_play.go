package arm

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/provider"
)

type modelPlayer struct {
	kind   *modelKind
	model  chat.Model
	system string
}

func (p modelPlayer) Play(ctx context.Context, job cell.Job) (play cell.Play, err error) {
	calls := &callLog{Model: p.model, redraws: chat.RedrawLog{Keep: job.KeepRedraw}}
	p.model = p.kind.harness.ForCell(calls) // p is this cell's own copy
	play = cell.Play{Key: job.Key, Status: cell.Done}
	if job.CountKept {
		play.Kept = &chat.Kept{}
	}
	if job.Enter != nil {
		err = p.work(ctx, job, &play)
	} else {
		err = p.answer(ctx, job, &play)
	}
	play.Redraws = calls.redraws.Unkept
	play.FirstToken = calls.firstToken
	if calls.answered {
		err = chat.AfterAnswer(err)
	}

	// With one turn's tokens unknown, the sum of the rest would score as cheap.
	// A failed or lost cell gets no score, so it keeps the sum, which was spent.
	scored := err == nil && play.Status == cell.Done
	manyTurns := job.Enter != nil || play.Asides != nil
	if scored && manyTurns && slices.ContainsFunc(play.Transcript(), lacksTokens) {
		play.Usage = chat.Usage{}
	}
	return play, err
}

// A callLog lies between one cell's harness and its model, so that no part can hide a call from it.
type callLog struct {
	chat.Model
	redraws  chat.RedrawLog
	answered bool
	// firstToken is the wait of the first call that was answered.
	firstToken *float64
}

func (c *callLog) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	req.Redrawn = c.redraws.Note
	reply, err := c.Model.Reply(ctx, req)
	if err == nil && !c.answered {
		c.answered, c.firstToken = true, reply.FirstToken
	}
	return reply, err
}

// lacksTokens reports whether an event ends a turn whose tokens are unknown.
func lacksTokens(e cell.Event) bool { return e.Seconds != nil && e.Tokens == nil }

func (p modelPlayer) preamble() []chat.Message { return preamble(p.system, p.kind.examples) }

// answer plays a cell of one question.
func (p modelPlayer) answer(ctx context.Context, job cell.Job, play *cell.Play) error {
	question := p.kind.Ask(job.Input)
	question.Images = job.Images.Encoded()
	play.Events = opening(job, question.Content)
	play.History = len(play.Events) - 1

	preamble := p.preamble()
	req := chat.Request{
		Messages: append(append(preamble, job.History...), question),
		Start:    len(preamble),
		Seed:     job.SamplingSeed,
		Rehearse: rehearseLoads(p.kind.skills, job, job.Rehearse),
	}
	reply, answered, err := p.turn(ctx, play, req, len(play.Events))
	if answered {
		play.Text = reply.Text
		play.Events = append(play.Events, cell.Turn(reply)...)
	}
	return err
}

// work takes turns with a visit, until that ends.
func (p modelPlayer) work(ctx context.Context, job cell.Job, play *cell.Play) error {
	visit, err := job.Enter(ctx)
	if err != nil {
		return chat.BeforeArm(err)
	}
	play.History = len(visit.Events()) - 1
	defer func() { play.Events = visit.Events() }()

	// As under serve, the arm's wording goes round the latest turn of a conversation that has no tools.
	wrapsLatest := job.InConversation && len(visit.Tools()) == 0
	task := chat.Message{Role: chat.User, Content: visit.Task()}
	if !wrapsLatest {
		task = p.kind.Ask(task.Content)
	}
	task.Images = job.Images.Encoded()
	preamble := p.preamble()
	messages := append(append(preamble, job.History...), task)

	var well *bool // the simulated model draws once for the whole cell
	req := chat.Request{
		Start: len(preamble),
		Tools: visit.Tools(),
		Seed:  job.SamplingSeed,
		Rehearse: func(drawn bool) (chat.Message, error) {
			well = cmp.Or(well, &drawn)
			return visit.Rehearse(ctx, *well)
		},
	}
	req.Rehearse = rehearseLoads(p.kind.skills, job, req.Rehearse)
	for play.Ending == "" {
		req.Messages = messages
		if wrapsLatest {
			req.Messages = p.withLatestWrapped(messages)
		}
		reply, answered, err := p.turn(ctx, play, req, len(visit.Events()))
		if !answered || play.Status != cell.Done {
			return err
		}
		if strings.TrimSpace(reply.Text) != "" {
			play.Text = reply.Text
		}
		var answer []cell.Event
		answer, play.Ending, err = visit.Take(ctx, cell.Turn(reply))
		if err != nil {
			return err
		}
		p.tellEnd(play, req, reply, answer, len(visit.Events()))
		messages = p.extend(messages, reply, answer, wrapsLatest)
	}
	return nil
}

// withLatestWrapped copies a conversation, with the arm's wording round its last turn if that is the user's.
func (p modelPlayer) withLatestWrapped(messages []chat.Message) []chat.Message {
	messages = slices.Clone(messages)
	if last := &messages[len(messages)-1]; last.Role == chat.User {
		if p.kind.skills != nil || p.kind.harness.Reflects() {
			// The harness finds what was loaded or recalled by the user's own words, as later requests have them.
			last.Asked = last.Content
		}
		last.Content = p.kind.Ask(last.Content).Content
	}
	return messages
}

// extend adds a turn and the visit's answer to the conversation, or starts a fresh one.
func (p modelPlayer) extend(
	messages []chat.Message, reply chat.Reply, answer []cell.Event, wrapsLatest bool,
) []chat.Message {
	messages = append(messages, reply.Turn())
	for i, e := range answer {
		switch e.Type {
		case cell.Episode:
			if wrapsLatest {
				return append(p.preamble(), chat.Message{Role: chat.User, Content: e.Content})
			}
			return append(p.preamble(), p.kind.Ask(e.Content))
		case cell.ToolResult:
			result := chat.Message{Role: chat.Result, Content: e.Content, CallID: reply.Calls[i].ID, Bad: e.Bad}
			messages = append(messages, result)
		default:
			messages = append(messages, chat.Message{Role: chat.User, Content: e.Content})
		}
	}
	return messages
}

// turn makes one request after so many events, and enters on the play what it took and how it ended.
func (p modelPlayer) turn(
	ctx context.Context, play *cell.Play, req chat.Request, events int,
) (reply chat.Reply, answered bool, err error) {
	var loads []chat.Load
	if p.kind.harness.Hash != "" {
		req.Log = func(aside chat.Aside) {
			play.Note(events, aside)
			if aside.Load != nil {
				loads = append(loads, *aside.Load)
			}
			if aside.Turn != nil {
				play.Retries += aside.Turn.Retries
				charge(play, *aside.Turn)
			}
		}
	}
	reply, err = p.model.Reply(ctx, req)
	play.Retries += reply.Retries
	noteLoads(play, loads, events, reply)
	limitParam := func() string { return p.kind.model.LimitParam() + " in the model's params" }
	switch {
	case errors.Is(err, provider.ErrFlood):
		play.Status, play.Reason = cell.Failed, err.Error()+"; set "+limitParam()
		return reply, false, nil
	case err != nil:
		return reply, false, err
	case reply.Finish == chat.Overflowed:
		play.Overflowed, play.Reason = true, "the request did not fit the model's context"
		return reply, false, nil
	case reply.Finish == chat.Refused:
		play.Reason = "the model refused"
	case reply.Finish == chat.CutOff && strings.TrimSpace(reply.Text) == "" && len(reply.Calls) == 0:
		play.Status = cell.Failed
		play.Reason = "the reply was cut off before any text; raise the token limit (" + limitParam() + ")"
	case reply.Finish == chat.CutOff:
		play.Truncated, play.Reason = true, "the reply was cut off by the token limit"
	}
	charge(play, reply)
	return reply, true, nil
}
