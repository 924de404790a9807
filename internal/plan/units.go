package plan

import (
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// CellIsUnit reports whether each cell of a scene counts on its own.
func CellIsUnit(unit specs.Unit, s *scene.Scene) bool { return unit.Kind == "cell" || !s.HasCases() }

// vetPasses refuses an axis with pass where a case is not one unit with enough seeds.
func vetPasses(p *Plan, unit specs.Unit) error {
	const oneValue = "has pass, which gives one value for each case, and "
	for _, s := range p.Scenes {
		for _, a := range s.Axes {
			tries, seeds := a.Pass.Tries(), len(p.Spec.Seeds)
			switch {
			case tries == 0:
			case !s.HasCases():
				return fault.At(a.Place, oneValue+"the scene has no cases").Hint("add cases, or remove pass")
			case unit.Kind == "cell":
				return fault.At(a.Place, oneValue+`the gate has unit: "cell"`).
					Hint("remove the gate's unit, or remove pass")
			case seeds < tries:
				const tooFew = "has pass over %d tries, and each case has %s"
				return fault.At(a.Place, tooFew, tries, text.Count(seeds, "seed")).
					Hint("play %d seeds or more, or ask for fewer tries", tries)
			}
		}
	}
	return nil
}

// relations join the cases that are not independent, by the keys that they share.
// Each key leads to a lesser one that it is joined with.
type relations map[string]string

// root returns the least key of all those joined to this one.
func (r relations) root(key string) string {
	root := key
	for r[root] != "" {
		root = r[root]
	}
	// The next search from any of these keys is then one step.
	for key != root {
		next := r[key]
		r[key] = root
		key = next
	}
	return root
}

func (r relations) join(a, b string) {
	rootA, rootB := r.root(a), r.root(b)
	if rootA != rootB {
		r[max(rootA, rootB)] = min(rootA, rootB)
	}
}

// relate joins each case's input to its group, and to its row if another scene may
// ask about that too: one row in five wordings is not five samples.
func (p *Plan) relate(unit specs.Unit) (relations, error) {
	related := relations{}
	recorded := p.Recorded() != nil
	for _, s := range p.Scenes {
		for _, c := range s.Cases {
			if recorded {
				// One result may serve the same id in every scene.
				related.join(c.InputHash.String(), "id "+c.ID)
			}
			if CellIsUnit(unit, s) {
				continue
			}
			if len(p.Scenes) > 1 {
				related.join(c.InputHash.String(), "row "+c.RowHash.String())
			}
			if len(p.Scenes) > 1 && c.WrittenHash != nil {
				// Another scene may take the same row with other images, or with none.
				related.join(c.InputHash.String(), "row "+c.WrittenHash.String())
			}
			if unit.Kind != "column" {
				continue
			}
			group, err := groupOf(c, unit.Column)
			if err != nil {
				return nil, err
			}
			related.join(c.InputHash.String(), "unit "+group)
		}
	}
	return related, nil
}

func groupOf(c *scene.Case, column string) (string, error) {
	value, _ := c.Row.Text(column)
	group := strings.TrimSpace(value)
	if group == "" {
		return "", fault.At(c.Row.Place, "has nothing in the column %q, which is the gate's unit", column).
			Hint("fill it in; %s", text.Suggest(column, c.Row.Columns()))
	}
	return group, nil
}
