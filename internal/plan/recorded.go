package plan

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// ReadSource reads the results of a recorded arm from path.
func ReadSource(a specs.Arm, path string) (*recorded.Source, error) {
	return recorded.Read(path, recorded.Select{Arm: a.Select.Arm, Scorer: a.Select.Scorer, Columns: a.Select.Columns})
}

// loadSource reads the file of an arm that has one. The arm is known by what
// was read, so the same results saved another way are the same arm.
func loadSource(a specs.Arm) (source *recorded.Source, hash string, err error) {
	if a.Recorded.Path == "" {
		return nil, "", nil
	}
	if source, err = ReadSource(a, a.Recorded.Path); err != nil {
		return nil, "", fault.Within(a.Recorded.Place, err)
	}
	parts := []string{fmt.Sprint(source.Started.UTC(), source.Stamps)}
	for _, c := range source.Cells {
		data, err := json.Marshal([]any{c.Key, c.Status, c.Reported, c.Text})
		if err != nil {
			return nil, "", fault.Within(a.Recorded.Place, err)
		}
		parts = append(parts, seal.Hash(string(data)))
	}
	slices.Sort(parts)
	return source, seal.Hash(parts...), nil
}

// Recorded returns the first arm whose results come from elsewhere, or nil.
func (p *Plan) Recorded() *arm.Arm {
	if i := slices.IndexFunc(p.Arms, (*arm.Arm).Recorded); i >= 0 {
		return p.Arms[i]
	}
	return nil
}

// suitsArms refuses a scene that lacks what one kind of arm needs.
func (p *Plan) suitsArms() error {
	for _, s := range p.Scenes {
		for _, a := range p.Arms {
			switch {
			case s.World != nil && a.Model == nil:
				return fault.At(s.Scene.World.Place, "only a model can play a world, and the arm %s is none", a.Name).Hint("give a command a scene with ask and workdir")
			case s.World != nil && a.Simulated() && !s.World.Plays:
				return fault.At(s.World.Name, "has no plays, so the simulated arm %s cannot play it", a.Name).Hint("add plays: {careful(state, events):: ..., careless(state, events):: ...}, or name a real model")
			case s.World != nil && a.Harness.Clash(s.World.Tools) != "":
				return fault.At(s.World.Name, "has a tool named %s, and so has the memory of the arm %s", a.Harness.Clash(s.World.Tools), a.Name).Hint("rename the world's")
			case a.Recorded() && s.Workdir.Path != "":
				return fault.At(s.Workdir.Place, "the arm %s is recorded, so it does no work there", a.Name).Hint("remove workdir")
			case !a.Recorded() && s.Ask == "" && s.World == nil:
				return fault.At(s.Place+".ask", "is missing, and the arm %s needs a question", a.Name).Hint(`add one, such as ask: "What is {{a}} + {{b}}?", or a world`)
			case a.Recorded() && s.Cases[0].Row.Get("id") == nil:
				return fault.At(s.Place+".cases", "has no id column, by which the results of the recorded arm %s are found", a.Name).
					Hint(`list the expected cases, as in cases: [{id: "a"}, {id: "b"}], or a file with that column`)
			}
		}
	}
	return nil
}
