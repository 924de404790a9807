package plan

import (
	"github.com/masterwork/masterwork/internal/fault"
)

// suitsArms refuses a scene that lacks what one kind of arm needs.
func (p *Plan) suitsArms() error {
	for _, s := range p.Scenes {
		for _, a := range p.Arms {
			switch {
			case s.World != nil && !a.Traits().UsesTools:
				return fault.At(s.Scene.World.Place, "only a model can play a world, and the arm %s is none", a.Name).Hint("give a command a scene with ask and workdir")
			case s.World != nil && a.Traits().Simulated && !s.World.Plays:
				return fault.At(s.World.Name, "has no plays, so the simulated arm %s cannot play it", a.Name).Hint("add plays: {careful(state, events):: ..., careless(state, events):: ...}, or name a real model")
			case s.World != nil && a.Needs().Harness != nil && a.Needs().Harness.Clash(s.World.Tools) != "":
				return fault.At(s.World.Name, "has a tool named %s, and so has the memory of the arm %s", a.Needs().Harness.Clash(s.World.Tools), a.Name).Hint("rename the world's")
			case a.Traits().Recorded && s.Workdir.Path != "":
				return fault.At(s.Workdir.Place, "the arm %s is recorded, so it does no work there", a.Name).Hint("remove workdir")
			case !a.Traits().Recorded && s.Ask == "" && s.World == nil:
				return fault.At(s.Place+".ask", "is missing, and the arm %s needs a question", a.Name).Hint(`add one, such as ask: "What is {{a}} + {{b}}?", or a world`)
			case a.Traits().Recorded && s.Cases[0].Row.Get("id") == nil:
				return fault.At(s.Place+".cases", "has no id column, by which the results of the recorded arm %s are found", a.Name).
					Hint(`list the expected cases, as in cases: [{id: "a"}, {id: "b"}], or a file with that column`)
			}
		}
	}
	return nil
}
