package display

import (
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// SliceGrids give only the estimates, with a line for each slice and a column for each arm.
func (o *Overview) SliceGrids(all []results.Slice) (tables []Table) {
	for _, group := range groupBy(all, slicingOf) {
		tables = append(tables, o.sliceGrid(group))
	}
	return tables
}

func (o *Overview) sliceGrid(all []results.Slice) Table {
	var arms []string
	for _, s := range all {
		arms = text.AppendNew(arms, s.Arm)
	}
	slices.SortStableFunc(arms, func(a, b string) int { return o.placeOf(a) - o.placeOf(b) })
	byValue := groupBy(all, func(s results.Slice) string { return s.Value })
	t := Table{
		Title:        slicingOf(all[0]).title(),
		Headings:     append([]string{all[0].Column}, arms...),
		ColumnStamps: map[int][]string{},
		Notes:        gridNotes(all),
	}
	unitsInEntries := slices.ContainsFunc(byValue, differInUnits)
	if unitsInEntries {
		t.Notes = append(t.Notes, "Its units are in brackets, as the arms do not all have the same.")
	} else {
		t.Headings[0] += " (units)"
	}
	shared := stampsOfAll(all)
	for _, ofValue := range byValue {
		line := Line{Entries: entries(slices.Repeat([]string{absent}, len(t.Headings))...), Stamps: shared}
		line.Entries[0].Text = conclude.SliceValue(ofValue[0].Value)
		if !unitsInEntries {
			line.Entries[0].Text += fmt.Sprintf(" (%d)", ofValue[0].Units)
		}
		for _, s := range ofValue {
			column := 1 + slices.Index(arms, s.Arm)
			line.Entries[column] = gridEntry(s, unitsInEntries)
			own := slices.DeleteFunc(stamp.Without(s.Stamps, stamp.Attempt), func(name string) bool {
				return slices.Contains(shared, name)
			})
			t.ColumnStamps[column] = stamp.Add(t.ColumnStamps[column], own...)
		}
		t.Lines = append(t.Lines, line)
	}
	return t.oneLine()
}

func differInUnits(all []results.Slice) bool {
	return slices.ContainsFunc(all, func(s results.Slice) bool { return s.Units != all[0].Units })
}

// stampsOfAll are those that every one of these slices has.
func stampsOfAll(all []results.Slice) []string {
	shared := append([]string{}, stamp.Without(all[0].Stamps, stamp.Attempt)...)
	return slices.DeleteFunc(shared, func(name string) bool {
		return slices.ContainsFunc(all, func(s results.Slice) bool { return !slices.Contains(s.Stamps, name) })
	})
}

func gridEntry(s results.Slice, withUnits bool) Entry {
	e := Entry{
		Text:     conclude.Estimate(conclude.SliceRow(s)) + findingMarks[s.Finding],
		Alarming: s.Finding == results.ShownWorse,
	}
	if withUnits {
		e.Text += fmt.Sprintf(" (%d)", s.Units)
	}
	return e
}

func gridNotes(all []results.Slice) []string {
	notes := []string{"Each is the difference from the incumbent."}
	if all[0].Scale == conclude.Relative {
		notes[0] = "Each is the change from the incumbent."
	}
	var legend []string
	for _, f := range []results.Finding{results.ShownWorse, results.InDoubt, results.TooSmall} {
		if slices.ContainsFunc(all, func(s results.Slice) bool { return s.Finding == f }) {
			legend = append(legend, fmt.Sprintf("%q is %s", findingMarks[f], findingWords[f]))
		}
	}
	if legend != nil {
		notes = append(notes, strings.Join(legend, ", and ")+".")
	}
	return append(notes, doubtNotes(all)...)
}

// SliceFindings says which arms the gate's slices did not reject, and which slices were too small to tell.
func (o *Overview) SliceFindings() (lines []string) {
	const most = 12 // the table of slices marks them all
	var passing []string
	var small []remark
	for _, s := range o.Arms {
		passed := func(r results.Row) bool {
			return r.Arm == s.Arm && r.Test == verdict.Slices && r.Outcome == verdict.Accepted
		}
		if slices.ContainsFunc(o.rec.Rules, passed) {
			passing = append(passing, s.Arm)
		}
		if names := conclude.TooSmall(o.rec, s.Arm); names != nil {
			small = append(small, remark{arm: s.Arm, said: text.List(names, most)})
		}
	}
	if passing != nil {
		lines = append(lines, "no slice shown worse: "+strings.Join(passing, ", "))
	}
	for _, same := range groupBy(small, func(r remark) string { return r.said }) {
		whose := ", for " + armsIn(same)
		if len(same) == len(o.Arms)-1-len(Unplayed(o.rec)) {
			whose = ""
		}
		lines = append(lines, "too small to tell"+whose+": "+same[0].said)
	}
	return lines
}
