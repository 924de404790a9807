package arm

import (
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/specs"
)

// mcpURLMark stands for the address at which a program finds its cell's tools.
const mcpURLMark = "{{mcp_url}}"

// withServersName ends the stored name of the kind of an arm that has MCP servers.
const withServersName = "+mcp"

// withServers are the traits of an arm of some kind once it has MCP servers, which masterwork cannot see into.
func withServers(traits Traits) Traits {
	traits.Name += withServersName
	traits.HasServers = true
	traits.Opaque = true
	traits.Instant = false
	return traits
}

// loadServers gives each server the arm's sandbox, unless it has its own.
func loadServers(spec specs.Arm, given Given) ([]*mcp.Server, error) {
	if len(spec.MCP) == 0 {
		return nil, nil
	}
	if spec.Model == nil && !holdsMCPURL(spec) {
		return nil, fault.At(spec.MCP[0].Place, "would never be reached, as the arm does not contain %s", mcpURLMark).
			Hint("%s", wayToMCPURL(spec))
	}
	hidden := given.Hidden
	if hidden == nil {
		hidden = func() sandbox.Hidden { return sandbox.Hidden{} }
	}
	servers, err := mcp.Load(spec.MCP)
	for _, s := range servers {
		s.Confine(spec.Sandbox, hidden)
	}
	return servers, err
}

// holdsMCPURL reports whether a command or a service is told where its cell's tools are.
func holdsMCPURL(spec specs.Arm) bool {
	if spec.HTTP != nil {
		return strings.Contains(spec.HTTP.Body, mcpURLMark)
	}
	words := slices.AppendSeq(slices.Clone(spec.Command), maps.Values(spec.Env))
	return len(spec.Command) > 0 && strings.Contains(strings.Join(words, " "), mcpURLMark)
}

func wayToMCPURL(spec specs.Arm) string {
	if spec.HTTP != nil {
		return `put it where the service reads the address of an MCP server, as in body: mcp_url: "{{mcp_url}}"`
	}
	return `give it to the program as the address of an MCP server, in a word or as in env: MCP_URL: "{{mcp_url}}"`
}

// NeedsVisit reports whether the arm plays in turns in every scene, because it has tools or asks where they are.
func NeedsVisit(a *Arm) bool { return len(a.Servers) > 0 || holdsMCPURL(a.Spec) }

// ReachesTools refuses an arm that could not call the tools of a scene.
func ReachesTools(a *Arm, scene string) error {
	if a.Traits().UsesTools || holdsMCPURL(a.Spec) {
		return nil
	}
	const lacks = "does not contain %s, so it could not reach the tools of the scene %s"
	return fault.At(a.Spec.Place, lacks, mcpURLMark, scene).Hint("%s", wayToMCPURL(a.Spec))
}

// Remembers refuses a service that would know nothing of its earlier turns in a scene.
func Remembers(a *Arm, scene string) error {
	k, isHTTP := a.Kind.(*httpKind)
	if !isHTTP || k.body.holds(historyMark) || k.body.holds(sessionMark) {
		return nil
	}
	const forgets = "contains neither %s nor %s, so the service would forget its earlier turns in the scene %s"
	return fault.At(k.spec.Place+".body", forgets, historyMark, sessionMark, scene).
		Hint(`add session: "{{session}}" if it keeps conversations itself, or else history: "{{history}}"`)
}
