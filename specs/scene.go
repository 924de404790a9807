package specs

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/masterwork/masterwork/internal/battery"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// A Scene is one kind of job put to an arm.
type Scene struct {
	Name, Place string
	Dir         string // of the file that holds it
	Ask         string
	World       File // its Path is absolute, or "standard/NAME"
	Workdir     File
	Setup       []string
	Editable    []string // inside Workdir, with forward slashes; nil for all of it
	History     string
	Images      string // the column that holds the paths of a case's images
	Choices     string // the column that holds a case's options
	Cases       *Cases // nil for a scene without cases
	Axes        []Axis // in order of name
	// Conversation is nil unless a user answers the arm's replies.
	Conversation *Conversation
	// MCP are the servers whose tools every arm is offered.
	MCP []MCPServer

	evaluated *Scene // with the values that YAML evaluates to, if it is written in YAML
}

// AsFirstRead is the scene as the first release read it, by which that release's runs and locks are known.
// It took YAML's 02134 for 1116, a JSON object of columns for one case, and left tool calls out of a history.
func (s Scene) AsFirstRead() Scene {
	if s.evaluated != nil {
		s = *s.evaluated
	}
	if s.Cases != nil {
		s.Cases = new(*s.Cases)
		s.Cases.AsFirstRead = true
	}
	return s
}

// Cases says where a scene's cases are: in File, or else in Inline.
type Cases struct {
	Place       string
	Inline      string // a JSON list
	File        File
	Path        string
	Sheet       string
	Where       string // a JSON object, from a column to a value or a list of values
	Skip, Limit int
	// AsFirstRead is set by [Scene.AsFirstRead].
	AsFirstRead bool
}

func readScenes(n node) (scenes []Scene, err error) {
	if n.is(cue.StringKind) {
		for _, name := range battery.Names() {
			scenes = append(scenes, Scene{Name: name, Place: n.place(), World: File{battery.Prefix + name, n.place()}})
		}
		return scenes, nil
	}
	children := n.named()
	if len(children) == 0 {
		n.mistake("is empty").hint(`add a scene, such as sums: {ask: "What is 2 + 2?", axes: correct: number: 4}`)
	}
	for _, child := range children {
		if child.is(cue.StructKind) {
			scenes = append(scenes, readScene(child.name, child))
			continue
		}
		if world := readWorld(child); !filepath.IsAbs(world.Path) {
			scenes = append(scenes, Scene{Name: child.name, Place: child.place(), World: world})
			continue
		}
		root, broken := open(child.file().Path, "#Scene")
		if broken == nil {
			scenes = append(scenes, readScene(child.name, root))
			n.src.others = slices.Concat(n.src.others, []string{root.src.path}, root.src.others)
			broken = root.src.err()
		}
		if broken != nil {
			err = errors.Join(err, fault.Within(child.place(), broken))
		}
	}
	slices.SortFunc(scenes, func(a, b Scene) int { return strings.Compare(a.Name, b.Name) })
	return scenes, err
}

// readWorld tells a name in the standard battery from a path, which has an ending.
func readWorld(n node) File {
	name, standard := strings.CutPrefix(n.text(), battery.Prefix)
	if !standard || filepath.Ext(name) != "" {
		return n.file()
	}
	if !slices.Contains(battery.Names(), name) {
		n.mistake("the standard battery has no scene named %s", text.Excerpt(name)).
			hint("%s", text.Suggest(name, battery.Names()))
	}
	return File{n.text(), n.place()}
}

func readScene(name string, n node) Scene {
	s := Scene{
		Name:    name,
		Place:   n.place(),
		Dir:     filepath.Dir(n.src.path),
		Ask:     n.get("ask").text(),
		History: n.get("history").text(),
		Images:  n.get("images").text(),
		Choices: n.get("choices").text(),
		World:   readWorld(n.get("world")),
		Workdir: n.get("workdir").file(),
		Setup:   n.get("setup").argv(),

		Conversation: readConversation(n.get("conversation")),
		MCP:          readMCP(n.get("mcp")),
	}
	if s.World.Path != "" {
		const why = "beside a world, which gives the task and the tools"
		if s.Conversation == nil {
			n.without(why, "ask")
		}
		n.without(why, "history", "choices", "workdir", "setup", "editable")
	} else if s.Workdir.Path == "" {
		n.without("without a workdir", "setup", "editable")
	}
	s.Editable = readEditable(n.get("editable"))
	s.Cases = readCases(n.get("cases"))
	if s.Cases == nil {
		n.without("in a scene without cases", "history", "images", "choices")
	}
	for _, child := range n.get("axes").named() {
		s.Axes = append(s.Axes, readAxis(expectingAsWritten(child), s))
	}
	slices.SortFunc(s.Axes, func(a, b Axis) int { return strings.Compare(a.Name, b.Name) })
	if n.src.yaml.Values != nil {
		s.evaluated = new(readScene(name, evaluated(n)))
	}
	return s
}

func readEditable(n node) (paths []string) {
	if n.exists() && len(n.items()) == 0 {
		n.mistake("is empty, so no work would count").hint(`write the paths that the arm may change, such as ["src"]`)
	}
	for _, item := range n.items() {
		name := path.Clean(item.text())
		if !filepath.IsLocal(name) || name == "." || strings.ContainsAny(name, "*?") {
			item.mistake("is not a path inside the workdir").
				hint(`write it as seen from there, with no pattern, such as "src"`)
		}
		paths = append(paths, name)
	}
	return paths
}

func readCases(n node) *Cases {
	switch {
	case n.is(cue.ListKind):
		return &Cases{Place: n.place(), Inline: asWritten(n).text()}
	case n.is(cue.StringKind):
		return &Cases{Place: n.place(), File: n.file()}
	case n.is(cue.StructKind):
		return &Cases{
			Place: n.place(),
			File:  n.get("file").file(),
			Path:  n.get("path").text(),
			Sheet: n.get("sheet").text(),
			Where: asWritten(n.get("where")).text(),
			Skip:  n.get("skip").intOr(0),
			Limit: n.get("limit").intOr(0),
		}
	}
	return nil
}
