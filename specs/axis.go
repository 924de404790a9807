package specs

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/verdict"
)

// An Axis is one measured quality of a scene.
type Axis struct {
	Name, Place string
	Min, Max    float64
	Better      string
	// BetterGiven is set when the spec says which way is better, and does not leave it to the default.
	BetterGiven bool
	// RangeGiven is set when the spec gives Min and Max.
	RangeGiven bool
	// Check is the field that says how to measure, such as "equals", and Value
	// is that field's text. Both are empty for a cap on a built-in axis, and for a world's own.
	Check, Value string
	// Structured is set when Value is a list or an object that a check expects, as JSON.
	Structured bool
	File       File // when Value is a path
	Command    []string
	Files      []string
	Extract    string
	IgnoreCase bool
	Tolerance  string   // of number: an amount, or a percentage with its sign
	WrittenAs  string   // of choice
	Output     string   // of command: "score", or empty for its exit code
	Sandbox    *Sandbox // of command
	Rubric     *Rubric  // of rubric, or of prefer, which has no labels of its own
	Pass       verdict.Pass
	OverAll    bool // of a text check: it reads all the arm's replies, and not only the last
	InOrder    bool // of called
	Audit      int  // of a judged axis: how many units people label too
}

func readAxis(n node, of Scene) Axis {
	inWorld := of.World.Path != ""
	a := Axis{
		Name:       n.name,
		Place:      n.place(),
		Max:        1,
		Better:     "higher",
		Extract:    n.get("extract").text(),
		IgnoreCase: n.get("ignore_case").flag(),
		Tolerance:  n.get("tolerance").text(),
		WrittenAs:  n.get("written_as").text(),
		Pass:       readPass(n.get("pass")),
		OverAll:    n.get("over").text() == "all",
		InOrder:    n.get("in_order").flag(),
		Audit:      n.get("audit").intOr(0),
	}
	span := n.get("range")
	if span.exists() {
		readRange(span, &a)
		a.RangeGiven = true
	}
	if cell.BuiltIn(a.Name) {
		a.Better = "lower"
		if !span.exists() || len(n.fields()) > 1 {
			n.mistake("is measured for every cell, and takes only a range, which declares a cap").
				hint("give a check of your own another name")
		}
		return a
	}

	hasCheck := checks().madeIn(n)
	// Outside a conversation, user_turns may be the name of a world's own axis.
	isCounted := cell.Process(a.Name) && (a.Name != cell.UserTurns || of.Conversation != nil)
	// So may false_done in any world, which only the loaded world can tell.
	capsProcess := !hasCheck && isCounted && (a.Name != cell.FalseDone || !inWorld)
	if capsProcess {
		a.Better = "lower"
	}
	if better := n.get("better"); better.exists() {
		a.Better = better.text()
		a.BetterGiven = true
	}
	if capsProcess && !span.exists() {
		span.mistake("is missing").
			hint("%s is counted without being named; a range such as [0, 20] declares a cap on it", a.Name)
	}
	namesServerAxis := !hasCheck && !inWorld && cell.ServerAxis(a.Name)
	if namesServerAxis && a.Name == cell.FirstTokenSeconds && !span.exists() {
		span.mistake("is missing").
			hint("%s is counted when an arm streams; a range such as [0, 20] declares a cap on it", a.Name)
	}
	namesSkillsUsed := !hasCheck && a.Name == cell.SkillsUsed
	if capsProcess || namesServerAxis || namesSkillsUsed || !hasCheck && inWorld {
		n.without("without a check", "extract", "ignore_case", "over", "in_order",
			"tolerance", "written_as", "output", "files", "sandbox", "audit")
		if capsProcess {
			n.without("on a count", "pass")
		}
		return a
	}
	if check := n.oneOf(checks().names...); check.exists() {
		readCheck(n, check, &a)
		refuseMisfits(n, a)
		vetOver(n.get("over"), a)
	}
	return a
}

func readPass(n node) verdict.Pass {
	if n.exists() {
		n.oneOf("all", "any")
	}
	return verdict.Pass{All: n.get("all").intOr(0), Any: n.get("any").intOr(0)}
}

func readRange(span node, a *Axis) {
	ends := span.items()
	if len(ends) != 2 || ends[0].float() >= ends[1].float() {
		span.mistake("is not two numbers, with the smaller first").hint("write [least, most], such as [0, 10]")
		return
	}
	a.Min = ends[0].float()
	a.Max = ends[1].float()
}

// readCheck gives every check its Value. A few also have fields of their own.
func readCheck(axis, check node, a *Axis) {
	a.Check = check.name
	a.Value = check.text()
	a.Place = check.place()
	a.Files = axis.get("files").paths()
	switch a.Check {
	case "equals", "one_of", "contains", "lacks", "called", "never_called":
		a.Structured = check.is(cue.ListKind | cue.StructKind)
	case "command":
		a.Command = check.argv()
		a.Sandbox = readSandbox(axis.get("sandbox"))
		if output := axis.get("output").text(); output == "score" {
			a.Output = output
		}
	case "rubric":
		readRubric(check, a, axis.get("range").exists())
	case "prefer":
		readPrefer(check, axis, a)
	case "json_schema":
		if check.is(cue.StringKind) {
			a.File = check.file()
		}
	case "jsonnet":
		if strings.HasSuffix(a.Value, ".jsonnet") || strings.HasSuffix(a.Value, ".libsonnet") {
			a.File = check.file()
		}
	}
}

// refuseMisfits refuses the fields that would do nothing beside the axis's check.
func refuseMisfits(axis node, a Axis) {
	for _, field := range checks().misfits(a.Check) {
		switch field {
		case "range":
			// It may still be spelt out as [0, 1].
			if a.Output != "score" && (a.Min != 0 || a.Max != 1) {
				axis.without("on a check that scores 1 or 0", field)
			}
		case "extract", "ignore_case", "over":
			axis.without("except before a text check", field)
		case "files", "output", "sandbox":
			axis.without("without a command", field)
		default:
			axis.without("beside "+a.Check, field)
		}
	}
}

// vetOver refuses a check on all replies that would read only one of them, or that no two replies could pass.
func vetOver(over node, a Axis) {
	searches := slices.Contains([]string{"contains", "lacks", "matches"}, a.Check)
	comparesWhole := slices.Contains([]string{"equals", "one_of", "json_schema"}, a.Check)
	switch {
	case a.OverAll && searches && a.Extract != "":
		over.mistake("would not search all replies, since extract keeps only its last match").
			hint("remove extract, and put what it asks for in the check; matches takes a pattern")
	case a.OverAll && comparesWhole && a.Extract == "":
		over.mistake("has %s compare all replies as one text", a.Check).
			hint("use contains, or add an extract that picks the answer out")
	}
}
