package arm

import (
	"cmp"
	"fmt"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/skill"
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

// A rehearsal gives the simulated model its next turn.
type rehearsal = func(well bool) (chat.Message, error)

// rehearseLoads has the simulated model begin with the loads that the scene's checks look for.
// Its first draw then holds for the whole cell.
func rehearseLoads(skills []*skill.Skill, job cell.Job, rest rehearsal) rehearsal {
	if skills == nil || job.RehearseLoads == nil {
		return rest
	}
	var well *bool
	return func(drawn bool) (chat.Message, error) {
		if well != nil {
			return rest(*well)
		}
		well = &drawn
		if calls := callsToLoad(skills, job.RehearseLoads(drawn)); calls != nil {
			return chat.Message{Calls: calls}, nil
		}
		return rest(drawn)
	}
}

// callsToLoad leaves out a skill that the arm lacks. A load that names none takes the first.
func callsToLoad(skills []*skill.Skill, loads []cell.SkillLoad) (calls []chat.Call) {
	for n, load := range loads {
		load.Skill = cmp.Or(load.Skill, skills[0].Name)
		if skill.Find(skills, load.Skill) != nil {
			id := fmt.Sprint("load", n)
			calls = append(calls, chat.Call{ID: id, Name: cell.LoadSkill, Arguments: load.Arguments()})
		}
	}
	return calls
}
