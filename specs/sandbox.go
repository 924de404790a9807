package specs

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cuelang.org/go/cue"
)

// A Sandbox says what a sandboxed command gets beyond its own program, its files and its cell's workdir.
type Sandbox struct {
	Read    []string // files and folders
	PassEnv []string // the names of variables
	Network bool
	// ReadAsWritten is Read in the spec's own words, which are alike in every checkout.
	ReadAsWritten []string
}

func readSandbox(n node) *Sandbox {
	if !n.is(cue.StructKind) && !n.flag() {
		return nil
	}
	for _, name := range n.get("pass_env").items() {
		if name.text() == "" || strings.Contains(name.text(), "=") {
			name.mistake("is not the name of a variable").hint("give the name alone; an arm's env can set a value")
		}
	}
	return &Sandbox{
		Read:    n.get("read").paths(),
		PassEnv: n.get("pass_env").words(),
		Network: n.get("network").flag(),

		ReadAsWritten: n.get("read").words(),
	}
}

func readOverlay(n node) map[string]File {
	if !n.exists() {
		return nil
	}
	overlay := map[string]File{}
	for _, laid := range n.fields() {
		overlay[laid.name] = laid.file()
		name := strings.TrimPrefix(laid.name, "~/")
		if !filepath.IsLocal(name) || path.Clean(name) != name || name == "." || name == "~" {
			laid.mistake("is not a plain name inside the cell's folder").
				hint(`write it as "AGENTS.md" or "notes/plan.md", or as "~/.config/x" for the sandbox's home folder`)
		}
		for folder := path.Dir(name); folder != path.Dir(folder); folder = path.Dir(folder) {
			if above := strings.TrimSuffix(laid.name, name) + folder; n.get(above).exists() {
				laid.mistake("is inside %s, which the overlay makes a file", above).hint("keep one of the two")
			}
		}
	}
	return overlay
}

func sourcesOf(s *Spec, root *source) []string {
	sources := append([]string{s.Path, s.Gate.Path}, root.others...)
	scenes := s.Scenes
	if s.Improve != nil {
		scenes = slices.Concat(scenes, s.Improve.Develop)
	}
	for _, scene := range scenes {
		if scene.Cases != nil {
			sources = append(sources, scene.Cases.File.Path)
		}
	}
	return slices.DeleteFunc(sources, func(path string) bool { return path == "" })
}
