package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/shape"
)

// A Client is one cell's use of a server. Close it.
type Client struct {
	session *session
	tools   []chat.Tool
	// listed has each tool as the server gave it, by the name under which the arm is offered it.
	listed map[string]*sdk.Tool
}

// Server is the one that it reaches.
func (c *Client) Server() *Server { return c.session.server }

// Tools are those that the arm is offered, in the order of their names.
func (c *Client) Tools() []chat.Tool { return c.tools }

// Budget is how many calls the cell may make.
func (c *Client) Budget() int { return c.Server().Budget }

// Close ends the session, and the server too if that was started for this cell.
func (c *Client) Close() {
	if !c.Server().Shared {
		c.session.end()
	}
}

// Call gives the server's answer, be that an error. Only a server that gave none is a [Failure].
// Arguments that do not fit the tool's schema are sent all the same, since the server may take them.
func (c *Client) Call(ctx context.Context, name, written string) (cell.Outcome, error) {
	arguments, complaint := shape.Arguments(name, written)
	if complaint != "" {
		return cell.Outcome{Reply: complaint, Bad: true}, nil
	}
	tool := c.listed[name]
	// The arm's own bytes go on, so that a long number keeps its digits.
	sent := json.RawMessage(cmp.Or(strings.TrimSpace(written), "{}"))
	result, err := c.session.CallTool(ctx, &sdk.CallToolParams{Name: tool.Name, Arguments: sent})
	if err == nil && !result.IsError {
		return cell.Outcome{Reply: c.readable(textOf(result))}, nil
	}
	if err == nil {
		return cell.Outcome{Reply: c.readable(asError(textOf(result))), Bad: misfits(tool, arguments)}, nil
	}
	refusal, refused := c.session.refusal(err)
	if refused {
		bad := refusal.Code == jsonrpc.CodeInvalidParams || misfits(tool, arguments)
		return cell.Outcome{Reply: c.readable(asError(refusal.Message)), Bad: bad}, nil
	}
	err = c.session.failure(ctx, err)
	if failure, failed := errors.AsType[*Failure](err); failed && failure.forbidden {
		// This is never a result, since a spent quota would then score as an arm that does badly.
		failure.Way = fmt.Sprintf("the key may list the tools, and may not call %s: "+
			"renew it or give it that right, or leave the tool out with tools", tool.Name)
	}
	return cell.Outcome{}, err
}

func (c *Client) readable(reply string) string {
	return c.session.keys.FromReply(strings.ToValidUTF8(reply, "\ufffd"))
}

// misfits is false for a schema that cannot be read, which is not the arm's fault.
func misfits(tool *sdk.Tool, arguments map[string]any) bool {
	source, _ := json.Marshal(tool.InputSchema) // it came from JSON
	schema, err := shape.Compile(string(source))
	return err == nil && schema.Misfit(arguments) != ""
}

// asError says in words that a call failed, since not every model's API has a field for that.
func asError(reply string) string {
	if strings.HasPrefix(strings.ToLower(reply), "error") {
		return reply
	}
	return "Error: " + reply
}

// textOf joins the parts of a result. One that is not text is only named.
func textOf(result *sdk.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		switch part := content.(type) {
		case *sdk.TextContent:
			parts = append(parts, part.Text)
		case *sdk.ResourceLink:
			parts = append(parts, fmt.Sprintf("[a link to %s]", part.URI))
		case *sdk.ImageContent:
			parts = append(parts, "[an image, which is not shown]")
		case *sdk.EmbeddedResource:
			parts = append(parts, textOfResource(part.Resource))
		default:
			parts = append(parts, notText)
		}
	}
	if parts == nil && result.StructuredContent != nil {
		structured, _ := json.Marshal(result.StructuredContent) // it came from JSON
		return string(structured)
	}
	return strings.Join(parts, "\n")
}

const notText = "[data that is not text, and is not shown]"

func textOfResource(resource *sdk.ResourceContents) string {
	if resource == nil || resource.Blob != nil {
		return notText
	}
	return resource.Text
}
