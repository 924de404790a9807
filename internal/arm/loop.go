package arm

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/world"
)

// work is the tool loop. A world that breaks on the arm's turn fails the cell,
// and gives its error too: playing it again could erase what the arm did.
func (p modelPlayer) work(ctx context.Context, job cell.Job, play *cell.Play) error {
	visit, err := job.Enter(ctx)
	if err != nil {
		return err
	}
	defer func() { play.Events = visit.Events() }()

	var well *bool // the simulated model draws once for the whole cell
	req := chat.Request{
		Messages: append(p.Preamble(), p.Ask(visit.Events()[0].Content)), Start: len(p.Preamble()),
		Tools: visit.Tools(), Seed: job.SamplingSeed,
		Rehearse: func(drawn bool) (chat.Message, error) {
			well = cmp.Or(well, &drawn)
			return visit.Rehearse(ctx, *well)
		},
	}
	for play.Ending == "" {
		reply, answered, err := p.turn(ctx, play, req, len(visit.Events()))
		if !answered || play.Status != cell.Done {
			return err
		}
		if strings.TrimSpace(reply.Text) != "" {
			play.Text = reply.Text
		}
		var answer []cell.Event
		answer, play.Ending, err = visit.Take(ctx, cell.Turn(reply))
		if broken, ok := errors.AsType[world.Broken](err); ok {
			cause, _, _ := strings.Cut(broken.Error(), "\n")
			play.Status, play.Broken, play.Reason = cell.Failed, true, "the world broke on the arm's turn: "+cause
			return fault.Within(job.String(), err)
		}
		if err != nil {
			return err
		}
		req.Messages = p.extend(req.Messages, reply, answer)
	}
	if play.Ending == cell.Spent {
		play.Reason = "the world's budget was spent"
	}
	return nil
}

// extend adds a turn and the world's answer to the conversation, or starts a fresh one.
func (p modelPlayer) extend(messages []chat.Message, reply chat.Reply, answer []cell.Event) []chat.Message {
	messages = append(messages, reply.Turn())
	for i, e := range answer {
		switch e.Type {
		case cell.Episode:
			return append(p.Preamble(), p.Ask(e.Content))
		case cell.ToolResult:
			messages = append(messages, chat.Message{Role: chat.Result, Content: e.Content, CallID: reply.Calls[i].ID, Bad: e.Bad})
		default:
			messages = append(messages, chat.Message{Role: chat.User, Content: e.Content})
		}
	}
	return messages
}
