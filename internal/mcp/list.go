package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// listTools asks the server for its tools, and keeps those that the spec offers.
func (c *Client) listTools(ctx context.Context, workdir string) error {
	server := c.Server()
	var names []string
	c.listed = map[string]*sdk.Tool{}
	for tool, err := range c.session.Tools(ctx, nil) {
		if err != nil {
			return c.session.failure(ctx, err)
		}
		names = append(names, tool.Name)
		if len(names) > limit.Tools {
			return c.unfit(fmt.Sprintf("has more than %d tools", limit.Tools), "use a server with fewer")
		}
		if server.Tools != nil && !slices.Contains(server.Tools, tool.Name) {
			continue
		}
		offered := c.asOffered(tool, workdir)
		if c.listed[offered.Name] != nil {
			return c.unfit("has two tools that a model would know as "+offered.Name, "list only one in its tools")
		}
		c.listed[offered.Name] = tool
		c.tools = append(c.tools, offered)
	}
	for _, wanted := range server.Tools {
		if !slices.Contains(names, wanted) {
			return c.unfit("has no tool named "+text.Excerpt(wanted), text.Suggest(wanted, names))
		}
	}
	if len(c.tools) == 0 {
		return c.unfit("has no tools", "remove it; masterwork uses neither resources nor prompts")
	}
	// Some servers list their tools in another order each time.
	slices.SortFunc(c.tools, func(a, b chat.Tool) int { return strings.Compare(a.Name, b.Name) })
	return nil
}

func (c *Client) unfit(what, way string) *Failure {
	keys := c.session.keys
	return &Failure{Server: c.Server(), What: keys.FromError(what), Way: keys.FromError(way), Lasting: true}
}

// notInName matches what MCP allows in a tool's name, and the models' APIs do not.
var notInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

const longestName = 64

// asOffered is a tool as the arm sees it. The workdir's path differs from cell to cell, so it is spelt as ".".
func (c *Client) asOffered(tool *sdk.Tool, workdir string) chat.Tool {
	clean := func(s string) string {
		if workdir != "" {
			s = strings.ReplaceAll(s, workdir, ".")
		}
		return c.readable(s)
	}
	name := cmp.Or(notInName.ReplaceAllString(c.readable(tool.Name), "_"), "_")
	schema := []byte(`{"type":"object"}`)
	if tool.InputSchema != nil {
		schema, _ = json.Marshal(tool.InputSchema) // it came from JSON
	}
	return chat.Tool{
		Name:        name[:min(len(name), longestName)],
		Description: clean(tool.Description),
		Parameters:  json.RawMessage(clean(seal.Canonical(schema))),
	}
}

// HashOfTools covers all that an arm is shown of some tools.
func HashOfTools(tools []chat.Tool) string {
	var parts []string
	for _, t := range tools {
		parts = append(parts, t.Name, t.Description, seal.Canonical(t.Parameters))
	}
	return seal.Hash(parts...)
}
