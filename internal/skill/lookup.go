package skill

import "slices"

// Named returns the skill of this name among some, or nil.
func Named(skills []*Skill, name string) *Skill {
	if i := slices.IndexFunc(skills, func(s *Skill) bool { return s.Name == name }); i >= 0 {
		return skills[i]
	}
	return nil
}

// All returns every file of the skill, with SKILL.md last.
func (s *Skill) All() []File {
	return append(slices.Clone(s.Files), File{Name: MainFile, Data: []byte(s.Text())})
}
