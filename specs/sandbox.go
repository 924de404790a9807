package specs

import "cuelang.org/go/cue"

// A Sandbox says what a sandboxed command gets beyond its own program, its files and its cell's workdir.
type Sandbox struct {
	Read    []string // files and folders
	PassEnv []string // the names of variables
	Network bool
}

func readSandbox(n node) *Sandbox {
	if !n.is(cue.StructKind) && !n.flag() {
		return nil
	}
	return &Sandbox{
		Read:    n.get("read").paths(),
		PassEnv: n.get("pass_env").words(),
		Network: n.get("network").flag(),
	}
}

func readOverlay(n node) map[string]File {
	if !n.exists() {
		return nil
	}
	overlay := map[string]File{}
	for _, laid := range n.fields() {
		overlay[laid.name] = laid.file()
	}
	return overlay
}
