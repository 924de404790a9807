package board

import (
	"slices"
	"strings"
	"unique"

	"github.com/masterwork/masterwork/internal/cell"
)

// A skillSet holds names with spaces between them. Many cells have the same, and so share one copy.
type skillSet = unique.Handle[string]

// bodiesLoadedIn is zero for a play that loaded no body.
func bodiesLoadedIn(play *cell.Play) skillSet {
	var names []string
	for _, load := range play.SkillLoads {
		if load.File == "" {
			names = append(names, load.Skill)
		}
	}
	if names == nil {
		return skillSet{}
	}
	slices.Sort(names)
	return unique.Make(strings.Join(slices.Compact(names), " "))
}

// LoadedSkills names the skills whose bodies a cell loaded.
func LoadedSkills(c Cell) []string {
	if c.skills == (skillSet{}) {
		return nil
	}
	return strings.Fields(c.skills.Value())
}
