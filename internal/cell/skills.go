package cell

import "encoding/json"

// LoadSkill is the tool by which a model arm loads a skill. Its arguments are name and, optionally, file.
const LoadSkill = "load_skill"

// SkillsUsed is the axis that counts a cell's loads of skills.
const SkillsUsed = "skills_used"

// A SkillLoad is one time that a skill's body, or another of its files, reached an arm's model.
type SkillLoad struct {
	Skill  string `json:"skill"`
	File   string `json:"file,omitempty"` // empty for the body
	Before int    `json:"before"`         // how many of the play's events came earlier
}

// HidesLoads reports whether an arm may have loaded skills that the play does not list.
func HidesLoads(play *Play) bool { return play.SkillsUnseen || play.Recorded }

// Arguments are those of the call to [LoadSkill] that gives this load.
func (l SkillLoad) Arguments() string {
	arguments, _ := json.Marshal(struct { // texts encode
		Name string `json:"name"`
		File string `json:"file,omitempty"`
	}{l.Skill, l.File})
	return string(arguments)
}
