package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/workdir"
	"github.com/masterwork/masterwork/specs"
)

// LoadToPlay is [Load] and then [ListTools].
func LoadToPlay(ctx context.Context, path, out string) (*Plan, error) {
	spec, err := specs.Load(path)
	if err != nil {
		return nil, err
	}
	return ToPlay(ctx, spec, out)
}

// ToPlay is [Of] and then [ListTools].
func ToPlay(ctx context.Context, spec *specs.Spec, out string) (*Plan, error) {
	p, err := Of(spec, out)
	if err != nil {
		return nil, err
	}
	if err := ListTools(ctx, p); err != nil {
		return nil, err
	}
	return p, nil
}

// ListTools completes a plan that is to be played or frozen, by asking its scenes' MCP servers for their tools.
// Loading contacts nothing, and those lists are in the lock and in the run's id.
func ListTools(ctx context.Context, p *Plan) error {
	var scratch workdir.Scratch
	defer scratch.Remove()
	env := scene.Env{Scratch: scratch.Folder, Keys: p.Keys(), Patience: p.Spec.Timeout}
	env.Servers = mcp.NewPool(env.Keys)
	defer env.Servers.Close()
	for _, s := range p.Scenes {
		if err := scene.ListTools(ctx, s, env); err != nil {
			return err
		}
		for _, a := range p.Arms {
			tools := s.Needs().Tools
			if err := cmp.Or(vetMemory(a, s, tools), vetSkillTool(a, s, tools)); err != nil {
				return err
			}
		}
		if slices.ContainsFunc(p.Arms, hasServers) {
			continue // TryServers knows their tools too
		}
		if err := vetCalls(p, s, nil); err != nil {
			return err
		}
	}
	return cmp.Or(vetLints(p), vetLoads(p))
}

func hasServers(a *arm.Arm) bool { return a.Traits().HasServers }

// TryServers starts the own MCP servers of some arms once for each scene, so that a mistake in one costs no attempt.
func TryServers(ctx context.Context, p *Plan, arms []*arm.Arm, env scene.Env) error {
	if !slices.ContainsFunc(arms, hasServers) {
		return nil
	}
	for _, s := range p.Scenes {
		var ofArms []chat.Tool
		for _, a := range arms {
			tools, err := scene.ToolsOfArm(ctx, s, a, env)
			if err := cmp.Or(err, vetMemory(a, s, tools), vetSkillTool(a, s, tools)); err != nil {
				return err
			}
			ofArms = append(ofArms, tools...)
		}
		if len(arms) < len(p.Arms) {
			continue
		}
		if err := vetCalls(p, s, ofArms); err != nil {
			return err
		}
	}
	return nil
}

// vetCalls allows for an arm that calls tools which masterwork knows nothing of.
func vetCalls(p *Plan, s *scene.Scene, ofArms []chat.Tool) error {
	allAreKnown := !slices.ContainsFunc(p.Arms, showsOwnSteps)
	known := slices.Concat(s.Needs().Tools, ofArms)
	if s.Skills.Checked {
		known = append(known, harness.SkillTool(allSkills(p)))
	}
	return scene.VetCalls(s, known, allAreKnown)
}

// vetMemory refuses a tool whose name an arm's memory needs for its own.
func vetMemory(a *arm.Arm, s *scene.Scene, tools []chat.Tool) error {
	parts := a.Needs().Harness
	if parts == nil || parts.Clash(tools) == "" {
		return nil
	}
	const clash = "has an MCP tool named %s, and so does the memory of the arm %s"
	return fault.At(s.Place, clash, parts.Clash(tools), a.Name).
		Hint("leave it out, by listing the others in its server's tools: [...]")
}
