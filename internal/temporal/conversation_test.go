package temporal

import (
	"context"
	"os"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/verdict"
)

// toolServer has one tool, which $WORDING describes.
func toolServer() {
	server := sdk.NewServer(&sdk.Implementation{Name: "tools"}, nil)
	tool := &sdk.Tool{Name: "look", Description: os.Getenv("WORDING"), InputSchema: map[string]any{"type": "object"}}
	server.AddTool(tool, nil)
	_ = server.Run(context.Background(), &sdk.StdioTransport{})
}

func TestAWorkerPlaysTheUserAndMustListTheDriversTools(t *testing.T) {
	f := newFleet(t)
	const spec = `
		purpose: question: "?"
		_m: simulated: care: 1
		arms: incumbent: model: _m
		scenes: s: {conversation: {model: _m, brief: "Ask."}, mcp: t: command: ["toolserver"], axes: right: contains: "right"}
		seeds: 2`
	f.put("s.cue", spec)
	f.worker(2)
	rec := f.run("masterwork-temporal")
	require.Equal(t, verdict.Complete, rec.Verdict, rec.Reason)
	require.Equal(t, 2*3, rec.User.Calls)

	t.Setenv("WORDING", "Only the driver's server says this.")
	rec = f.run("masterwork-temporal")
	require.Equal(t, verdict.HeldAtCompleteness, rec.Verdict)
	require.Contains(t, rec.Reason, "another hash")
}
