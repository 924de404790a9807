package scene

import (
	"context"
	"errors"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/workdir"
)

// toolsPart is the name that the lists of a scene's servers have in a lock.
const toolsPart = "tools"

// ListTools asks a scene's MCP servers for their tools, which then count among its hashes.
// It must be called before the scene is used. A scene without servers contacts nothing.
func ListTools(ctx context.Context, s *Scene, env Env) error {
	if len(s.Needs().Servers) == 0 {
		return nil
	}
	tools, err := listBeside(ctx, s, s.Needs().Servers, s.base.Needs().Tools, env)
	if err == nil {
		setListed(s, tools)
	}
	return err
}

// RecallTools is [ListTools] for the scene of a stored run, whose arms were offered these tools.
func RecallTools(s *Scene, offered []chat.Tool) {
	if len(s.Needs().Servers) == 0 {
		return
	}
	ofWorld := chat.ToolNames(s.base.Needs().Tools)
	isWorlds := func(t chat.Tool) bool { return slices.Contains(ofWorld, t.Name) }
	setListed(s, slices.DeleteFunc(slices.Clone(offered), isWorlds))
}

func setListed(s *Scene, tools []chat.Tool) {
	s.listed = tools
	s.Hashes.Setting[toolsPart] = mcp.HashOfTools(tools)
}

// ToolsOfArm starts an arm's own servers as a cell of the scene would, and gives their tools.
func ToolsOfArm(ctx context.Context, s *Scene, a *arm.Arm, env Env) ([]chat.Tool, error) {
	if len(a.Servers) == 0 {
		return nil, nil
	}
	return listBeside(ctx, s, a.Servers, s.Needs().Tools, env)
}

// listBeside starts some servers for the scene's first case. It refuses a tool whose name another has.
func listBeside(
	ctx context.Context, s *Scene, servers []*mcp.Server, others []chat.Tool, env Env,
) (tools []chat.Tool, err error) {
	dir := ""
	if w, inWorkdir := s.base.(*workdirSetting); inWorkdir {
		fresh, err := w.prepare(ctx, cell.Key{Scene: s.Name, CaseID: s.Cases[0].ID, Seed: 1}, env)
		if err != nil {
			return nil, asMistake(s.Workdir.Place, err)
		}
		defer workdir.Discard(fresh.dir)
		dir = fresh.dir
	}
	taken := chat.ToolNames(others)
	for _, server := range servers {
		if err := server.Ready(); err != nil {
			return nil, err
		}
		client, err := connectInTime(ctx, server, dir, env)
		if err != nil {
			return nil, asMistake(server.Place, lossOfServer(err))
		}
		client.Close()
		for _, tool := range client.Tools() {
			if slices.Contains(taken, tool.Name) {
				return nil, fault.At(server.Place, "has a tool named %s, and in the scene %s another has that name",
					tool.Name, s.Name).
					Hint("leave one out, by listing the others in its server's tools: [...]")
			}
			taken = append(taken, tool.Name)
		}
		tools = append(tools, client.Tools()...)
	}
	return tools, nil
}

// asMistake gives a loss its place in the spec, since no cell is being played that it could be the loss of.
func asMistake(place string, err error) error {
	if loss, lost := errors.AsType[*chat.Loss](err); lost {
		return fault.At(place, "%s", loss.Cause).Hint("%s", loss.Way)
	}
	return err
}
