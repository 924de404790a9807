package plan

import (
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// poolAxes joins the axes of one name, which must mean the same in every scene.
func (l loader) poolAxes(compresses bool) error {
	builtIn := builtInAxes(l.countProcess())
	first := map[string]specs.Axis{}
	for _, s := range l.Scenes {
		for _, a := range s.Axes {
			if _, seen := first[a.Name]; !seen {
				first[a.Name] = a
			}
			if err := poolable(s, a, first[a.Name]); err != nil {
				return err
			}
			if scene.NamesServerAxis(a) {
				continue // countServerAxes adds it
			}
			if scene.NamesSkillsUsed(a) {
				continue // countSkills adds it
			}
			axis := verdict.Axis{
				Name: a.Name, Kind: cell.Counted, Better: a.Better, Min: a.Min, Max: a.Max,
				Binary: s.Binary(a.Name), Pass: a.Pass, Pairwise: scene.Prefers(s, a.Name),
			}
			if a.Rubric != nil {
				axis.Kind = cell.Judged
			}
			if i := indexOfAxis(builtIn, a.Name); i >= 0 {
				builtIn[i] = axis // the scene caps it
			} else if i := indexOfAxis(l.Axes, a.Name); i >= 0 {
				l.Axes[i].Binary = l.Axes[i].Binary && axis.Binary
			} else {
				l.Axes = append(l.Axes, axis)
			}
		}
	}
	if compresses {
		l.countKept()
	}
	for _, axis := range builtIn {
		axis.Kind = cell.Counted
		axis.Better = "lower"
		l.Axes = append(l.Axes, axis)
	}
	return nil
}

func builtInAxes(process []string) (axes []verdict.Axis) {
	for _, name := range process {
		axes = append(axes, verdict.Axis{Name: name, Epsilon: 1})
	}
	return append(axes,
		verdict.Axis{Name: cell.Tokens, Epsilon: 1},
		verdict.Axis{Name: cell.Cost, Epsilon: 1e-6},
		verdict.Axis{Name: cell.Seconds, Epsilon: 1e-3})
}

func indexOfAxis(axes []verdict.Axis, name string) int {
	return slices.IndexFunc(axes, func(a verdict.Axis) bool { return a.Name == name })
}

// poolable refuses an axis of a scene that does not mean the same as the first of its name.
func poolable(s *scene.Scene, a, first specs.Axis) error {
	switch {
	case capsProcess(a) && (!slices.Contains(s.Process, a.Name) || a.Better != "lower"):
		return fault.At(a.Place, "is neither a check nor a cap on the built-in process axis, where lower is better").
			Hint("give it a check, or keep only its range and rename any check of this name")
	case scene.NamesServerAxis(a) != scene.NamesServerAxis(first),
		scene.NamesSkillsUsed(a) != scene.NamesSkillsUsed(first):
		return fault.At(a.Place, "is the built-in axis in one scene and a check in another, at %s", first.Place).
			Hint("the two kinds cannot be averaged together; rename the check")
	case (first.Rubric == nil) != (a.Rubric == nil):
		return fault.At(a.Place, "is judged in one scene and counted in another, at %s", first.Place).
			Hint("the two kinds cannot be averaged together; rename one")
	case first.Rubric != nil && first.Check != a.Check:
		return fault.At(a.Place, "has a rubric in one scene and prefer in another, at %s", first.Place).
			Hint("the two kinds cannot be averaged together; rename one")
	case first.Min != a.Min || first.Max != a.Max || first.Better != a.Better || first.Pass != a.Pass:
		return fault.At(a.Place, "differs in range, better or pass from %s", first.Place).
			Hint("axes with the same name are combined across scenes; make them agree, or rename one")
	}
	return nil
}

// capsProcess reports whether an axis names a process axis, and gives it no check of its own.
func capsProcess(a specs.Axis) bool { return a.Check == "" && cell.Process(a.Name) }

// countProcess gives the process axes to each scene whose cells can show their
// work, or that names one. A scene's own axis of such a name takes its place.
func (l loader) countProcess() (counted []string) {
	names := slices.DeleteFunc(slices.Clone(cell.ProcessAxes), func(name string) bool {
		return slices.ContainsFunc(l.Scenes, func(s *scene.Scene) bool { return s.Checks(name) })
	})
	armsShowSteps := slices.ContainsFunc(l.Arms, showsOwnSteps) || slices.ContainsFunc(l.Arms, hasServers)
	for _, s := range l.Scenes {
		if armsShowSteps || s.Needs().InTurns || slices.ContainsFunc(s.Axes, capsProcess) {
			s.Process = names
			counted = names
		}
	}
	return slices.Concat(counted, countUserTurns(l.Scenes), countFalseDone(l.Plan))
}

// countUserTurns gives that axis to each conversation, unless a scene's own has the name.
func countUserTurns(scenes []*scene.Scene) (counted []string) {
	if slices.ContainsFunc(scenes, func(s *scene.Scene) bool { return s.Checks(cell.UserTurns) }) {
		return nil
	}
	for _, s := range scenes {
		if s.Conversation != nil {
			counted = []string{cell.UserTurns}
			s.Process = slices.Concat(s.Process, counted)
		}
	}
	return counted
}

// showsOwnSteps reports whether an arm can show work of its own, even in a scene without tools.
func showsOwnSteps(a *arm.Arm) bool {
	traits := a.Traits()
	return traits.Proxied || traits.Opaque && traits.GivesEvents && !traits.GivesCalls
}

// countKept adds the axes of compress, unless a scene's own has the name.
func (l loader) countKept() {
	for _, axis := range []verdict.Axis{
		{Name: cell.ContextKept, Kind: cell.Counted, Max: 1, Better: "lower"},
		{Name: cell.ExactKeep, Kind: cell.Counted, Max: 1, Better: "higher"},
	} {
		if indexOfAxis(l.Axes, axis.Name) >= 0 {
			continue
		}
		l.Axes = append(l.Axes, axis)
		for _, s := range l.Scenes {
			s.Kept = append(s.Kept, axis.Name)
		}
	}
}
