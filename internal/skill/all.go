package skill

import "slices"

// All returns every file of the skill, with SKILL.md last.
func (s *Skill) All() []File {
	return append(slices.Clone(s.Files), File{Name: MainFile, Data: []byte(s.Text())})
}
