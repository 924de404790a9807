package plan

import (
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

func (p *Plan) loadScenes() error {
	if len(p.Spec.Scenes) == 0 {
		return fault.At(placeOf(p.Spec), "has no scenes").Hint("add one")
	}
	cases := 0
	for _, spec := range p.Spec.Scenes {
		s, err := scene.Load(spec, p.Workshop)
		if err != nil {
			return err
		}
		p.Scenes = append(p.Scenes, s)
		cases += len(s.Cases)
	}
	return p.fits(cases)
}

// expected is what the loaded scenes will ask of every arm.
func (l loader) expected() *arm.Expected {
	scenes := l.Scenes
	expected := &arm.Expected{Seeds: l.Spec.Seeds}
	expected.Cases = func(yield func(scene, id string) bool) {
		for _, s := range scenes {
			for _, c := range s.Cases {
				if !yield(s.Name, c.ID) {
					return
				}
			}
		}
	}
	for _, s := range scenes {
		for _, axis := range s.Axes {
			if s.Reported(axis.Name) && !slices.Contains(expected.Reported, axis.Name) {
				expected.Reported = append(expected.Reported, axis.Name)
			}
		}
	}
	return expected
}

func (p *Plan) fits(cases int) error {
	arms, seeds := len(p.Spec.Arms), len(p.Spec.Seeds)
	if cells := float64(arms) * float64(cases) * float64(seeds); cells > limit.Cells {
		return fault.At(text.Path(p.Spec.Path), "%s, %s and %s make %.0f cells, and the limit is %d",
			text.Count(arms, "arm"), text.Count(cases, "case"), text.Count(seeds, "seed"), cells, limit.Cells).
			Hint("use fewer seeds, or fewer cases with cases: {file: ..., limit: N}")
	}
	return nil
}

// poolAxes joins the axes of one name, which must mean the same in every scene.
func (p *Plan) poolAxes(compresses bool) error {
	var builtIn []verdict.Axis
	for _, name := range p.countProcess() {
		builtIn = append(builtIn, verdict.Axis{Name: name, Epsilon: 1})
	}
	builtIn = append(builtIn, verdict.Axis{Name: cell.Tokens, Epsilon: 1}, verdict.Axis{Name: cell.Cost, Epsilon: 1e-6}, verdict.Axis{Name: cell.Seconds, Epsilon: 1e-3})
	first := map[string]specs.Axis{}
	for _, s := range p.Scenes {
		for _, a := range s.Axes {
			if a.Check == "" && cell.Process(a.Name) && (!slices.Contains(s.Process, a.Name) || a.Better != "lower") {
				return fault.At(a.Place, "is neither a cap on the process axis, where lower is better, nor a check").Hint("give it a check, or keep only its range and rename any check of this name")
			}
			if earlier, ok := first[a.Name]; !ok {
				first[a.Name] = a
			} else if (earlier.Rubric == nil) != (a.Rubric == nil) {
				return fault.At(a.Place, "is judged in one scene and counted in another, at %s", earlier.Place).Hint("those are never averaged together; rename one")
			} else if earlier.Min != a.Min || earlier.Max != a.Max || earlier.Better != a.Better {
				return fault.At(a.Place, "has another range or better than %s", earlier.Place).
					Hint("axes of one name are pooled across scenes; make them agree, or rename one")
			}
			axis := verdict.Axis{
				Name: a.Name, Kind: cell.Counted, Better: a.Better, Min: a.Min, Max: a.Max,
				Binary: a.Check != "" && a.Check != "jsonnet" && a.Check != "reported" && a.Check != "world",
			}
			if a.Rubric != nil {
				axis.Kind = cell.Judged
				axis.Binary = !slices.ContainsFunc(a.Rubric.Labels, func(l specs.Label) bool { return l.Score != a.Min && l.Score != a.Max })
			}
			named := func(b verdict.Axis) bool { return b.Name == a.Name }
			if i := slices.IndexFunc(builtIn, named); i >= 0 {
				builtIn[i] = axis
			} else if i := slices.IndexFunc(p.Axes, named); i >= 0 {
				p.Axes[i].Binary = p.Axes[i].Binary && axis.Binary
			} else {
				p.Axes = append(p.Axes, axis)
			}
		}
	}
	if compresses {
		p.countKept()
	}
	for _, axis := range builtIn {
		axis.Kind, axis.Better = cell.Counted, "lower"
		p.Axes = append(p.Axes, axis)
	}
	return nil
}

// countProcess gives the process axes to each scene whose cells can show their
// work, or that names one. A scene's own axis of such a name takes its place.
func (p *Plan) countProcess() (counted []string) {
	names := slices.DeleteFunc(slices.Clone(cell.ProcessAxes), func(name string) bool {
		return slices.ContainsFunc(p.Scenes, func(s *scene.Scene) bool { return s.Checks(name) })
	})
	for _, s := range p.Scenes {
		named := slices.ContainsFunc(s.Axes, func(a specs.Axis) bool { return a.Check == "" && cell.Process(a.Name) })
		if named || s.World != nil || slices.ContainsFunc(p.Arms, showsOwnSteps) {
			s.Process, counted = names, names
		}
	}
	return counted
}

// showsOwnSteps reports whether an arm can show work of its own, even in a scene without tools.
func showsOwnSteps(a *arm.Arm) bool { return a.Traits().Opaque && a.Traits().GivesEvents }

// countKept adds the axes of compress, unless a scene's own has the name.
func (p *Plan) countKept() {
	for _, axis := range []verdict.Axis{{Name: cell.ContextKept, Better: "lower"}, {Name: cell.ExactKeep, Better: "higher"}} {
		if slices.ContainsFunc(p.Axes, func(a verdict.Axis) bool { return a.Name == axis.Name }) {
			continue
		}
		axis.Kind, axis.Max = cell.Counted, 1
		p.Axes = append(p.Axes, axis)
		for _, s := range p.Scenes {
			s.Kept = append(s.Kept, axis.Name)
		}
	}
}

// Worlds reports whether any scene is one.
func (p *Plan) Worlds() bool {
	return slices.ContainsFunc(p.Scenes, func(s *scene.Scene) bool { return s.World != nil })
}
