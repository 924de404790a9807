package specs

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"cuelang.org/go/cue"

	"github.com/masterwork/masterwork/seal"
)

// A Gate is the decision rules as they were written.
type Gate struct {
	Path     string
	Hash     string // of its text, and of what that evaluates to
	Pilot    File
	Rules    []Rule
	Attempts int // 0 when the gate does not say
	Standing bool
	Looks    int
	Futility bool // is futility: true
	Unit     Unit

	Running       bool // is method: "running"
	Predict       bool // is futility: "predict"
	Units         int  // that a run plans, or 0 for all
	FreshAttempts bool
	// Reuse is the age up to which the incumbent's plays are reused, or 0.
	Reuse time.Duration

	// Slices is the column on whose every value a candidate must not be shown worse.
	Slices Column
	Choose *Choose // or nil
}

// A Unit says what counts as one independent observation.
type Unit struct {
	Kind   string `json:"kind"` // case, cell or column
	Column string `json:"column,omitempty"`
}

// A Rule has an Axis and a Test, or else a Question.
type Rule struct {
	Name, Place string
	Axis        string
	Test        string // the field that holds the threshold, such as "beats_by"
	Threshold   Amount
	Clip        float64
	Band        Amount // quoted, if its Value is not 0
	Question    string
	// Where keeps the rule to some cases. It is a JSON object, from a column to a value or a list of values.
	Where string
}

// An Amount is a number, or a percentage as a fraction.
type Amount struct {
	Value   float64
	Percent bool
}

// LoadGate reads a gate.
func LoadGate(path string) (*Gate, error) {
	root, err := open(path, "#Gate")
	if err != nil {
		return nil, err
	}
	g := &Gate{
		Path:     root.src.path,
		Hash:     seal.Hash(root.src.text, seal.Canonical(root.src.json)),
		Pilot:    root.get("pilot").file(),
		Attempts: root.get("attempts").intOr(0),
		Standing: root.get("standing").flag(),
		Looks:    root.get("looks").intOr(1),
		Futility: root.get("futility").flag(),
		Unit:     Unit{Kind: "case"},

		Running:       root.get("method").text() == "running",
		Predict:       root.get("futility").is(cue.StringKind),
		Units:         root.get("units").intOr(0),
		FreshAttempts: root.get("fresh_attempts").flag(),
		Reuse:         readAge(root.get("reuse"), 0),

		Slices: readColumn(root.get("slices")),
		Choose: readChoose(root.get("choose")),
	}
	if unit := root.get("unit"); unit.is(cue.StructKind) {
		g.Unit = Unit{Kind: "column", Column: unit.get("column").text()}
	} else if unit.exists() {
		g.Unit.Kind = unit.text()
	}
	for _, child := range root.get("rules").named() {
		r := readRule(child)
		g.Rules = append(g.Rules, r)
		if g.Standing && claimsGain(r) {
			child.get(r.Test).mistake("cannot be in a standing gate, which could be rerun until it passes by luck").
				hint("guard with holds_within, and claim a gain under a gate that counts its attempts")
		}
	}
	if g.Standing {
		root.without("in a standing gate, which counts no attempts", "attempts")
	}
	vetStopping(root, g)
	vetReserve(root, g)
	vetSlices(root, g)
	vetChoose(root, g)
	if len(g.Rules) == 0 {
		root.get("rules").mistake("is empty, so it would accept anything").
			hint(`add a rule, such as better: {axis: "correct", beats: "noise"}`)
	}
	if err := root.src.err(); err != nil {
		return nil, err
	}
	return g, nil
}

// vetStopping refuses ways of stopping early that could not work, or not together.
func vetStopping(root node, g *Gate) {
	canStopEarly := g.Looks != 1 && slices.ContainsFunc(g.Rules, claimsGain)
	if g.Futility && !canStopEarly {
		root.get("futility").mistake("could never stop a run").
			hint(`it needs looks: 2 or more, and a beats or beats_by rule; or write futility: "predict"`)
	}
	if g.Running && g.Looks > 1 {
		root.get("looks").mistake("cannot go with the running test, which looks after every unit").hint("remove it")
	}
	if hasAxis(g) {
		return
	}
	if g.Running {
		root.get("method").mistake("has nothing to test, as no rule has an axis").hint("remove it")
	}
	if g.Predict {
		root.get("futility").mistake("has nothing to predict, as no rule has an axis").hint("remove it")
	}
}

func vetReserve(root node, g *Gate) {
	switch {
	case g.Standing && g.Units > 0:
		root.get("units").mistake("cannot be in a standing gate, which keeps no case unseen").hint("remove it")
	case g.FreshAttempts && g.Unit.Kind == "cell":
		root.get("fresh_attempts").mistake(`cannot go with unit: "cell", since a case on another seed is not fresh`).
			hint("remove unit. In a scene without cases, each cell is already a unit")
	case g.FreshAttempts && g.Units == 0:
		root.get("fresh_attempts").mistake("needs a reserve").
			hint("say how many units each attempt plays, as in units: 100, and give the scenes more than that")
	}
}

func hasAxis(g *Gate) bool {
	return slices.ContainsFunc(g.Rules, func(r Rule) bool { return r.Axis != "" })
}

func claimsGain(r Rule) bool { return strings.HasPrefix(r.Test, "beats") }

func readRule(n node) Rule {
	r := Rule{Name: n.name, Place: n.place(), Axis: n.get("axis").text(), Question: n.get("question").text()}
	tests := []string{"beats", "beats_by", "holds_within", "at_least", "at_most"}
	switch n.oneOf("axis", "question").name {
	case "question":
		n.without("without an axis", append(tests, "clip", "band", "where")...)
	case "axis":
		test := n.oneOf(tests...)
		r.Test = test.name
		if test.exists() && r.Test != "beats" {
			r.Threshold = readAmount(test)
		}
		r.Clip = n.get("clip").float()
		r.Band = readAmount(n.get("band"))
		r.Where = readWhere(n.get("where"))
	}
	return r
}

func readAmount(n node) Amount {
	if !n.is(cue.StringKind) {
		return Amount{Value: n.float()}
	}
	percent, err := strconv.ParseFloat(strings.TrimRight(n.text(), " %"), 64)
	if err != nil || percent == 0 {
		n.mistake("must be above 0%%").hint(`write a percentage such as "20%%"`)
	}
	return Amount{Value: percent / 100, Percent: true}
}
