package improve

import (
	"context"
	"strings"

	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// apart holds a search whose development scenes would show the proposer something of the holdout.
func (s *search) apart(holdout *plan.Plan, unit specs.Unit) error {
	overlap := func(way, what string) error {
		return held(verdict.HeldAtGate, way, "%s.develop: the two sets overlap in %s, and the proposer must see nothing of the holdout", s.spec.Improve.Place, what)
	}
	kept, err := holdout.Grid(plan.ByCase, "")
	if err != nil {
		return err
	}
	developed, err := s.dev.Grid(plan.ByCase, "")
	if err != nil {
		return err
	}
	if n := kept.Count(developed.Inputs()); n > 0 {
		return overlap("split the cases, as with limit and skip; for a world without cases, give improve seeds of its own", text.Count(n, "case"))
	}
	shown, groups := map[seal.Digest]bool{}, map[string]bool{}
	for _, t := range developed {
		opening, err := openingOf(t)
		if err != nil {
			return err
		}
		shown[opening], groups[group(t, unit)] = true, true
	}
	// A small world may repeat itself by chance. One that has nothing new is the same question again.
	fresh := map[string]bool{}
	for _, t := range kept {
		opening, err := openingOf(t)
		if err != nil {
			return err
		} else if g := group(t, unit); g != "" && groups[g] {
			return overlap("split the cases by that column", "the gate's unit "+unit.Column+" "+text.Excerpt(g))
		} else if shown[opening] && !t.Scene.Setting.Seeded() {
			return overlap("develop on other questions; other seeds do not change one", "a question of the scene "+t.Scene.Name)
		}
		fresh[t.Scene.Name] = fresh[t.Scene.Name] || !shown[opening]
	}
	for _, scene := range holdout.Scenes {
		if !fresh[scene.Name] {
			return overlap("let the seed change the world, or develop in another", "every start of the world "+scene.Name)
		}
	}
	return nil
}

func group(t plan.Task, unit specs.Unit) string {
	value, _ := t.Case.Row.Text(unit.Column)
	return strings.TrimSpace(value)
}

// openingOf is alike for tasks that begin the same.
func openingOf(t plan.Task) (seal.Digest, error) {
	return t.Scene.Setting.Opening(context.Background(), t.Case, t.Seed)
}
