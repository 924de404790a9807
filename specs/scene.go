package specs

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/masterwork/masterwork/internal/battery"
	"github.com/masterwork/masterwork/internal/cell"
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
	Cases       *Cases // nil for a scene without cases
	Axes        []Axis // in order of name
}

// Cases says where a scene's cases are: in File, or else in Inline.
type Cases struct {
	Place       string
	Inline      string // a JSON list
	File        File
	Path        string
	Skip, Limit int
}

// An Axis is one measured quality of a scene.
type Axis struct {
	Name, Place string
	Min, Max    float64
	Better      string
	// Check is the field that says how to measure, such as "equals", and Value
	// is that field's text. Both are empty for a cap on a built-in axis, and for a world's own.
	Check, Value string
	File         File // when Value is a path
	Command      []string
	Files        []string
	Extract      string
	IgnoreCase   bool
	Rubric       *Rubric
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
		n.mistake("the standard battery has no scene named %s", text.Excerpt(name)).hint("%s", text.Suggest(name, battery.Names()))
	}
	return File{n.text(), n.place()}
}

func readScene(name string, n node) Scene {
	s := Scene{Name: name, Place: n.place(), Dir: filepath.Dir(n.src.path), Ask: n.get("ask").text(), History: n.get("history").text()}
	s.World, s.Workdir, s.Setup = readWorld(n.get("world")), n.get("workdir").file(), n.get("setup").argv()
	if s.World.Path != "" {
		n.without("beside a world, which gives the task and the tools", "ask", "history", "workdir", "setup", "editable")
	} else if s.Workdir.Path == "" {
		n.without("without a workdir", "setup", "editable")
	}
	if editable := n.get("editable"); editable.exists() && len(editable.items()) == 0 {
		editable.mistake("is empty, so no work would count").hint(`write the paths that the arm may change, such as ["src"]`)
	}
	for _, item := range n.get("editable").items() {
		name := path.Clean(item.text())
		if s.Editable = append(s.Editable, name); !filepath.IsLocal(name) || name == "." || strings.ContainsAny(name, "*?") {
			item.mistake("is not a path inside the workdir").hint(`write it as seen from there, with no pattern, such as "src"`)
		}
	}
	if s.Cases = readCases(n.get("cases")); s.Cases == nil {
		n.without("in a scene without cases", "history")
	}
	for _, child := range n.get("axes").named() {
		s.Axes = append(s.Axes, readAxis(child, s.World.Path != ""))
	}
	slices.SortFunc(s.Axes, func(a, b Axis) int { return strings.Compare(a.Name, b.Name) })
	return s
}

func readCases(n node) *Cases {
	switch {
	case n.is(cue.ListKind):
		return &Cases{Place: n.place(), Inline: n.text()}
	case n.is(cue.StringKind):
		return &Cases{Place: n.place(), File: n.file()}
	case n.is(cue.StructKind):
		return &Cases{Place: n.place(), File: n.get("file").file(), Path: n.get("path").text(), Skip: n.get("skip").intOr(0), Limit: n.get("limit").intOr(0)}
	}
	return nil
}

var checks = []string{"equals", "contains", "lacks", "matches", "number", "json_schema", "jsonnet", "command", "reported", "rubric"}

func readAxis(n node, inWorld bool) Axis {
	a := Axis{
		Name: n.name, Place: n.place(), Max: 1, Better: "higher",
		Extract: n.get("extract").text(), IgnoreCase: n.get("ignore_case").flag(),
	}
	if span := n.get("range"); span.exists() {
		if ends := span.items(); len(ends) == 2 && ends[0].float() < ends[1].float() {
			a.Min, a.Max = ends[0].float(), ends[1].float()
		} else {
			span.mistake("is not two rising numbers").hint("write [least, most], such as [0, 10]")
		}
	}
	if cell.BuiltIn(a.Name) {
		if a.Better = "lower"; !n.get("range").exists() || len(n.fields()) > 1 {
			n.mistake("is measured for every cell, and takes only a range, which declares a cap").hint("give a check of your own another name")
		}
		return a
	}
	unchecked := !slices.ContainsFunc(checks, func(name string) bool { return n.get(name).exists() })
	if unchecked && cell.Process(a.Name) {
		a.Better = "lower"
	}
	if better := n.get("better"); better.exists() {
		a.Better = better.text()
	}
	if unchecked && cell.Process(a.Name) && !n.get("range").exists() {
		n.get("range").mistake("is missing").hint("%s is counted without being named; a range such as [0, 20] declares a cap on it", a.Name)
	}
	if unchecked && (inWorld || cell.Process(a.Name)) {
		n.without("without a check", "extract", "ignore_case", "files")
		return a
	}

	check := n.oneOf(checks...)
	if !check.exists() {
		return a
	}
	a.Check, a.Value, a.Place = check.name, check.text(), check.place()
	switch a.Check {
	case "command":
		a.Command, a.Files = check.argv(), n.get("files").paths()
	case "rubric":
		readRubric(check, &a, n.get("range").exists())
	case "json_schema":
		if check.is(cue.StringKind) {
			a.File = check.file()
		}
	case "jsonnet":
		if strings.HasSuffix(a.Value, ".jsonnet") || strings.HasSuffix(a.Value, ".libsonnet") {
			a.File = check.file()
		}
	}
	if a.Check != "command" {
		n.without("without a command", "files")
	}
	if slices.Contains([]string{"command", "jsonnet", "reported", "rubric"}, a.Check) {
		n.without("except before a text check", "extract", "ignore_case")
	}
	if a.Check != "jsonnet" && a.Check != "reported" && a.Check != "rubric" && (a.Min != 0 || a.Max != 1) {
		n.without("on a check that scores 1 or 0", "range")
	}
	return a
}
