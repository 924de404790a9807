package plan

import (
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
)

func (l loader) loadScenes() error {
	if len(l.Spec.Scenes) == 0 {
		return fault.At(placeOf(l.Spec), "has no scenes").Hint("add one")
	}
	load := scene.LoadKnowing
	if l.toShow {
		load = scene.LoadToShow
	}
	for _, spec := range l.Spec.Scenes {
		known := scene.KnownImages{Names: l.storedImages[spec.Name], Trusted: l.trustsStoredImages}
		s, err := load(spec, l.Workshop, known)
		if err != nil {
			return err
		}
		if offered, stored := l.storedTools[spec.Name]; stored {
			scene.RecallTools(s, offered)
		}
		l.Scenes = append(l.Scenes, s)
	}
	if err := keepHalfOfCases(l.Plan); err != nil {
		return err
	}
	return l.checkSize()
}

// expected is what the loaded scenes will ask of every arm.
func (l loader) expected() *arm.Expected {
	scenes := l.Scenes
	expected := &arm.Expected{Seeds: l.Spec.Seeds}
	expected.Cases = func(yield func(scene, id string) bool) {
		for _, s := range scenes {
			for _, c := range s.Cases {
				if !yield(s.Name, c.ID) {
					return
				}
			}
		}
	}
	for _, s := range scenes {
		for _, axis := range s.Axes {
			if s.Reported(axis.Name) && !slices.Contains(expected.Reported, axis.Name) {
				expected.Reported = append(expected.Reported, axis.Name)
			}
		}
	}
	return expected
}

func (p *Plan) checkSize() error {
	cases := 0
	for _, s := range p.Scenes {
		cases += len(s.Cases)
	}
	arms, seeds := len(p.Spec.Arms), len(p.Spec.Seeds)
	if cells := float64(arms) * float64(cases) * float64(seeds); cells > limit.Cells {
		return fault.At(text.Path(p.Spec.Path), "%s, %s and %s make %.0f cells, and the limit is %d",
			text.Count(arms, "arm"), text.Count(cases, "case"), text.Count(seeds, "seed"), cells, limit.Cells).
			Hint("use fewer seeds, or fewer cases with cases: {file: ..., limit: N}")
	}
	return nil
}

// suitsArms refuses a scene that one of the arms cannot play.
func (l loader) suitsArms() error {
	for _, s := range l.Scenes {
		for _, a := range l.Arms {
			if err := s.Setting.Suits(a); err != nil {
				return err
			}
		}
	}
	return nil
}

// UsesTools reports whether any scene offers the arms tools.
func (p *Plan) UsesTools() bool {
	return slices.ContainsFunc(p.Scenes, func(s *scene.Scene) bool { return len(s.Needs().Tools) > 0 })
}

// PlaysInTurns reports whether some cell may take several turns.
func PlaysInTurns(p *Plan) bool {
	return slices.ContainsFunc(p.Scenes, func(s *scene.Scene) bool { return s.Needs().InTurns }) ||
		slices.ContainsFunc(p.Arms, hasServers)
}

// ScenesReady says what this machine lacks to enter the scenes and run their checks.
func (p *Plan) ScenesReady() error {
	for _, s := range p.Scenes {
		if err := s.Ready(); err != nil {
			return err
		}
	}
	return nil
}
