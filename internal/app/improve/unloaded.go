package improve

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/results"
)

// unloadedBodies warns of each body in the surface that no entrant so far was seen to load.
// The scores then say nothing of that body, and the revisions of it differ only by chance.
func (s *search) unloadedBodies() (warnings []string, err error) {
	for _, name := range s.spec.Improve.Surface {
		searched, ofSkill := textNamed(name).(skillText)
		if !ofSkill || searched.part != body {
			continue
		}
		loaded, err := s.loadedBody(searched.skill)
		if err != nil {
			return nil, err
		}
		if !loaded {
			warnings = append(warnings, s.whyUnloaded(searched.skill))
		}
	}
	return warnings, nil
}

func (s *search) whyUnloaded(skill string) string {
	// A harness and the watch for loads both need the arm's calls to pass through masterwork.
	if !s.dev.Arms[0].Traits().TakesHarness {
		return fmt.Sprintf("the body of the skill %s is searched, and masterwork cannot see whether the command "+
			"loads it; give the command through", skill)
	}
	way := "develop on cases that call for the skill"
	if field := "skills." + skill + "." + description; !slices.Contains(s.spec.Improve.Surface, field) {
		way = fmt.Sprintf("add %q to the surface, or %s", field, way)
	}
	return fmt.Sprintf("the body of the skill %s is searched, but no development cell loaded it, "+
		"so no score depends on it; %s", skill, way)
}

func (s *search) loadedBody(skill string) (bool, error) {
	for _, e := range s.entrants {
		if e.Scores == nil {
			continue
		}
		if loaded, err := runLoadedBody(e.dir, skill); loaded || err != nil {
			return loaded, err
		}
	}
	return false, nil
}

func runLoadedBody(dir, skill string) (loaded bool, err error) {
	journal, err := results.ReadJournal(dir)
	if err != nil {
		return false, err
	}
	defer journal.Close()
	isBody := func(load cell.SkillLoad) bool { return load.Skill == skill && load.File == "" }
	err = journal.Each(func(play cell.Play, _ []cell.Score) error {
		loaded = loaded || slices.ContainsFunc(play.SkillLoads, isBody)
		return nil
	})
	return loaded, err
}
