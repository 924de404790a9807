package proxy

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
)

// dummyPrefix begins every cell's dummy key.
const dummyPrefix = "sk-masterwork-"

// root is the address as Anthropic's clients take it. The token is in it for an agent that has a key in its code.
func (s *Session) root() string { return "http://" + s.address + "/" + s.token }

// BaseURL is the address as OpenAI's clients take it. Anthropic's may be given it too.
func (s *Session) BaseURL() string { return s.root() + "/v1" }

// Env has the variables that lead the usual clients to the session.
func (s *Session) Env() map[string]string {
	key := dummyPrefix + s.token
	env := map[string]string{
		"OPENAI_BASE_URL": s.BaseURL(), "OPENAI_API_KEY": key,
		"ANTHROPIC_BASE_URL": s.root(), "ANTHROPIC_API_KEY": key,
		// LangChain and LiteLLM read these first, so an inherited one would lead past the proxy.
		"OPENAI_API_BASE": s.BaseURL(), "ANTHROPIC_API_URL": s.root(), "ANTHROPIC_API_BASE": s.root(),
		// The OpenAI Agents SDK would upload each case to OpenAI.
		"OPENAI_AGENTS_DISABLE_TRACING": "1",
	}
	if s.model.KeyEnv != "" {
		env[s.model.KeyEnv] = key
	}
	if slices.ContainsFunc([]string{"http_proxy", "all_proxy"}, isSetInAnyCase) {
		direct := strings.Trim(cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY"))+",127.0.0.1", ",")
		env["no_proxy"], env["NO_PROXY"] = direct, direct
	}
	return env
}

func isSetInAnyCase(name string) bool { return os.Getenv(name)+os.Getenv(strings.ToUpper(name)) != "" }

// otherWaysIn are the variables by which Anthropic's clients would use a credential or a server of their own.
var otherWaysIn = []string{
	"ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX",
}

// Withheld reports whether an inherited variable must be kept from the program.
func (p *Proxy) Withheld(name, value string) bool {
	ofHeader := slices.Contains(slices.Collect(maps.Values(p.model.HeadersEnv)), name)
	return ofHeader || slices.Contains(otherWaysIn, name) || p.keys.FromReply(value) != value
}
