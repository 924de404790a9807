package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/harness/memory"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// compressTool takes what /v1/compress takes. Its schema has only the usual fields, and allows the rest.
var compressTool = chat.Tool{
	Name: "compress",
	Description: "Shorten a conversation to a budget of tokens, keeping its paths, ids and numbers. " +
		"Takes a request for a model's reply. Gives the request that would be sent, and its tokens before and after.",
	Parameters: json.RawMessage(`{"type":"object","properties":{` +
		`"messages":{"type":"array","items":{"type":"object","additionalProperties":true},` +
		`"description":"The whole conversation, oldest first, such as {\"role\": \"user\", \"content\": \"Hi.\"}."},` +
		`"tools":{"type":"array","items":{"type":"object","additionalProperties":true},` +
		`"description":"The tools that the conversation offers, if any."},` +
		`"api":{"type":"string","enum":["openai","responses","anthropic"],` +
		`"description":"The API that the request is written for. By default OpenAI's chat completions."}},` +
		`"additionalProperties":true}`),
}

// mcpTools are those of the parts that the arm has.
func (s *server) mcpTools() (tools []chat.Tool) {
	parts := s.asker.kind.Harness()
	if parts.Compress != nil {
		tools = append(tools, compressTool)
	}
	if parts.Memory != nil {
		tools = append(tools, memory.Tools...)
	}
	return tools
}

// answerMCP answers one message. It keeps no session and no stream, so an idle client has nothing in flight.
func (s *server) answerMCP(w http.ResponseWriter, r *http.Request, _ dialect.Dialect, body []byte) *problem {
	// A batch's answers would be held all at once, and the limit on bytes in flight could not bound them.
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) {
		return bad("this server takes no batch; send each message in a request of its own")
	}
	ctx, cancel := limit.WithTimeout(r.Context(), s.timeout)
	defer cancel()
	admitted := r.Clone(r.Context())
	admitted.Body = io.NopCloser(bytes.NewReader(body))
	// The guard has judged the name. The SDK would refuse a client with the token, if a proxy stands in front.
	admitted.Host = "localhost"
	bePatient(w, s.timeout+clientPatience)
	call := func(tool, arguments string) cell.Outcome { return s.callTool(ctx, tool, arguments) }
	mcp.Offer(s.mcpTools(), call).ServeHTTP(w, admitted)
	return nil
}

func (s *server) callTool(ctx context.Context, tool, arguments string) cell.Outcome {
	var outcome cell.Outcome
	var p *problem
	switch {
	case tool == compressTool.Name:
		outcome.Reply, p = s.compress(ctx, []byte(arguments), dialect.Completions)
	case slices.Contains(chat.ToolNames(memory.Tools), tool):
		outcome, p = s.callMemory(ctx, tool, arguments)
	default:
		p = bad("there is no tool %q; the arm %s offers %s", text.Head(tool, 40), s.arm.Name, s.offered())
	}
	if p != nil {
		outcome = cell.Outcome{Reply: p.Message, Bad: true}
	}
	outcome.Reply = s.keys.FromReply(outcome.Reply)
	return outcome
}

// offered names the tools, for a message.
func (s *server) offered() string {
	if tools := s.mcpTools(); tools != nil {
		return strings.Join(chat.ToolNames(tools), ", ")
	}
	return "none, since it has neither compress nor memory"
}

func (s *server) callMemory(ctx context.Context, tool, arguments string) (cell.Outcome, *problem) {
	if s.asker.kind.Harness().Memory == nil {
		return cell.Outcome{}, s.lacks("memory", "memory: true")
	}
	if s.keys.InJSON(arguments) { // it would reach the memory's file
		arguments = s.keys.FromReply(seal.Canonical([]byte(arguments)))
	}
	warn := func(aside chat.Aside) { s.notes.say(aside.Part + ": " + aside.Warning) }
	result, refused, err := s.parts.CallMemory(ctx, tool, arguments, warn)
	if err != nil {
		s.notes.say(err.Error())
		return cell.Outcome{}, newProblem(http.StatusInternalServerError, "server_error", fmt.Sprintf(
			"the memory could not be saved; have the server's state folder mended, and call %s again", tool))
	}
	return cell.Outcome{Reply: result, Bad: refused}, nil
}
