package display

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Tables are the one with a line for each arm, and the choice's numbers if that one lacks them.
func (o *Overview) Tables() []Table {
	c := o.rec.Choice
	if c == nil || c.Units == 0 || !slices.ContainsFunc(c.Contenders, o.isUnshown) {
		return []Table{o.Table()}
	}
	return []Table{o.Table(), o.choiceTable(c)}
}

// isUnshown reports whether an arm's line lacks the number by which the choice ranked it.
func (o *Overview) isUnshown(c results.Contender) bool {
	axis, place := o.rec.Choice.Axis, o.placeOf(c.Arm)
	if place < 0 {
		return false
	}
	s := o.Arms[place]
	shown := map[string]*float64{o.CostAxis: s.Cost, cell.Seconds: s.Seconds}
	if o.Main.Where == "" {
		shown[o.Main.Axis] = s.Mean
	}
	return o.Mean(axis, shown[axis]) != o.Mean(axis, c.Value)
}

func (o *Overview) choiceTable(c *results.Choice) Table {
	t := Table{
		Title: fmt.Sprintf("The choice: the %s %s, on the %s that these all played",
			c.By, c.Axis, text.Count(c.Units, "unit")),
		Headings: []string{"arm", c.Axis},
	}
	for _, contender := range c.Contenders {
		place := o.placeOf(contender.Arm)
		if place < 0 {
			continue
		}
		s := o.Arms[place]
		line := Line{
			Entries: entries(s.Arm, o.Mean(c.Axis, contender.Value)),
			Stamps:  append([]string{}, s.Main.Stamps...),
			Chosen:  s.Chosen,
		}
		if s.Chosen {
			line.Remarks = []string{"chosen"}
		} else if s.Verdict != verdict.Accepted {
			line.Remarks = []string{string(s.Verdict)}
		}
		t.Lines = append(t.Lines, line)
	}
	return t.oneLine()
}
