package casepage

import (
	"fmt"
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

const (
	runsOnPage = 10
	mostArms   = 8 // of one of them
)

// otherRuns is how a case fared over time.
type otherRuns struct {
	// Rows has the newest first, and includes the run that is shown.
	Rows []runRow
	// LeftOut says how many of this page's runs are not among them, and why.
	LeftOut []string
	// Alone is set if no other run may have the case.
	Alone bool
	// OnlySameScenes is set if runs with other scenes could not be searched.
	OnlySameScenes bool
	Pager          web.Pager
}

type runRow struct {
	Run  *catalog.Run
	Link string
	// Current is set on the run that is shown, and Reworded on one that asked in other words.
	Current, Reworded bool
	Axes              []string
	Arms              []armRow
	MoreArms          int
	Stamps            []string
}

type armRow struct {
	Name   string
	Scores []string // one for each axis
	// Beside leads to this arm beside the one that is shown.
	Beside string
}

// findOtherRuns reads only one page of them. arm is the one that theirs can be set beside.
func findOtherRuns(own *playedCase, arm string) otherRuns {
	r, finder := own.request, newCaseFinder(own)
	runs := slices.DeleteFunc(slices.Clone(r.Now.Runs), func(run *catalog.Run) bool {
		return finder.likenessOf(run) == unlike
	})
	o := otherRuns{Alone: len(runs) == 1, OnlySameScenes: own.scene == nil, Pager: r.Pager(len(runs), runsOnPage)}
	leftOut := map[string]int{}
	for _, run := range runs[o.Pager.From:o.Pager.To] {
		row, why := readRow(finder, run, arm)
		if why != "" {
			leftOut[why]++
			continue
		}
		o.Rows = append(o.Rows, row)
	}
	for _, why := range slices.Sorted(maps.Keys(leftOut)) {
		o.LeftOut = append(o.LeftOut, fmt.Sprintf("%s left out. %s.", text.Count(leftOut[why], "run"), why))
	}
	return o
}

// readRow gives a run's row, or says why it has none.
func readRow(finder caseFinder, run *catalog.Run, arm string) (row runRow, whyNot string) {
	own := finder.own
	if run == own.run {
		row = newRow(own)
		row.Current = true
		return row, ""
	}
	if notice := own.request.Withheld(run); notice != nil {
		return row, notice.Why
	}
	like := finder.likenessOf(run)
	key, found := finder.locate(run, like)
	if !found {
		return row, "The case cannot be told from the run's others"
	}
	stored, err := readScores(run, key)
	if err != nil {
		return row, fault.FirstLine(err)
	}
	defer stored.close()
	if len(stored.outcomes) == 0 {
		return row, "The case was not played there"
	}

	other := newPlayedCase(address{own.request, run, key}, stored)
	row = newRow(other)
	row.Reworded = like == sameValues
	if key == own.caseKey {
		for i, a := range row.Arms {
			row.Arms[i].Beside = other.link("arm", a.Name, "with", own.run.Name, "with_arm", arm)
		}
	}
	return row, ""
}

func newRow(c *playedCase) runRow {
	axes := c.mainAxes()
	row := runRow{Run: c.run, Link: c.link(), Stamps: c.stampsOn(axes...)}
	for _, axis := range axes {
		row.Axes = append(row.Axes, axis.Name)
	}
	for _, name := range c.armNames() {
		outcomes := c.ofArm(name)
		switch {
		case len(outcomes) == 0:
		case len(row.Arms) == mostArms:
			row.MoreArms++
		default:
			arm := armRow{Name: name}
			for _, axis := range axes {
				arm.Scores = append(arm.Scores, summarize(outcomes, axis))
			}
			row.Arms = append(row.Arms, arm)
		}
	}
	return row
}
