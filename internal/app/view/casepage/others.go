package casepage

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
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
	// Stamps are those that all its arms have.
	Stamps []string
}

type armRow struct {
	Name   string
	Scores []string // one for each axis
	Stamps []string // beyond those of its row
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
		row = newRow(own.address, own)
		row.Current = true
		return row, ""
	}
	if notice := own.request.Withheld(run); notice != nil {
		return row, notice.Why
	}
	like := finder.likenessOf(run)
	key, found := finder.locate(run, like)
	if !found {
		return row, "The case cannot be identified in that run"
	}
	other := address{own.request, run, key}
	row, err := scoreRow(other)
	_, unplayed := errors.AsType[unplayedError](err)
	switch {
	case err != nil && !unplayed:
		return row, fault.FirstLine(err)
	case len(row.Arms) == 0:
		return row, "The case was not played there"
	}
	row.Reworded = like == sameValues
	if key == own.caseKey {
		for i, a := range row.Arms {
			row.Arms[i].Beside = other.link("arm", a.Name, "with", own.run.Name, "with_arm", arm)
		}
	}
	return row, ""
}

// scoreRow reads a journal only if it must, since long transcripts and many cells make that slow.
func scoreRow(at address) (runRow, error) {
	if listed := readListed(at.run, at.caseKey); listed != nil {
		return newRow(at, listed), nil
	}
	played, err := openCase(at)
	if err != nil {
		return runRow{}, err
	}
	defer played.close()
	return newRow(at, played), nil
}

func newRow(at address, c scoredCase) runRow {
	axes := axesOf(at).mainAxes(c)
	row := runRow{Run: at.run, Link: at.link()}
	for _, axis := range axes {
		row.Axes = append(row.Axes, axis.Name)
	}
	isUnplayed := func(arm string) bool { return c.score(arm, verdict.Axis{}).Played == 0 }
	played := slices.DeleteFunc(slices.Clone(c.armNames()), isUnplayed)
	shown := played[:min(len(played), mostArms)]
	shared, ownStamps := partStamps(c, shown, axes...)
	row.Stamps, row.MoreArms = shared, len(played)-len(shown)
	for _, name := range shown {
		arm := armRow{Name: name, Stamps: ownStamps[name]}
		for _, axis := range axes {
			arm.Scores = append(arm.Scores, summarize(c.score(name, axis), axis))
		}
		row.Arms = append(row.Arms, arm)
	}
	return row
}
