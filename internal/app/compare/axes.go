package compare

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/recorded"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/trace"
	"github.com/masterwork/masterwork/verdict"
)

// shareAxes finds the axes that the incumbent and a candidate both have, each
// with a range that holds the values of all.
func (c *comparison) shareAxes() error {
	first := c.arms[0]
	for _, a := range c.arms[1:] {
		if err := c.align(a); err != nil {
			return err
		}
	}
	for _, axis := range first.Axes {
		shared := false
		for _, a := range c.arms[1:] {
			own := a.axis(axis.Name)
			if own == nil {
				continue
			} else if own.Unbounded() != axis.Unbounded() {
				return fault.At(text.Path(a.File), "%s is on another scale here than in %s", axis.Name, text.Path(first.File)).Hint("choose another axis with --scorer")
			}
			shared, axis.Min, axis.Max, axis.Binary = true, min(axis.Min, own.Min), max(axis.Max, own.Max), axis.Binary && own.Binary
			if own.Kind != cell.Counted {
				axis.Kind = own.Kind
			}
			if own.Max != first.axis(axis.Name).Max {
				c.warn("%s reaches %g for the incumbent and %g for %s; check that both use one scale", axis.Name, first.axis(axis.Name).Max, own.Max, a.Name)
			}
		}
		if shared {
			c.axes = append(c.axes, axis)
		}
	}
	// What was measured comes before what it took.
	slices.SortStableFunc(c.axes, func(a, b verdict.Axis) int { return rank(a) - rank(b) })
	for _, a := range c.arms {
		alone := slices.DeleteFunc(a.scores(), func(name string) bool {
			return slices.ContainsFunc(c.axes, func(axis verdict.Axis) bool { return axis.Name == name })
		})
		if len(alone) > 0 {
			c.warn("%s: not compared, since the other side lacks it: %s", a.Name, text.List(alone, 10))
		}
	}
	return nil
}

func rank(axis verdict.Axis) int {
	if axis.Unbounded() {
		return 1
	}
	return 0
}

// align gives a candidate's only score the name of the incumbent's, where
// different tools named them or the user chose both.
func (c *comparison) align(a *Arm) error {
	first := c.arms[0]
	ours, theirs := first.scores(), a.scores()
	if slices.ContainsFunc(theirs, func(name string) bool { return slices.Contains(ours, name) }) {
		return nil
	}
	chosen := first.Select.Scorer != "" && a.Select.Scorer != ""
	if len(ours) != 1 || len(theirs) != 1 || a.Format == first.Format && !chosen {
		return fault.At(text.Path(a.File), "shares no axis with %s", text.Path(first.File)).
			Hint("give --scorer once for each file: the incumbent has %s, and this file has %s", text.List(ours, 20), text.List(theirs, 20))
	}
	c.warn("%s: its %s is compared with the incumbent's %s", a.Name, theirs[0], ours[0])
	if a.axis(theirs[0]).Name = ours[0]; a.Select.Scorer == "" {
		a.Select.Scorer = theirs[0]
	}
	for _, played := range a.Cells {
		if x, has := played.Reported[theirs[0]]; has {
			played.Reported[ours[0]] = x
			delete(played.Reported, theirs[0])
		}
	}
	return nil
}

func (a *Arm) axis(name string) *verdict.Axis {
	if i := slices.IndexFunc(a.Axes, func(axis verdict.Axis) bool { return axis.Name == name }); i >= 0 {
		return &a.Axes[i]
	}
	return nil
}

// scores names the arm's axes. Tokens, cost and seconds count only if it has no other.
func (a *Arm) scores() []string {
	var byRank [2][]string
	for _, axis := range a.Axes {
		byRank[rank(axis)] = append(byRank[rank(axis)], axis.Name)
	}
	if len(byRank[0]) == 0 {
		return byRank[1]
	}
	return byRank[0]
}

// countProcess adds the process axes to results that hold tool calls.
func (a *Arm) countProcess() {
	calls := func(c recorded.Cell) bool {
		return slices.ContainsFunc(c.Events, func(e cell.Event) bool { return e.Type == cell.ToolCall })
	}
	names := slices.DeleteFunc(slices.Clone(cell.ProcessAxes), func(name string) bool { return a.axis(name) != nil })
	if !slices.ContainsFunc(a.Cells, calls) {
		return
	}
	for _, name := range names {
		a.Axes = append(a.Axes, verdict.Axis{Name: name, Kind: cell.Counted, Better: "lower", Epsilon: 1})
	}
	for _, c := range a.Cells {
		if c.Status == cell.Done && len(c.Events) > 0 && c.Reported != nil {
			counts := trace.Count(c.Events, false)
			for _, name := range names {
				c.Reported[name] = counts[name]
			}
		}
	}
}
