package scene

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/specs"
)

// Skills says how a scene's cells are measured on their loads of skills. It is zero if the spec names none.
type Skills struct {
	// Checked is set when load_skill, in a check on calls, stands for those loads.
	Checked bool
	// Counted is set when its cells have the axis skills_used.
	Counted bool
}

// NamesSkillsUsed reports whether a loaded scene's axis is the built-in one, and not a check of the same name.
func NamesSkillsUsed(a specs.Axis) bool { return a.Check == "" && a.Name == cell.SkillsUsed }

// settleSkillsUsed must follow the setting, since a world may have an axis of its own by that name.
func (l loader) settleSkillsUsed() error {
	n := slices.IndexFunc(l.Axes, NamesSkillsUsed)
	if n < 0 {
		return nil
	}
	a := l.Axes[n]
	switch {
	case a.Pass.Tries() > 0:
		return fault.At(a.Place, "is a count, and takes no pass").
			Hint("remove that; to pass a cell that loads a skill, write a check with called: %q", cell.LoadSkill)
	case a.BetterGiven && !a.RangeGiven:
		return fault.At(a.Place, "has better, and no range").Hint("declare a cap too, as in range: [0, 5]")
	}
	if !a.BetterGiven {
		a.Better = "lower"
	}
	if !a.RangeGiven {
		a.Max = 0 // or a lock could not tell it from a cap of 1
	}
	l.Axes = slices.Clone(l.Axes) // they are the spec's
	l.Axes[n] = a
	return nil
}

// appendSkillsUsed gives no score to a play whose loads are unknown, which must not pass for one that made none.
func appendSkillsUsed(scores []cell.Score, s *Scene, play *cell.Play) []cell.Score {
	if !s.Skills.Counted {
		return scores
	}
	score := cell.Score{Axis: cell.SkillsUsed}
	if !cutShort(play) && !cell.HidesLoads(play) {
		score.Value = new(float64(len(play.SkillLoads)))
	}
	return append(scores, score)
}
