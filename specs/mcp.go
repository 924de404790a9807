package specs

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// defaultCallBudget is how many calls a cell may make to a server, unless the spec gives a budget.
const defaultCallBudget = 50

// An MCPServer gives an arm tools. It has a Command or a URL.
type MCPServer struct {
	Name, Place string
	// Tools are those that the arm is offered. It is nil for all that the server has.
	Tools []string
	// Budget is how many calls one cell may make.
	Budget int

	// Command starts a server that speaks on stdin and stdout. Files, Env and RefEnv are as on an [Arm].
	Command     []string
	Dir         string
	Files       []string
	Env, RefEnv map[string]string
	Sandbox     *Sandbox
	// Shared is set when one process serves every cell of a run.
	Shared bool

	// URL is the address of a server that is running already.
	URL string
	// Headers go with every request. HeadersEnv names the variable that holds each secret one.
	Headers, HeadersEnv map[string]string
}

// readMCP gives the servers in the order of their names.
func readMCP(n node) (servers []MCPServer) {
	for _, child := range n.named() {
		servers = append(servers, readMCPServer(child))
	}
	slices.SortFunc(servers, func(a, b MCPServer) int { return strings.Compare(a.Name, b.Name) })
	return servers
}

func readMCPServer(n node) MCPServer {
	s := MCPServer{
		Name:   n.name,
		Place:  n.place(),
		Tools:  n.get("tools").words(),
		Budget: n.get("budget").intOr(defaultCallBudget),
	}
	if tools := n.get("tools"); tools.exists() && s.Tools == nil {
		tools.mistake("is empty").hint("name the tools to offer; or remove it, to offer all")
	}
	if n.oneOf("command", "url").name == "url" {
		n.without("beside a url", "files", "env", "sandbox", "shared")
		var headers Model
		readHeaders(n, &headers)
		s.URL = readURL(n.get("url"))
		s.Headers = headers.Headers
		s.HeadersEnv = headers.HeadersEnv
		return s
	}
	n.without("without a url", "headers", "headers_env")
	s.Command = n.get("command").argv()
	s.Dir = filepath.Dir(n.src.path)
	s.Files = n.get("files").paths()
	s.Env = readEnv(n.get("env"))
	s.Sandbox = readSandbox(n.get("sandbox"))
	s.Shared = n.get("shared").flag()
	for _, word := range slices.AppendSeq(slices.Clone(s.Command), maps.Values(s.Env)) {
		if mark := anyPlaceholder.FindString(word); mark != "" {
			n.mistake("holds %s, and nothing is filled in for a server", mark).
				hint(`it starts in the cell's workdir, which is "."; the scene's setup can put a case's values there`)
		}
	}
	return s
}
