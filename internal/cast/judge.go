package cast

import (
	"context"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/results"
)

// Stored are the arms as a journal knows them.
func (c *Cast) Stored() (arms []results.Arm) {
	origins := c.Origins()
	for i, a := range c.plan.Arms {
		stored := results.Arm{Name: a.Name, Hash: a.Hash, Frame: a.Frame, Kind: a.Traits().Name, Preamble: a.Preamble(), Piece: c.Pieces[a.Name].Name, Origin: origins[i]}
		if a.Needs().Model != nil {
			stored.Model = a.Needs().Model.Name
		}
		arms = append(arms, stored)
	}
	return arms
}

// Blind hides these arms, whose servers answered under these names, from a labeller.
func Blind(arms []results.Arm, served []string) judge.Blind {
	var pieces, systems []string
	models := slices.Clone(served)
	for _, a := range arms {
		pieces, models = append(pieces, a.Piece), append(models, a.Model)
		if strings.ContainsAny(a.Name, "0123456789_-") { // a plain word may be one that the reply needs
			models = append(models, a.Name)
		}
		if len(a.Preamble) > 0 && a.Preamble[0].Role == chat.System {
			systems = append(systems, a.Preamble[0].Content)
		}
	}
	return judge.NewBlind(pieces, models, systems)
}

// OpenJudge makes the plan's judge, which must be a model, ready to label.
func (c *Cast) OpenJudge(ctx context.Context) (*judge.Judge, error) {
	if err := c.plan.Judge.Model.Ready(); err != nil {
		return nil, err
	}
	return judge.Open(ctx, c.pool, c.plan.Judge.Model, c.plan.Rubrics(), c.plan.Spec.Timeout)
}

// SelfJudged asks the servers whether the judge is an arm's model, or one of those served.
func (c *Cast) SelfJudged(ctx context.Context, served []string) bool {
	m := c.plan.Judge.Model
	if c.plan.PlainlySelfJudged() || m == nil {
		return c.plan.PlainlySelfJudged()
	}
	arms, asked := provider.Named(served...), map[string]bool{}
	for _, a := range c.plan.Arms {
		if a.Needs().Model != nil && !asked[a.Needs().Model.Identity()[0]] {
			arms, asked[a.Needs().Model.Identity()[0]] = append(arms, c.pool.Identify(ctx, a.Needs().Model)...), true
		}
	}
	return c.pool.Identify(ctx, m).Meets(arms)
}
