package decide

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/text"
)

// unloadedSkills names those of an arm's skills whose bodies its results say nothing of.
func unloadedSkills(e *Evidence, arm int, done []int) []string {
	b, unloaded := e.Board, skill.Names(e.Terms.Plan.Arms[arm].Skills)
	if len(unloaded) == 0 || len(done) == 0 {
		return nil
	}
	seen := 0
	for _, i := range done {
		if !b.Cells[i].SkillsUnseen {
			seen++
		}
		loaded := board.LoadedSkills(b.Cells[i])
		unloaded = slices.DeleteFunc(unloaded, func(name string) bool { return slices.Contains(loaded, name) })
	}
	if seen == 0 {
		return []string{"masterwork could not see whether it loaded its skills, " +
			"so this run may say nothing about their instructions; give the arm through, which shows each load"}
	}
	const mostNamed = 10
	switch names, cells := text.List(unloaded, mostNamed), text.Count(seen, "cell"); len(unloaded) {
	case 0:
		return nil
	case 1:
		const never = "the skill %s was never loaded in %s, so this run says nothing about its instructions"
		return []string{fmt.Sprintf(never, names, cells)}
	default:
		const never = "the skills %s were never loaded in %s, so this run says nothing about their instructions"
		return []string{fmt.Sprintf(never, names, cells)}
	}
}

// hasNothingToLoad reports whether an axis checks loads, of an arm without skills. One score in every cell is then due.
func hasNothingToLoad(e *Evidence, arm int, axis string) bool {
	p := e.Terms.Plan
	checksLoads := func(s *scene.Scene) bool { return scene.ChecksLoads(s, axis) }
	return p.Arms[arm].Skills == nil && slices.ContainsFunc(p.Scenes, checksLoads)
}
