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
type Improve struct {
	Place    string
	Proposer *Model
	Surface  []string // in order
	Develop  []Scene
	Seeds    []int
	Rounds   int
}

func readImprove(n node, seeds []int) (i *Improve, err error) {
	if !n.exists() {
		return nil, nil
	}
	i = &Improve{Place: n.place(), Proposer: readModel(n.get("proposer")), Seeds: seeds, Rounds: n.get("rounds").intOr(5)}
	if n.get("seeds").exists() {
		i.Seeds = readSeeds(n.get("seeds"))
	}
	surface := n.get("surface").items()
	if n.get("surface").is(cue.StringKind) {
		surface = []node{n.get("surface")}
	} else if len(surface) == 0 {
		n.get("surface").mistake("is empty").hint(`name what may change, such as "system"`)
	}
	for _, field := range surface {
		if _, known := settings[field.text()]; !known {
			field.mistake("%s is not something that a search may change", text.Excerpt(field.text())).hint("%s", suggestSetting(field.text()))
		}
		i.Surface = append(i.Surface, field.text())
	}
	slices.Sort(i.Surface)
	i.Surface = slices.Compact(i.Surface)
	i.Develop, err = readScenes(n.get("develop"))
	return i, err
}

func suggestSetting(name string) string {
	names := slices.Sorted(maps.Keys(settings))
	if i := slices.IndexFunc(names, func(whole string) bool { return strings.HasSuffix(whole, "."+name) }); i >= 0 {
		return fmt.Sprintf("did you mean %q?", names[i])
	}
	return "these may: " + strings.Join(names, ", ")
}

// Developing is the spec of one arm alone on the development scenes. A failed
// cell there is a finding, and holds nothing.
func (s *Spec) Developing(a Arm) *Spec {
	d := *s
	a.Name = Incumbent
	d.Name, d.Arms, d.Scenes, d.Seeds, d.Gate = s.Name+"-develop", []Arm{a}, s.Improve.Develop, s.Improve.Seeds, File{}
	d.Purpose, d.Exceptions = Purpose{Question: s.Purpose.Question, Kind: Development}, Exceptions{OnFailure: "worst"}
	return &d
}

// A setting is a field of an arm that a search may change.
type setting struct {
	shape string // in CUE
	// at points to it, and switches its part on if that is off. It is nil for system,
	// which lies in a file, and for a whole part.
	at func(*Arm) any
}

const words = `=~"\\S"`

var settings = map[string]setting{
	"system":                        {shape: words},
	"piece.question_seed":           {"#Seed", func(a *Arm) any { return &a.Piece.QuestionSeed }},
	"piece.sampling_seed":           {"#Seed", func(a *Arm) any { return &a.Piece.SamplingSeed }},
	"harness.loop_breaker":          {shape: "bool"},
	"harness.loop_breaker.after":    {"#Count", func(a *Arm) any { return &own(&a.Harness.LoopBreaker, plainLoopBreaker).After }},
	"harness.loop_breaker.refusals": {"#Count", func(a *Arm) any { return &own(&a.Harness.LoopBreaker, plainLoopBreaker).Refusals }},
	"harness.idle_nudge":            {shape: "bool"},
	"harness.idle_nudge.after":      {"#Count", func(a *Arm) any { return &own(&a.Harness.IdleNudge, plainIdleNudge).After }},
	"harness.idle_nudge.text":       {words, func(a *Arm) any { return &own(&a.Harness.IdleNudge, plainIdleNudge).Text }},
	"harness.call_check":            {shape: "bool"},
	"harness.call_check.repair":     {"bool", func(a *Arm) any { return &own(&a.Harness.CallCheck, plainCallCheck).Repair }},
	"harness.call_check.tries":      {"#Tries", func(a *Arm) any { return &own(&a.Harness.CallCheck, plainCallCheck).Tries }},
	"harness.briefing":              {shape: "bool"},
	"harness.briefing.objective":    {words, func(a *Arm) any { return &own(&a.Harness.Briefing, plainBriefing).Objective }},
	"harness.briefing.done":         {words, func(a *Arm) any { return &own(&a.Harness.Briefing, plainBriefing).Done }},
	"harness.briefing.learned":      {"#Count", func(a *Arm) any { return &own(&a.Harness.Briefing, plainBriefing).Learned }},
	"harness.memory.results":        {"#Count", func(a *Arm) any { return &own(&a.Harness.Memory, Memory{}).Results }},
	"harness.compress.budget":       {"#Tokens", func(a *Arm) any { return &own(&a.Harness.Compress, Compress{}).Budget }},
	"harness.compress.limit":        {"#Tokens", func(a *Arm) any { return &own(&a.Harness.Compress, Compress{}).Limit }},
	"harness.compress.preset":       {"#Preset", func(a *Arm) any { return &own(&a.Harness.Compress, Compress{}).Preset }},
}

// own gives an arm its own copy of a part, or the plain one if it has none.
func own[T any](part **T, plain T) *T {
	if *part != nil {
		plain = **part
	}
	*part = &plain
	return *part
}

func turn[T any](part **T, plain T, on *bool) bool {
	if on != nil && *on {
		own(part, plain)
	} else if on != nil {
		*part = nil
	}
	return *part != nil
}

// part reports whether a whole part is on, after switching it if on is not nil.
func (a *Arm) part(name string, on *bool) bool {
	switch h := &a.Harness; name {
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

// Setting gives the value of a field of the surface other than system, and the values that it takes, in CUE.
func (a Arm) Setting(name string) (value any, takes string) {
	s := settings[name]
	if takes = fmt.Sprint(shapeOf(s)); s.shape == words {
		takes = "text"
	}
	if s.at == nil {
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

// Revised is the arm with these fields of the surface changed. It checks a new
// system text, and leaves it to the caller to put that in a file.
func (a Arm) Revised(changes map[string]json.RawMessage) (Arm, error) {
	if a.Piece != nil {
		a.Piece = new(*a.Piece)
	}
	// Backwards, so that a part which is switched off stays off, whatever its settings.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(changes))) {
		s, known := settings[name]
		var value any
		if !known || json.Unmarshal(changes[name], &value) != nil || strings.HasPrefix(name, "piece.") && a.Piece == nil {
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
		case name != "system":
			a.part(name, new(value == true))
		}
	}
	return a, nil
}
