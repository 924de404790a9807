package provider

import (
	"context"
	"strconv"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/seal"
)

// SimulatedName is the name that the simulated model gives as its own.
const SimulatedName = "simulated"

// simulated plays well with probability Care. The draw depends on the seed and
// on all it is told, so two arms differ by chance as real ones do.
type simulated struct{ *Model }

func (s simulated) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	parts, read := append(make([]string, 0, 8), s.Hash, strconv.Itoa(req.Seed)), 0
	for _, m := range req.Messages {
		parts, read = append(parts, m.Content), read+len(m.Content)
	}
	draw := seal.Sum(parts...).Short() >> 12 // 52 bits
	turn, err := req.Rehearse(float64(draw)/(1<<52) < *s.Care)
	if err != nil {
		return chat.Reply{}, err
	}
	written := len(turn.Content)
	for _, c := range turn.Calls {
		written += len(c.Name) + len(c.Arguments)
	}
	input, output := float64((read+3)/4), float64((written+3)/4) // about four bytes a token
	return chat.Reply{
		Text: turn.Content, Calls: turn.Calls, Served: SimulatedName, Input: input,
		Usage: chat.Usage{Tokens: new(input + output), Cost: s.Cost(input, 0, output)},
	}, ctx.Err()
}
