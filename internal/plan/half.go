package plan

import (
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// halfOf is 1 or 2. It depends on the key alone, so adding cases moves none to the other half.
func halfOf(key string) int { return 1 + int(seal.Sum("half", key).Short()%2) }

// keepHalfOfSeeds divides the units of the scenes without cases, where each seed is one.
func keepHalfOfSeeds(spec *specs.Spec) error {
	i := slices.IndexFunc(spec.Scenes, func(s specs.Scene) bool { return s.Cases == nil })
	if spec.Half == 0 || i < 0 {
		return nil
	}
	inOtherHalf := func(seed int) bool { return halfOf(strconv.Itoa(seed)) != spec.Half }
	spec.Seeds = slices.DeleteFunc(slices.Clone(spec.Seeds), inOtherHalf)
	if len(spec.Seeds) == 0 {
		return fault.At(spec.Scenes[i].Place, "has no cases, so its seeds are halved, and half %d has none", spec.Half).
			Hint("give the spec more seeds, such as seeds: 100")
	}
	return nil
}

// keepHalfOfCases keeps the cases of a unit together. A scene that is left with none is not played.
func keepHalfOfCases(p *Plan) error {
	if p.Spec.Half == 0 {
		return nil
	}
	related, err := p.relate(ByCase)
	if err != nil {
		return err
	}
	for _, s := range p.Scenes {
		if s.HasCases() {
			scene.Keep(s, func(c *scene.Case) bool { return halfOf(related.root(c.InputHash.String())) == p.Spec.Half })
		}
	}
	p.Scenes = slices.DeleteFunc(p.Scenes, func(s *scene.Scene) bool { return len(s.Cases) == 0 })
	if len(p.Scenes) == 0 {
		return fault.At(placeOf(p.Spec), "has no case in half %d", p.Spec.Half).Hint("add cases")
	}
	return nil
}
