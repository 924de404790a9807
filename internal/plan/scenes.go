package plan

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

func (p *Plan) loadScenes() error {
	cases := 0
	for _, spec := range p.Spec.Scenes {
		s, err := scene.Load(spec, p.Workshop)
		if err != nil {
			return err
		}
		p.Scenes, p.Notes, cases = append(p.Scenes, s), append(p.Notes, s.Notes...), cases+len(s.Cases)
	}
	return p.fits(cases)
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
func (p *Plan) poolAxes() error {
	builtIn := []verdict.Axis{{Name: cell.Tokens, Epsilon: 1}, {Name: cell.Cost, Epsilon: 1e-6}, {Name: cell.Seconds, Epsilon: 1e-3}}
	first := map[string]specs.Axis{}
	for _, s := range p.Scenes {
		for _, a := range s.Axes {
			if earlier, ok := first[a.Name]; !ok {
				first[a.Name] = a
			} else if earlier.Min != a.Min || earlier.Max != a.Max || earlier.Better != a.Better {
				return fault.At(a.Place, "has another range or better than %s", earlier.Place).
					Hint("axes of one name are pooled across scenes; make them agree, or rename one")
			}
			axis := verdict.Axis{
				Name: a.Name, Kind: cell.Counted, Better: a.Better, Min: a.Min, Max: a.Max,
				Binary: a.Check != "" && a.Check != "jsonnet" && a.Check != "reported",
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
	for _, axis := range builtIn {
		axis.Kind, axis.Better = cell.Counted, "lower"
		p.Axes = append(p.Axes, axis)
	}
	return nil
}
