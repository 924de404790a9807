package improve

import (
	"context"
	"strings"

	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// apart holds a search whose development scenes would show the proposer something of the holdout.
func (t *terms) apart(holdout *plan.Plan, unit specs.Unit) error {
	kept, err := holdout.Grid(plan.ByCase, "")
	if err != nil {
		return err
	}
	developed, err := t.dev.Grid(plan.ByCase, "")
	if err != nil {
		return err
	}
	if n := kept.Count(developed.Inputs()); n > 0 {
		return t.overlap(text.Count(n, "case")).
			Next("take those cases out of the development scenes, as with limit and skip; " +
				"for a world without cases, give improve seeds of its own")
	}
	shown, groups := map[seal.Digest]bool{}, map[string]bool{}
	for _, task := range developed {
		opening, err := openingOf(task)
		if err != nil {
			return err
		}
		shown[opening] = true
		groups[groupOf(task, unit)] = true
	}
	// A small world may repeat itself by chance. One that has nothing new is the same question again.
	hasNew := map[string]bool{}
	for _, task := range kept {
		opening, err := openingOf(task)
		if err != nil {
			return err
		}
		if group := groupOf(task, unit); group != "" && groups[group] {
			return t.overlap("the gate's unit " + unit.Column + " " + text.Excerpt(group)).
				Next("take out of the development scenes each case whose " + unit.Column + " is also in the holdout")
		}
		if !shown[opening] {
			hasNew[task.Scene.Name] = true
		} else if !task.Scene.Setting.Seeded() {
			return t.overlap("a question of the scene " + task.Scene.Name).
				Next("develop on other questions; other seeds do not change one")
		}
	}
	for _, s := range holdout.Scenes {
		if !hasNew[s.Name] {
			return t.overlap("every start of the world " + s.Name).
				Next("develop in another world; or let the seed change this one, then " + t.freezeCommand())
		}
	}
	return nil
}

func (t *terms) overlap(in string) hold.Reason {
	return hold.Because(verdict.HeldAtGate,
		"%s.develop: the two sets overlap in %s, and the proposer must not see any holdout case",
		t.spec.Improve.Place, in)
}

func groupOf(task plan.Task, unit specs.Unit) string {
	value, _ := task.Case.Row.Text(unit.Column)
	return strings.TrimSpace(value)
}

// openingOf is alike for tasks that begin the same.
func openingOf(task plan.Task) (seal.Digest, error) {
	return task.Scene.Setting.Opening(context.Background(), task.Case, task.Seed)
}
