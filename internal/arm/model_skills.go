package arm

import (
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// noteLoads enters the loads on the way to a reply, which comes after so many of the play's events.
// A load that was asked for beside the reply's own calls reaches the model only after them.
func noteLoads(play *cell.Play, loads []chat.Load, events int, reply chat.Reply) {
	before := events
	for _, load := range loads {
		if load.BesideCalls && len(reply.Calls) > 0 {
			before = events + len(cell.Turn(reply))
		}
		play.SkillLoads = append(play.SkillLoads, cell.SkillLoad{Skill: load.Skill, File: load.File, Before: before})
	}
}
