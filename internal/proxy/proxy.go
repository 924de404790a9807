// Package proxy stands between an agent's program and its model, and records every call.
//
// Start with [Open], which gives one arm's [Proxy]. Each cell then has a [Session] of its own.
// The agent's requests go on as it wrote them, unless the model's server speaks another dialect.
package proxy

import (
	"context"

	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/skill"
)

// A Proxy is what all the cells of one arm share.
type Proxy struct {
	model     *provider.Model
	forwarder *provider.Forwarder
	harness   *harness.Harness
	// system goes before the agent's own system text.
	system string
	keys   provider.Keys
	skills *skillIndex // nil without any
}

// Open may launch the model's server. A failure is a fatal loss.
func Open(
	ctx context.Context, pool *provider.Pool, model *provider.Model, parts *harness.Harness,
	system string, skills []*skill.Skill,
) (*Proxy, error) {
	forwarder, err := pool.OpenForwarder(ctx, model)
	if err != nil {
		return nil, err
	}
	if err := parts.Open(ctx, pool); err != nil {
		return nil, err
	}
	return &Proxy{
		model: model, forwarder: forwarder, harness: parts, system: system, keys: pool.Keys,
		skills: newSkillIndex(skills, system),
	}, nil
}

// nameFor is the model that a request goes to.
func (p *Proxy) nameFor(asked string) string {
	if p.model.Name != "" {
		return p.model.Name
	}
	return asked
}
