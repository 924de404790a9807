package arm

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/specs"
)

// loadSkills gives an arm's skills in order of name, so the order of the spec's list shapes nothing.
func loadSkills(spec specs.Arm) (skills []*skill.Skill, err error) {
	for _, folder := range spec.Skills {
		loaded, err := skill.Load(folder.Path)
		if err != nil {
			return nil, fault.Within(folder.Place, err)
		}
		if slices.ContainsFunc(skills, func(s *skill.Skill) bool { return s.Name == loaded.Name }) {
			return nil, fault.At(folder.Place, "is a second skill named %s", loaded.Name).
				Hint("keep one, and give the other to another arm")
		}
		skills = append(skills, loaded)
	}
	slices.SortFunc(skills, func(a, b *skill.Skill) int { return strings.Compare(a.Name, b.Name) })
	return skills, nil
}

// skillsIdentity is empty without skills, which leaves the hash of such an arm as it always was.
func skillsIdentity(skills []*skill.Skill) (identity []string) {
	for _, s := range skills {
		identity = append(identity, "skill", s.Hash)
	}
	return identity
}
