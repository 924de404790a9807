package casepage

import (
	"slices"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A scoredCase says how each arm of a run did in a case, over all its seeds.
type scoredCase interface {
	// armNames has the incumbent first.
	armNames() []string
	score(arm string, axis verdict.Axis) caselist.Score
	stamps(arm string, axis verdict.Axis) []string
}

// runAxes are a run's axes, and the one that the address or else the run is about.
type runAxes struct {
	axes     []verdict.Axis
	mainAxis string
}

func axesOf(at address) runAxes {
	a := runAxes{axes: at.run.Outline.Axes, mainAxis: at.request.Param("axis")}
	if a.mainAxis == "" && at.run.Record != nil {
		a.mainAxis = display.MainAxis(at.run.Record)
	}
	return a
}

func (a runAxes) axis(name string) verdict.Axis {
	return display.AxisOf(&results.Record{Axes: a.axes}, name)
}

// rank puts first the axis that the run asked about, and counted axes before judged ones.
func (a runAxes) rank(axis string) int {
	switch {
	case axis == a.mainAxis:
		return 0
	case a.axis(axis).Kind == cell.Judged:
		return 2
	}
	return 1
}

// mainAxes are a few that say how a case came out, and not what it took, unless that was asked about.
func (a runAxes) mainAxes(c scoredCase) (axes []verdict.Axis) {
	const most = 3
	for _, axis := range a.axes {
		isMeasured := func(arm string) bool { return c.score(arm, axis).Measured }
		isMain := axis.Name == a.mainAxis || !display.Incidental(axis)
		if isMain && slices.ContainsFunc(c.armNames(), isMeasured) {
			axes = append(axes, axis)
		}
	}
	slices.SortStableFunc(axes, func(x, y verdict.Axis) int { return a.rank(x.Name) - a.rank(y.Name) })
	return axes[:min(len(axes), most)]
}

// stampsOn are those that stand beside an arm's numbers on these axes.
func stampsOn(c scoredCase, arm string, axes ...verdict.Axis) (stamps []string) {
	for _, axis := range axes {
		stamps = text.AppendNew(stamps, c.stamps(arm, axis)...)
	}
	return display.JoinAttempts(stamps)
}

// partStamps gives the stamps that all of some arms have on these axes, and by arm the rest of its own.
// An arm that has no number on them takes no part.
func partStamps(c scoredCase, arms []string, axes ...verdict.Axis) (shared []string, own map[string][]string) {
	own = map[string][]string{}
	for _, arm := range arms {
		if slices.ContainsFunc(axes, func(axis verdict.Axis) bool { return c.score(arm, axis).Measured }) {
			own[arm] = stampsOn(c, arm, axes...)
			shared = text.AppendNew(shared, own[arm]...)
		}
	}
	for _, stamps := range own {
		shared = slices.DeleteFunc(shared, func(s string) bool { return !slices.Contains(stamps, s) })
	}
	for arm, stamps := range own {
		own[arm] = slices.DeleteFunc(stamps, func(s string) bool { return slices.Contains(shared, s) })
	}
	return shared, own
}
