package harness

import (
	"context"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness/memory"
)

// memoryRounds is how many turns in a row may go to memory alone, before its tools are withdrawn for one.
const memoryRounds = 6

type remembering struct {
	inner      chat.Model
	store      *memory.Store
	embeddings *embeddings
	backstage
}

func memoryTool(name string) bool {
	return slices.ContainsFunc(memory.Tools, func(t chat.Tool) bool { return t.Name == name })
}

func (r remembering) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	return r.converse(ctx, req, r)
}

func (r remembering) ask(ctx context.Context, req chat.Request, round int) (chat.Reply, error) {
	if pinned := r.store.Pinned(); len(pinned) > 0 {
		words := "Pinned in your memory:\n- " + strings.Join(pinned, "\n- ")
		if !slices.ContainsFunc(req.Messages[req.Start:], byModel) {
			req.Log(chat.Aside{Part: memoryPart, Text: words})
		}
		req = afterSystem(req, words)
	}
	if round < memoryRounds {
		req.Tools = slices.Concat(req.Tools, memory.Tools)
		return r.inner.Reply(ctx, req)
	}
	const note = "its tools are withdrawn for this turn, after too many turns on them alone"
	req.Log(chat.Aside{Part: memoryPart, Text: note})
	req.Mute = req.Mute && len(req.Tools) > 0
	reply, err := r.inner.Reply(ctx, req)
	reply.Calls = withoutOwnCalls(req, reply.Calls, memoryPart, func(c chat.Call) bool { return memoryTool(c.Name) })
	return reply, err
}

func (r remembering) answer(ctx context.Context, req chat.Request, call chat.Call, _ int) (*chat.Aside, error) {
	if !memoryTool(call.Name) {
		return nil, nil
	}
	result, bad, err := r.store.Call(call.Name, call.Arguments, r.embeddings.similarity(ctx, memoryPart, req.Log))
	return &chat.Aside{Part: memoryPart, Text: result, Bad: bad}, err
}
