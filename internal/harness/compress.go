package harness

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness/compress"
	"github.com/masterwork/masterwork/seal"
)

type compressor struct {
	inner      chat.Model
	settings   compress.Settings
	embeddings *embeddings
	archived   *cache[seal.Digest, bool]
}

func (c compressor) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	r := compress.Fit(req.Messages, req.Start, c.settings, c.embeddings.similarity(ctx, compressPart, req.Log))
	kept := &chat.Kept{Whole: r.Whole, Sent: r.Sent, Values: r.Values, Exact: r.Exact}
	a := chat.Aside{Part: compressPart, Kept: kept}
	if r.Sent != r.Whole || r.OverBudget > 0 {
		a.Text = fmt.Sprintf("sent about %d of %d tokens, and %d of %d critical values. "+
			"Passages: %d rewritten (at most %d times), %d pruned, %d composed back",
			r.Sent, r.Whole, r.Exact, r.Values, r.Rewritten, r.Deepest, r.Pruned, r.Composed)
	}
	if r.OverBudget > 0 {
		a.Text += fmt.Sprintf("; %d tokens over the budget", r.OverBudget)
	}
	if r.OverLimit > 0 {
		a.Warning = fmt.Sprintf("the limit of %d tokens cannot be met, "+
			"as what is never touched takes more", c.settings.Limit)
	} else if r.OverBudget > 0 {
		a.Warning = fmt.Sprintf("the budget of %d tokens cannot be met, "+
			"as what is never touched and what is critical take more", c.settings.Budget)
	}
	req.Log(a)
	if isPreview(ctx) {
		r.Left = nil // nothing leaves a request that is not sent
	}
	for _, p := range r.Left {
		seen := c.archived.add(seal.Sum(p.Role, p.Text), true, 0)
		if !seen {
			entry, err := json.Marshal(map[string]any{
				"format": 1, "message": p.Message, "role": p.Role, "text": p.Text, "rewrites": p.Rewrites,
			})
			if err != nil {
				return chat.Reply{}, err
			}
			req.Log(chat.Aside{Part: Archive, Text: string(entry)})
		}
	}
	req.Messages = r.Messages
	return c.inner.Reply(ctx, req)
}
