package cell

import "encoding/json"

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
