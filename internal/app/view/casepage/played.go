package casepage

import (
	"slices"

	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// A playedCase is a case of a run that played it. Close it.
type playedCase struct {
	address
	*storedCase
	// scene is nil unless the spec still has it as the run did.
	scene    *scene.Scene
	mainAxis string
}

func newPlayedCase(at address, stored *storedCase) *playedCase {
	c := &playedCase{address: at, storedCase: stored, mainAxis: at.request.Param("axis")}
	if c.mainAxis == "" && at.run.Record != nil {
		c.mainAxis = display.MainAxis(at.run.Record)
	}
	return c
}

// openCase may be called only for a run whose cases are not withheld.
func openCase(at address) (*playedCase, error) {
	stored, err := readCase(at.run.Dir, at.caseKey)
	if err != nil {
		return nil, err
	}
	if len(stored.outcomes) == 0 {
		stored.close()
		// The same is said of a case that a gate keeps back, so that an address tells nothing of those.
		const unplayed = "has played no case %s in a scene %s"
		return nil, web.NotFound(fault.At(at.run.Name, unplayed, text.Excerpt(at.id), text.Excerpt(at.sceneName)).
			Hint("the run's page lists the cases that it has played"))
	}
	return newPlayedCase(at, stored), nil
}

// axis finds one of the run's. One that it does not describe has only its name.
func (c *playedCase) axis(name string) verdict.Axis {
	axes := c.run.Outline.Axes
	if i := slices.IndexFunc(axes, func(a verdict.Axis) bool { return a.Name == name }); i >= 0 {
		return axes[i]
	}
	return verdict.Axis{Name: name}
}

// mainAxes are a few that say how the case came out, and not what it took, unless that was asked about.
func (c *playedCase) mainAxes() (axes []verdict.Axis) {
	const most = 3
	for _, o := range c.outcomes {
		for _, s := range o.scores {
			axis := c.axis(s.Axis)
			isMain := axis.Name == c.mainAxis || !display.Incidental(axis)
			if isMain && !slices.Contains(axes, axis) {
				axes = append(axes, axis)
			}
		}
	}
	slices.SortStableFunc(axes, func(a, b verdict.Axis) int { return c.rank(a.Name) - c.rank(b.Name) })
	return axes[:min(len(axes), most)]
}

// rank puts first the axis that the run asked about, and counted axes before judged ones.
func (c *playedCase) rank(axis string) int {
	switch {
	case axis == c.mainAxis:
		return 0
	case c.axis(axis).Kind == cell.Judged:
		return 2
	}
	return 1
}

// stampsOn are those that stand beside the numbers of these axes.
func (c *playedCase) stampsOn(axes ...verdict.Axis) (stamps []string) {
	for _, axis := range axes {
		stamps = text.AppendNew(stamps, stamp.OnAxis(axis.Kind, c.run.Outline.Stamps)...)
	}
	return display.JoinAttempts(stamps)
}
