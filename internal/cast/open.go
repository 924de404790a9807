package cast

import (
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/results"
)

// Ready says what this machine lacks for its part of the run: a key, or a program.
func (c *Cast) Ready() error {
	here := slices.DeleteFunc(slices.Clone(c.plan.Arms), c.elsewhere)
	if err := c.ready(here); err != nil {
		return err
	}
	for _, piece := range c.Due() {
		if err := piece.Model.Ready(); err != nil {
			return err
		}
	}
	if len(here) > 0 {
		if err := c.scenesReady(); err != nil {
			return err
		}
	}
	if j := c.plan.Judge; j != nil && j.Model != nil {
		return j.Model.Ready()
	}
	return nil
}

func (c *Cast) elsewhere(a *arm.Arm) bool { return c.Carrier != nil && !a.Traits().Recorded }

func (c *Cast) ready(arms []*arm.Arm) error {
	var workdirs []string
	for _, s := range c.plan.Scenes {
		workdirs = append(workdirs, s.Needs().Workdir)
	}
	for _, a := range arms {
		if err := a.Ready(workdirs); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cast) scenesReady() error {
	for _, s := range c.plan.Scenes {
		if err := s.Ready(); err != nil {
			return err
		}
	}
	return nil
}

// Knock finds an endpoint at which nothing listens, without making a call.
func (c *Cast) Knock(ctx context.Context) error {
	knocked := map[string]bool{}
	for _, a := range c.plan.Arms {
		if a.Needs().Model != nil && !c.elsewhere(a) && !knocked[a.Needs().Model.Endpoint] {
			knocked[a.Needs().Model.Endpoint] = true
			if err := a.Needs().Model.Knock(ctx); err != nil {
				return err
			}
		}
	}
	if j := c.plan.Judge; j != nil && j.Model != nil {
		return j.Model.Knock(ctx)
	}
	return nil
}

// Open makes every arm ready to play.
func (c *Cast) Open(ctx context.Context) error {
	if err := c.HoldCeremonies(ctx); err != nil {
		return err
	}
	for i, a := range c.plan.Arms {
		if a.Traits().Recorded || c.elsewhere(a) { // a replay may be yet to be produced
			continue
		}
		if err := c.open(ctx, i, false); err != nil {
			return err
		}
	}
	return nil
}

// Produce opens the recorded arms, and so runs each benchmark that they name.
func (c *Cast) Produce(ctx context.Context, started bool) error {
	for i, a := range c.plan.Arms {
		if a.Traits().Recorded {
			if err := c.open(ctx, i, started); err != nil {
				return err
			}
		}
	}
	return nil
}

// Origins is [arm.Origins] for these arms.
func (c *Cast) Origins() []*results.Origin { return arm.Origins(c.plan.Arms, c.players) }

func (c *Cast) open(ctx context.Context, index int, started bool) (err error) {
	env := arm.Env{Pool: c.pool, Tools: c.plan.Worlds(), RunDir: c.Run, Started: started, MakeRuns: c.plan.MakeRuns, Say: c.say}
	c.players[index], err = c.plan.Arms[index].Open(ctx, env)
	return err
}

// Model opens a model arm for a caller that holds the conversations itself.
func (c *Cast) Model(ctx context.Context, a *arm.Arm) (chat.Model, error) {
	if err := a.Ready(nil); err != nil {
		return nil, err
	}
	if err := a.Needs().Model.Knock(ctx); err != nil {
		return nil, err
	}
	return a.Kind.(arm.Conversational).OpenModel(ctx, c.pool)
}
