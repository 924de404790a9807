// Package specs loads specs and gates from CUE, Jsonnet, JSON or YAML through
// one closed schema, schema/schema.cue, which documents every field.
//
// Start with [Load]. It touches no network, applies the defaults, makes every
// path absolute, and reports each mistake with its place and a hint. The
// shipped examples lie beside this code.
package specs

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"cuelang.org/go/cue"

	"github.com/masterwork/masterwork/internal/text"
)

// Incumbent is the name of the arm in use. Every other arm is a candidate.
const Incumbent = "incumbent"

// Ablation is the kind of purpose of the runs that masterwork ablate makes on half 1. No spec can state it.
const Ablation = "ablation"

// A Spec is an experiment.
type Spec struct {
	Path        string
	Name        string
	Purpose     Purpose
	Arms        []Arm   // the incumbent first
	Scenes      []Scene // in order of name
	Seeds       []int   // ascending
	Gate        File
	Judge       *Model // nil if there is none, or if people judge
	HumanJudge  bool
	Budget      Budget
	Setpoints   []Setpoint
	Improve     *Improve // or nil
	Concurrency int
	Timeout     time.Duration
	Exceptions  Exceptions
	// Reuse is the age up to which a run with no gate reuses stored plays. With 0 it reuses none.
	Reuse time.Duration
	// Fresh is set by reuse: false, which also has each command play a new run.
	Fresh bool
	// Half is 1 or 2 if only that half of the units is played, and otherwise 0.
	Half int
	// By are the columns by whose values the results are also given.
	By []Column
	// Sources are the files that it was read from, and those of its gate and its cases. No sandbox shows them.
	Sources []string
}

// A Budget is the most that a run may spend. Zero sets no limit.
type Budget struct {
	USD, Tokens float64
	Place       string
}

// A Setpoint is a program that must exit 0 before the grid and after it.
type Setpoint struct {
	Name, Place string
	Argv        []string
}

// A Purpose says why a run is made, and what will be done about its verdict.
type Purpose struct {
	Question   string `json:"question"`
	IfAccepted string `json:"if_accepted,omitempty"`
	IfRejected string `json:"if_rejected,omitempty"`
	Kind       string `json:"kind"`
}

// Exceptions are the ways in which a spec lets a run go on that would be held.
type Exceptions struct {
	OnFailure        string `json:"on_failure,omitempty"`
	AllowMissing     int    `json:"allow_missing,omitempty"`
	AllowNonstandard bool   `json:"allow_nonstandard,omitempty"`
	AllowSelfJudged  bool   `json:"allow_self_judged,omitempty"`
	AllowSeen        string `json:"allow_seen,omitempty"`
	AllowPartialRef  bool   `json:"allow_partial_ref,omitempty"`
}

// A File is a path and the place that named it. Both are empty if none was named.
type File struct{ Path, Place string }

var unfitForName = regexp.MustCompile(`[^\pL\pM\pN._-]+`)

func folderName(name string) string {
	letters := []rune(strings.Trim(unfitForName.ReplaceAllString(name, "-"), ".-"))
	return cmp.Or(string(letters[:min(len(letters), 48)]), "run")
}

// Load reads a spec and the scene files that it names.
func Load(path string) (*Spec, error) {
	root, err := open(path, "#Spec")
	if err != nil {
		return nil, err
	}
	return readSpec(root)
}

func readSpec(root node) (*Spec, error) {
	stem := strings.TrimSuffix(filepath.Base(root.src.path), filepath.Ext(root.src.path))
	s := &Spec{
		Path:        root.src.path,
		Name:        folderName(cmp.Or(root.get("name").text(), stem)),
		Purpose:     readPurpose(root.get("purpose")),
		Arms:        readArms(root.get("arms")),
		Seeds:       readSeeds(root.get("seeds")),
		Gate:        root.get("gate").file(),
		Budget:      readBudget(root.get("budget")),
		Concurrency: root.get("concurrency").intOr(8),
		Timeout:     readTimeout(root.get("timeout")),
		Reuse:       readAge(root.get("reuse"), 7*day),
		Fresh:       root.get("reuse").is(cue.BoolKind),
		Half:        root.get("half").intOr(0),
		By:          readBy(root.get("by")),
		Exceptions: Exceptions{
			OnFailure:        root.get("on_failure").text(),
			AllowMissing:     root.get("allow_missing").intOr(0),
			AllowNonstandard: root.get("allow_nonstandard").flag(),
			AllowSelfJudged:  root.get("allow_self_judged").flag(),
			AllowSeen:        root.get("allow_seen").text(),
			AllowPartialRef:  root.get("allow_partial_ref").flag(),
		},
	}
	if judge := root.get("judge"); judge.is(cue.StringKind) {
		s.HumanJudge = true
	} else {
		s.Judge = readModel(judge)
	}
	for _, n := range root.get("setpoints").named() {
		s.Setpoints = append(s.Setpoints, Setpoint{n.name, n.place(), n.argv()})
	}
	var scenesErr, improveErr error
	s.Scenes, scenesErr = readScenes(root.get("scenes"))
	s.Improve, improveErr = readImprove(root.get("improve"), s.Arms, s.Seeds)
	if err := errors.Join(root.src.err(), scenesErr, improveErr); err != nil {
		return nil, err
	}
	s.Sources = sourcesOf(s, root.src)
	return s, nil
}

func readBudget(n node) Budget {
	return Budget{USD: n.get("usd").float(), Tokens: n.get("tokens").float(), Place: n.place()}
}

func readPurpose(n node) Purpose {
	p := Purpose{
		Question:   strings.TrimSpace(n.get("question").text()),
		IfAccepted: strings.TrimSpace(n.get("if_accepted").text()),
		IfRejected: strings.TrimSpace(n.get("if_rejected").text()),
		Kind:       n.get("kind").text(),
	}
	if p.Kind == "" {
		p.Kind = "work"
	}
	return p
}

func readSeeds(n node) (seeds []int) {
	from, count := 1, n.intOr(1)
	switch {
	case n.is(cue.ListKind):
		for _, item := range n.items() {
			seeds = append(seeds, item.intOr(0))
		}
		slices.Sort(seeds)
		if len(seeds) == 0 || len(slices.Compact(slices.Clone(seeds))) < len(seeds) {
			n.mistake("must list one seed or more, each once").hint("write a list such as [7, 9]")
		}
		return seeds
	case n.is(cue.StructKind):
		from, count = n.get("from").intOr(1), n.get("count").intOr(1)
	}
	if from+count-1 > 2e9 {
		n.mistake("goes past 2000000000, above which seeds are kept for pilots").hint("start from a lower seed")
	}
	for i := range count {
		seeds = append(seeds, from+i)
	}
	return seeds
}

func readTimeout(n node) time.Duration {
	if !n.exists() {
		return 10 * time.Minute
	}
	d, err := time.ParseDuration(n.text())
	if err != nil || d <= 0 {
		n.mistake("cannot be %s", text.Excerpt(n.text())).hint(`write a duration such as "90s" or "10m"`)
	}
	return d
}
