package tworuns

import (
	"fmt"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// unlike says how the two runs measured an axis differently, or may have.
func (c *comparison) unlike(name string, pairs []caselist.Pair) (notes []string) {
	say := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	a, b := c.a.Run, c.b.Run
	axis := c.a.cases.Axis(name)
	if inA, inB := describe(axis), describe(c.b.cases.Axis(name)); inA != inB {
		say("In A, the axis %s is %s. In B it is %s. The table uses A's definition.", name, inA, inB)
	}
	if a.Record != nil && b.Record != nil {
		if axis.Kind == cell.Judged && a.Hash("judge") != b.Hash("judge") {
			say("The two runs had different judges for the axis %s.", name)
		}
		if a.Record.Counting != b.Record.Counting && a.Hash("scenes") != "" && b.Hash("scenes") != "" {
			say("Different versions of masterwork scored the two runs. masterwork rescore gives today's scores.")
		}
	}
	if !c.ByQuestion || display.Incidental(axis) {
		return notes
	}
	rescored := c.countRescored(pairs)
	switch {
	case rescored > 0 && axis.Kind != cell.Judged:
		say("The two runs checked the axis %s differently. In %s both arms said the same, and their scores differ.",
			name, text.Count(rescored, "case"))
	case a.Hash("scenes") == "" || b.Hash("scenes") == "":
		say("Nothing records whether the two runs checked the axis %s in the same way.", name)
	default:
		say("The two runs' scenes differ in their cases, checks or settings, and the records do not say in which. "+
			"So the axis %s may have been checked differently.", name)
	}
	return notes
}

// describe spells what of an axis's definition gives a score its meaning.
func describe(a verdict.Axis) string {
	span := "with no upper limit"
	if !a.Unbounded() {
		span = "from " + conclude.Amount(a.Min, false) + " to " + conclude.Amount(a.Max, false)
	}
	return fmt.Sprintf("%s, %s, and %s is better", a.Kind, span, a.Better)
}

// countRescored counts the pairs whose turns are the same on both sides, and whose scores are not.
func (c *comparison) countRescored(pairs []caselist.Pair) (n int) {
	inA, inB := c.prints[0].Said[c.a.Arm], c.prints[1].Said[c.b.Arm]
	for i := range pairs {
		p := &pairs[i]
		allDone := p.Before.Failed+p.Before.Lost+p.After.Failed+p.After.Lost == 0
		if p.Gain != 0 && allDone && inA[p.Row] != 0 && inA[p.Row] == inB[c.twins[p.Row]] {
			n++
		}
	}
	return n
}
