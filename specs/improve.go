package specs

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"

	"github.com/masterwork/masterwork/internal/text"
)

// Development is the kind of purpose of a search's own runs. No spec can state it.
const Development = "development"

// An Improve is the terms of a search for a better incumbent.
// In a spec that only distills skills, it has neither Surface nor Develop.
type Improve struct {
	Place    string
	Proposer *Model
	Surface  []string // in order
	Develop  []Scene
	Seeds    []int
	Rounds   int
}

func readImprove(n node, arms []Arm, seeds []int) (*Improve, error) {
	if !n.exists() {
		return nil, nil
	}
	i := &Improve{
		Place:    n.place(),
		Proposer: readModel(n.get("proposer")),
		Seeds:    seeds,
		Rounds:   n.get("rounds").intOr(5),
	}
	if n.get("seeds").exists() {
		i.Seeds = readSeeds(n.get("seeds"))
	}
	if n.get("surface").exists() {
		i.Surface = readSurface(n.get("surface"), arms)
	}
	if !n.get("develop").exists() {
		return i, nil
	}
	var err error
	i.Develop, err = readScenes(n.get("develop"))
	return i, err
}

func readSurface(n node, arms []Arm) (names []string) {
	fields := n.items()
	if n.is(cue.StringKind) {
		fields = []node{n}
	}
	if len(fields) == 0 {
		n.mistake("is empty").hint(`name what may change, such as "system"`)
	}
	for _, field := range fields {
		name := field.text()
		if _, known := settingNamed(name); !known {
			field.mistake("%s is not something that a search may change", text.Excerpt(name)).
				hint("%s", suggestSetting(name, surfaceNames(arms)))
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Developing is the spec of one arm alone on the development scenes. A failed
// cell there is a finding, and holds nothing. Without Improve it has no scenes, so it cannot be run.
func (s *Spec) Developing(a Arm) *Spec {
	a.Name = Incumbent
	d := *s
	d.Name = s.Name + "-develop"
	d.Arms = []Arm{a}
	d.Gate = File{}
	d.Half = 0
	d.Purpose = Purpose{Question: s.Purpose.Question, Kind: Development}
	d.Exceptions = Exceptions{OnFailure: "worst"}
	d.Scenes = nil
	if s.Improve != nil {
		d.Scenes = s.Improve.Develop
		d.Seeds = s.Improve.Seeds
	}
	return &d
}

// A setting is a field of an arm that a search may change.
type setting struct {
	shape string // in CUE
	// at points to it, and switches its part on if that is off. It is nil for a text
	// that lies in a file, and for a whole part.
	at func(*Arm) any
}

const words = `=~"\\S"`

var settings = map[string]setting{
	"piece.question_seed": {"#Seed", func(a *Arm) any { return &a.Piece.QuestionSeed }},
	"piece.sampling_seed": {"#Seed", func(a *Arm) any { return &a.Piece.SamplingSeed }},

	"harness.loop_breaker":          {shape: "bool"},
	"harness.loop_breaker.after":    {"#Count", func(a *Arm) any { return &ownLoopBreaker(a).After }},
	"harness.loop_breaker.refusals": {"#Count", func(a *Arm) any { return &ownLoopBreaker(a).Refusals }},
	"harness.idle_nudge":            {shape: "bool"},
	"harness.idle_nudge.after":      {"#Count", func(a *Arm) any { return &ownIdleNudge(a).After }},
	"harness.idle_nudge.text":       {words, func(a *Arm) any { return &ownIdleNudge(a).Text }},
	"harness.call_check":            {shape: "bool"},
	"harness.call_check.repair":     {"bool", func(a *Arm) any { return &ownCallCheck(a).Repair }},
	"harness.call_check.tries":      {"#Tries", func(a *Arm) any { return &ownCallCheck(a).Tries }},
	"harness.briefing":              {shape: "bool"},
	"harness.briefing.objective":    {words, func(a *Arm) any { return &ownBriefing(a).Objective }},
	"harness.briefing.done":         {words, func(a *Arm) any { return &ownBriefing(a).Done }},
	"harness.briefing.learned":      {"#Count", func(a *Arm) any { return &ownBriefing(a).Learned }},
	"harness.memory.results":        {"#Count", func(a *Arm) any { return &ownMemory(a).Results }},
	"harness.compress.budget":       {"#Tokens", func(a *Arm) any { return &ownCompress(a).Budget }},
	"harness.compress.limit":        {"#Tokens", func(a *Arm) any { return &ownCompress(a).Limit }},
	"harness.compress.preset":       {"#Preset", func(a *Arm) any { return &ownCompress(a).Preset }},
}

func ownLoopBreaker(a *Arm) *LoopBreaker { return own(&a.Harness.LoopBreaker, plainLoopBreaker) }
func ownIdleNudge(a *Arm) *IdleNudge     { return own(&a.Harness.IdleNudge, plainIdleNudge) }
func ownCallCheck(a *Arm) *CallCheck     { return own(&a.Harness.CallCheck, plainCallCheck) }
func ownBriefing(a *Arm) *Briefing       { return own(&a.Harness.Briefing, plainBriefing) }
func ownMemory(a *Arm) *Memory           { return own(&a.Harness.Memory, Memory{}) }
func ownCompress(a *Arm) *Compress       { return own(&a.Harness.Compress, Compress{}) }

// own gives an arm its own copy of a part, or the plain one if it has none.
func own[T any](part **T, plain T) *T {
	if *part != nil {
		plain = **part
	}
	*part = &plain
	return *part
}

// turn switches a part if on is not nil, and reports whether it is on.
func turn[T any](part **T, plain T, on *bool) bool {
	switch {
	case on == nil:
	case *on:
		own(part, plain)
	default:
		*part = nil
	}
	return *part != nil
}

// part reports whether a whole part is on, after switching it if on is not nil.
func (a *Arm) part(name string, on *bool) bool {
	h := &a.Harness
	switch name {
	case "harness.loop_breaker":
		return turn(&h.LoopBreaker, plainLoopBreaker, on)
	case "harness.idle_nudge":
		return turn(&h.IdleNudge, plainIdleNudge, on)
	case "harness.call_check":
		return turn(&h.CallCheck, plainCallCheck, on)
	default:
		return turn(&h.Briefing, plainBriefing, on)
	}
}

// lacksPiece reports whether a setting is one of a piece, and the arm has none.
func (a *Arm) lacksPiece(name string) bool {
	return strings.HasPrefix(name, "piece.") && a.Piece == nil
}

// Setting gives the value of a field of the surface, and the values that it takes, in CUE.
// The value is nil for an unknown name, for a field of a piece if the arm has none, and for
// a text that lies in a file: the system text, a skill's description or body, or a file of the overlay.
func (a Arm) Setting(name string) (value any, takes string) {
	s, known := settingNamed(name)
	if !known {
		return nil, ""
	}
	takes = "text"
	if s.shape != words {
		takes = fmt.Sprint(shapeOf(s))
	}
	switch {
	case inFile.MatchString(name) || a.lacksPiece(name):
		return nil, takes
	case s.at == nil:
		return a.part(name, nil), takes
	}
	return s.at(&a), takes
}

func shapeOf(s setting) cue.Value {
	ctx := cuecontext.New()
	if strings.HasPrefix(s.shape, "#") {
		return schema(ctx, s.shape)
	}
	return ctx.CompileString(s.shape)
}

// Revised is the arm with these fields of the surface changed. Of a text that lies in
// a file it checks only that it is one, and leaves it to the caller to write that file.
func (a Arm) Revised(changes map[string]json.RawMessage) (Arm, error) {
	if a.Piece != nil {
		a.Piece = new(*a.Piece)
	}
	// Backwards, so that a part which is switched off stays off, whatever its settings.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(changes))) {
		s, known := settingNamed(name)
		var value any
		if !known || json.Unmarshal(changes[name], &value) != nil || a.lacksPiece(name) {
			return a, fmt.Errorf("%s cannot be changed", name)
		}
		if whole, ok := value.(float64); ok && whole == float64(int64(whole)) {
			value = int64(whole)
		}
		checked := shapeOf(s).FillPath(cue.Path{}, value)
		switch {
		case checked.Validate(cue.Concrete(true)) != nil:
			return a, fmt.Errorf("%s cannot be %s", name, text.Head(string(changes[name]), 40))
		case s.at != nil:
			if err := checked.Decode(s.at(&a)); err != nil {
				return a, err
			}
		case !inFile.MatchString(name):
			a.part(name, new(value == true))
		}
	}
	return a, nil
}
