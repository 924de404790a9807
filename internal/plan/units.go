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

// A kinship joins the cases that are not independent, by the keys that they share.
type kinship map[string]string

// of returns the least key of all those joined to this one.
func (k kinship) of(key string) string {
	root := key
	for k[root] != "" {
		root = k[root]
	}
	for key != root {
		key, k[key] = k[key], root
	}
	return root
}

func (k kinship) join(a, b string) {
	if a, b = k.of(a), k.of(b); a != b {
		k[max(a, b)] = min(a, b)
	}
}

// kin joins each case's input to its group, and to its row if another scene may
// ask about that too: one row in five wordings is not five samples.
func (p *Plan) kin(unit specs.Unit) (kinship, error) {
	k, recorded := kinship{}, p.Recorded() != nil
	for _, s := range p.Scenes {
		for _, c := range s.Cases {
			if recorded { // one result may serve the same id in every scene
				k.join(c.InputHash.String(), "id "+c.ID)
			}
			if CellIsUnit(unit, s) {
				continue
			}
			if len(p.Scenes) > 1 {
				k.join(c.InputHash.String(), "row "+c.RowHash.String())
			}
			if unit.Kind != "column" {
				continue
			}
			group, _ := c.Row.Text(unit.Column)
			if group = strings.TrimSpace(group); group == "" {
				return nil, fault.At(c.Row.Place, "has nothing in the column %q, which is the gate's unit", unit.Column).
					Hint("fill it in; %s", text.Suggest(unit.Column, c.Row.Columns()))
			}
			k.join(c.InputHash.String(), "unit "+group)
		}
	}
	return k, nil
}
