package mcp

import (
	"context"
	"encoding/json"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
)

// Offer serves some tools over streamable HTTP, and nothing else. It keeps no session, so it needs no closing.
// call gets every call, also one to an unknown tool or with invalid arguments, and may be called concurrently.
func Offer(tools []chat.Tool, call func(tool, arguments string) cell.Outcome) http.Handler {
	onlyTools := &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}
	server := sdk.NewServer(self, &sdk.ServerOptions{Capabilities: onlyTools})
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			if calling, isCall := req.(*sdk.CallToolRequest); isCall && calling.Params != nil {
				outcome := call(calling.Params.Name, argumentsOf(calling.Params))
				content := []sdk.Content{&sdk.TextContent{Text: outcome.Reply}}
				return &sdk.CallToolResult{Content: content, IsError: outcome.Bad}, nil
			}
			result, err := next(ctx, method, req)
			if list, isList := result.(*sdk.ListToolsResult); isList && err == nil {
				// They are not added to the server, which would sort them, and panic at a schema that it dislikes.
				list.Tools = asListed(tools)
			}
			return result, err
		}
	})
	options := &sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true, MaxRequestBodyBytes: limit.Reply}
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, options)
}

func argumentsOf(params *sdk.CallToolParamsRaw) string {
	if written := string(params.Arguments); written != "" && written != "null" {
		return written
	}
	return "{}"
}

// asListed says of each schema that it is an object's, without which a client refuses the whole list.
func asListed(tools []chat.Tool) []*sdk.Tool {
	listed := []*sdk.Tool{}
	for _, t := range tools {
		schema := map[string]json.RawMessage{}
		_ = json.Unmarshal(t.Parameters, &schema) // a schema such as true allows any object
		if schema == nil {
			schema = map[string]json.RawMessage{}
		}
		schema["type"] = json.RawMessage(`"object"`)
		listed = append(listed, &sdk.Tool{Name: t.Name, Description: t.Description, InputSchema: schema})
	}
	return listed
}
