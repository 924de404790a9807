package provider

import (
	"cmp"
	"context"
	"regexp"

	"github.com/masterwork/masterwork/internal/chat"
)

// CheckTools returns a fatal [chat.Loss] if the model's server says that it
// would drop a request's tools. It makes no model call.
func (p *Pool) CheckTools(ctx context.Context, m *Model) error {
	if m.Simulated() {
		return nil
	}
	r, err := p.reach(ctx, m)
	if err != nil || !r.dropsTools(ctx) {
		return err
	}
	return &chat.Loss{
		Cause: "the server at " + r.endpoint + " would silently drop the arm's tools: the chat template of " +
			cmp.Or(m.Name, "its model") + " has no place for them (/props says supports_tools: false)",
		Way: "serve a model trained for tools, " +
			"or start llama-server with --jinja and a --chat-template-file that has them",
		Fatal:    true,
		Misnamed: true,
	}
}

// dropsTools asks llama.cpp. Other servers have no /props, and get the benefit of the doubt.
func (r remote) dropsTools(ctx context.Context) bool {
	var props struct {
		Caps struct {
			Tools *bool `json:"supports_tools"`
		} `json:"chat_template_caps"`
	}
	return r.get(ctx, r.atRoot("/props"), &props) && props.Caps.Tools != nil && !*props.Caps.Tools
}

// toolRefusals are what servers say when they take no tools, each with its way out.
var toolRefusals = []struct {
	says *regexp.Regexp
	way  string
}{
	{regexp.MustCompile(`tools param requires --jinja`), "start llama-server with --jinja"},
	{
		regexp.MustCompile(`--enable-auto-tool-choice|--tool-call-parser`),
		"start vLLM with --enable-auto-tool-choice and the model's --tool-call-parser",
	},
	{
		regexp.MustCompile(`(?i)no endpoints found that support tool use`),
		"choose a model and a provider that support them",
	},
	{regexp.MustCompile(`(?i)does not support tools`), "choose a model that supports them"},
}

// wayToTools is the way out of a refusal of tools, or empty for any other error.
func wayToTools(message string) string {
	for _, refusal := range toolRefusals {
		if refusal.says.MatchString(message) {
			return "the server refuses tools, which the arm needs: " + refusal.way
		}
	}
	return ""
}
