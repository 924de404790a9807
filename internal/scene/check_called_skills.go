package scene

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

// In a check on calls, load_skill stands for a load of a skill, by whatever call the arm made it.

// meansLoads reports whether it does in a scene, beside these tools. One of that name is a tool like any other.
func meansLoads(s *Scene, served []string) bool {
	return s.Skills.Checked && !slices.Contains(served, cell.LoadSkill)
}

func isLoadSkill(tool string) bool { return tool == cell.LoadSkill }

// ChecksLoads reports whether an axis of a scene is a check on loads of skills.
func ChecksLoads(s *Scene, axis string) bool {
	c := s.checks.find(axis)
	if c == nil || c.calls == nil || !meansLoads(s, chat.ToolNames(s.Needs().Tools)) {
		return false
	}
	wantsLoads := func(of *Case) bool { return slices.ContainsFunc(toolsOf(c.calls, of.Row), isLoadSkill) }
	return slices.ContainsFunc(s.Cases, wantsLoads)
}

// withLoads puts a play's loads among its calls, in place of any call that only has the tool's name.
func withLoads(calls []madeCall, play *cell.Play) []madeCall {
	calls = slices.DeleteFunc(calls, func(c madeCall) bool { return isLoadSkill(c.tool) })
	for _, load := range play.SkillLoads {
		made := madeCall{tool: cell.LoadSkill, arguments: load.Arguments(), ran: true, served: true}
		made.step = load.Before - play.History
		for _, a := range play.Asides {
			if a.Own && a.Before < load.Before {
				made.step++
			}
		}
		place := slices.IndexFunc(calls, func(c madeCall) bool { return !isLoadSkill(c.tool) && c.step >= made.step })
		if place < 0 {
			place = len(calls)
		}
		calls = slices.Insert(calls, place, made)
	}
	return calls
}

// load is the one that a call looks for in a case. A field that it leaves open is empty.
func (w wantedCall) load(row table.Row) (load cell.SkillLoad, wantsLoad bool) {
	filled := func(argument string) string {
		value, given := w.arguments[argument]
		if !given {
			return ""
		}
		return parseTemplate(textOf(value)).fill(row)
	}
	return cell.SkillLoad{Skill: filled("name"), File: filled("file")}, isLoadSkill(w.tool.fill(row))
}

// rehearseLoads are the simulated model's: those that win the scene's checks on loads, or those that lose them.
func (list checkList) rehearseLoads(of *Case, well bool) (loads []cell.SkillLoad) {
	for _, c := range list {
		passes := well == (c.Better == "higher")
		if passes != (c.Check == "called") {
			continue
		}
		for _, w := range c.calls {
			if load, wanted := w.load(of.Row); wanted && !slices.Contains(loads, load) {
				loads = append(loads, slices.Repeat([]cell.SkillLoad{load}, min(max(w.times, 1), mostRehearsed))...)
			}
		}
	}
	return loads
}

// mostRehearsed bounds the loads that the simulated model makes for one wanted call.
const mostRehearsed = 100

// VetLoads refuses a check that looks for a skill, or a file of one, that is not among those of the arms.
func VetLoads(s *Scene, skills []*skill.Skill) error {
	for _, c := range s.checks {
		if !ChecksLoads(s, c.Name) {
			continue
		}
		for _, w := range c.calls {
			if err := vetLoads(s, w, skills); err != nil {
				return fault.Within(c.Place, err)
			}
		}
	}
	return nil
}

func vetLoads(s *Scene, w wantedCall, skills []*skill.Skill) error {
	vetted := map[cell.SkillLoad]bool{}
	for _, of := range s.Cases {
		load, wanted := w.load(of.Row)
		// A blank column is refused by itself, with its row.
		hasBlank := slices.ContainsFunc(w.columns(), func(column string) bool { return isBlankIn(of.Row, column) })
		if !wanted || hasBlank || vetted[load] {
			continue
		}
		vetted[load] = true
		if err := vetLoad(w, load, skills); err != nil {
			return err
		}
	}
	return nil
}

func vetLoad(w wantedCall, load cell.SkillLoad, skills []*skill.Skill) error {
	if len(skills) == 0 {
		return fault.New("looks for loads of skills, and no arm has any").Hint(wayToSkills)
	}
	if _, named := w.arguments["name"]; named {
		names := slices.Compact(slices.Sorted(slices.Values(skill.Names(skills))))
		skills = slices.DeleteFunc(slices.Clone(skills), func(s *skill.Skill) bool { return s.Name != load.Skill })
		if len(skills) == 0 {
			return fault.New("looks for the skill %s, and no arm has one of that name", text.Excerpt(load.Skill)).
				Hint("%s", text.Suggest(load.Skill, names))
		}
	}
	var files []string
	for _, s := range skills {
		files = text.AppendNew(files, s.FileNames()...)
	}
	_, wantsFile := w.arguments["file"]
	filesAreKnown := skills[0].Dir != "" // a stored run has only its skills' names
	if !wantsFile || !filesAreKnown || slices.Contains(files, load.File) {
		return nil
	}
	way := "remove file, to look for any load of the skill"
	if len(files) > 0 && load.File != skill.MainFile {
		way = text.Suggest(load.File, files)
	}
	return fault.New("looks for the file %s, which is not among the skill's other files", text.Excerpt(load.File)).
		Hint("%s", way)
}

const wayToSkills = `give an arm skills: ["FOLDER"], or remove the axis`
