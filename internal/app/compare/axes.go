package compare

import (
	"cmp"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/trace"
	"github.com/masterwork/masterwork/verdict"
)

// shareAxes finds the axes that the incumbent and a candidate both have.
func (c *comparison) shareAxes() error {
	for _, a := range c.arms[1:] {
		if err := c.align(a); err != nil {
			return err
		}
	}
	for _, axis := range c.arms[0].Axes {
		if err := c.share(axis); err != nil {
			return err
		}
	}
	// What was measured comes before what it took.
	slices.SortStableFunc(c.axes, func(a, b verdict.Axis) int { return rank(a) - rank(b) })
	compared := func(name string) bool { return findAxis(c.axes, name) != nil }
	for _, a := range c.arms {
		alone := slices.DeleteFunc(a.scores(), compared)
		if len(alone) > 0 {
			c.warn("%s: not compared, since the other side lacks it: %s", a.Name, text.List(alone, 10))
		}
	}
	return nil
}

// share adds one of the incumbent's axes if a candidate has it too, with a range that holds the values of all.
func (c *comparison) share(ours verdict.Axis) error {
	axis := ours
	shared := false
	for _, a := range c.arms[1:] {
		theirs := findAxis(a.Axes, axis.Name)
		if theirs == nil {
			continue
		}
		if theirs.Unbounded() != axis.Unbounded() {
			return fault.At(a.place(), "%s is on another scale here than in %s", axis.Name, c.arms[0].place()).
				Hint("choose another axis with --scorer")
		}
		shared = true
		axis.Min = min(axis.Min, theirs.Min)
		axis.Max = max(axis.Max, theirs.Max)
		axis.Binary = axis.Binary && theirs.Binary
		if theirs.Kind != cell.Counted {
			axis.Kind = theirs.Kind
		}
		if theirs.Max != ours.Max {
			c.warn("%s reaches %g for the incumbent and %g for %s; check that both use one scale",
				axis.Name, ours.Max, theirs.Max, a.Name)
		}
	}
	if shared {
		c.axes = append(c.axes, axis)
	}
	return nil
}

func rank(axis verdict.Axis) int {
	if incidental(axis) {
		return 1
	}
	return 0
}

// incidental axes say what a cell took, and not how it came out.
func incidental(axis verdict.Axis) bool { return axis.Unbounded() || axis.FromServer }

// align gives a candidate's only score the name of the incumbent's, where
// different tools named them or the user chose both.
func (c *comparison) align(a *Arm) error {
	first := c.arms[0]
	ours, theirs := first.scores(), a.scores()
	if slices.ContainsFunc(theirs, func(name string) bool { return slices.Contains(ours, name) }) {
		return nil
	}
	for _, side := range []*Arm{a, first} {
		if i := slices.IndexFunc(side.Axes, func(axis verdict.Axis) bool { return axis.Pairwise }); i >= 0 {
			return fault.At(side.place(), "%s compares a candidate with its own run's incumbent, "+
				"so the other side has no score on it", side.Axes[i].Name).
				Hint("masterwork report on that run shows its wins, ties and losses\n" +
					"to compare another axis, name it, as in --scorer tokens")
		}
	}
	chosen := first.Select.Scorer != "" && a.Select.Scorer != ""
	oneEach := len(ours) == 1 && len(theirs) == 1
	if !oneEach || a.Format == first.Format && !chosen {
		return fault.At(a.place(), "shares no axis with %s", first.place()).
			Hint("give --scorer once for each file: the incumbent has %s, and this file has %s",
				text.List(ours, 20), text.List(theirs, 20))
	}
	c.warn("%s: its %s is compared with the incumbent's %s", a.Name, theirs[0], ours[0])
	a.renameAxis(theirs[0], ours[0])
	return nil
}

func (a *Arm) renameAxis(from, to string) {
	findAxis(a.Axes, from).Name = to
	a.Means = map[string]float64{to: a.Means[from]}
	a.Stated[to] = a.Stated[from]
	a.Select.Scorer = cmp.Or(a.Select.Scorer, from)
	for _, played := range a.Cells {
		if x, has := played.Reported[from]; has {
			played.Reported[to] = x
			delete(played.Reported, from)
		}
	}
}

func findAxis(axes []verdict.Axis, name string) *verdict.Axis {
	i := slices.IndexFunc(axes, func(axis verdict.Axis) bool { return axis.Name == name })
	if i < 0 {
		return nil
	}
	return &axes[i]
}

// scores names the arm's axes. The incidental ones count only if it has no other.
func (a *Arm) scores() []string {
	var outcomes, others []string
	for _, axis := range a.Axes {
		if incidental(axis) {
			others = append(others, axis.Name)
		} else {
			outcomes = append(outcomes, axis.Name)
		}
	}
	if len(outcomes) == 0 {
		return others
	}
	return outcomes
}

// countProcess adds the process axes to results that hold tool calls.
func (a *Arm) countProcess() {
	calls := func(c recorded.Cell) bool {
		return slices.ContainsFunc(c.Events, func(e cell.Event) bool { return e.Type == cell.ToolCall })
	}
	if !slices.ContainsFunc(a.Cells, calls) {
		return
	}
	reported := func(name string) bool { return findAxis(a.Axes, name) != nil }
	names := slices.DeleteFunc(slices.Clone(cell.ProcessAxes), reported)
	for _, name := range names {
		a.Axes = append(a.Axes, verdict.Axis{Name: name, Kind: cell.Counted, Better: "lower", Epsilon: 1})
	}
	for _, c := range a.Cells {
		if c.Status == cell.Done && len(c.Events) > 0 && c.Reported != nil {
			counts := trace.Count(c.Events, false)
			if c.Conversation != nil {
				counts = trace.CountPlay(&c.Play)
			}
			for _, name := range names {
				c.Reported[name] = counts[name]
			}
		}
	}
}
