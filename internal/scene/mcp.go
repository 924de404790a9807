package scene

import (
	"context"
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/specs"
)

// MCP servers add their tools to any other setting.
var mcpScene = settingDefinition{
	matches: func(spec specs.Scene) bool { return len(spec.MCP) > 0 },
	load:    loadMCP,
}

type mcpSetting struct {
	Setting
	scene   *Scene
	servers []*mcp.Server
}

func loadMCP(l loader) (Setting, error) {
	servers, err := mcp.Load(l.MCP)
	if err != nil {
		return nil, err
	}
	l.Hashes.Setting["mcp"] = mcp.HashOf(servers)
	return &mcpSetting{Setting: l.Setting, scene: l.Scene, servers: servers}, nil
}

func (m *mcpSetting) Needs() Needs {
	needs := m.Setting.Needs()
	needs.InTurns = true
	needs.Tools = slices.Concat(needs.Tools, m.scene.listed)
	needs.Servers = m.servers
	return needs
}

func (m *mcpSetting) Suits(a *arm.Arm) error {
	if err := suitsTurns(a, m.scene, m.servers[0].Place); err != nil {
		return err
	}
	if err := arm.ReachesTools(a, m.scene.Name); err != nil {
		return err
	}
	return m.Setting.Suits(a)
}

// join starts the servers before the arm's time does.
func (m *mcpSetting) join(ctx context.Context, v *turnsVisit) error {
	if err := m.Setting.join(ctx, v); err != nil {
		return err
	}
	var tools []chat.Tool
	for _, server := range m.servers {
		client, err := connectInTime(ctx, server, v.job.Dir, v.env)
		if err != nil {
			return lossOfServer(err)
		}
		v.clients = append(v.clients, client)
		v.parts.Servers = append(v.parts.Servers, sceneTools{timedTools{client, &v.inCalls}, v.env.Patience})
		tools = append(tools, client.Tools()...)
	}
	if mcp.HashOfTools(tools) != mcp.HashOfTools(m.scene.listed) {
		return &chat.Loss{
			Cause: "the tools of the scene " + m.scene.Name + " are no longer those that were listed as the run began",
			Way:   "have its servers list the same tools in every cell, or name only those that stay in its tools",
			Fatal: true,
		}
	}
	return nil
}

// reach has whether each server is confined, which another arm's sandbox can change.
func (m *mcpSetting) reach(c *Case) ([]string, error) {
	parts, err := m.Setting.reach(c)
	parts = append(parts, m.scene.Hashes.Setting["mcp"], m.scene.Hashes.Setting[toolsPart])
	for _, server := range m.servers {
		parts = append(parts, fmt.Sprint(server.Unsandboxed()))
	}
	return parts, err
}
