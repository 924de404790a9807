package display

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

var (
	findingWords = map[results.Finding]string{
		results.ShownWorse: "shown worse",
		results.TooSmall:   "too small to tell",
	}
	findingMarks = map[results.Finding]string{results.ShownWorse: "!", results.TooSmall: "?"}
)

// A slicing is one column's slices on one axis, as the gate tested them or as they are only described.
type slicing struct {
	column, axis string
	tested       bool
}

func slicingOf(s results.Slice) slicing {
	return slicing{s.Column, s.Axis, s.Finding != results.DecidesNothing}
}

func (s slicing) title() string {
	if s.tested {
		return fmt.Sprintf("%s by %s, as the gate tested it", s.axis, s.column)
	}
	return fmt.Sprintf("%s by %s, which decides nothing", s.axis, s.column)
}

// SliceTables give every number of these slices, in one table for each column, axis and arm.
func SliceTables(all []results.Slice) (tables []Table) {
	severalArms := slices.ContainsFunc(all, func(s results.Slice) bool { return s.Arm != all[0].Arm })
	for _, group := range groupBy(all, slicingOf) {
		for _, ofArm := range groupBy(group, func(s results.Slice) string { return s.Arm }) {
			t := sliceTable(ofArm)
			if severalArms {
				t.Title = ofArm[0].Arm + ": " + t.Title
			}
			tables = append(tables, t)
		}
	}
	return tables
}

func sliceTable(all []results.Slice) Table {
	first := all[0]
	t := Table{
		Title:    slicingOf(first).title(),
		Headings: []string{first.Column, "incumbent", "candidate", intervalHeadings[first.Scale], "units"},
	}
	for _, s := range all {
		numbers, units := withInterval(conclude.SliceRow(s)), strconv.Itoa(s.Units)
		line := Line{
			Entries:  entries(conclude.SliceValue(s.Value), conclude.Value(s.Incumbent), conclude.Value(s.Candidate), numbers, units),
			Stamps:   append([]string{}, s.Stamps...),
			Alarming: s.Finding == results.ShownWorse,
		}
		if words := findingWords[s.Finding]; words != "" {
			line.Remarks = []string{words}
		}
		t.Lines = append(t.Lines, line)
	}
	t.dropEmptyColumns()
	return t
}

// SliceGrids give only the estimates, with a line for each slice and a column for each arm.
func (o *Overview) SliceGrids() (tables []Table) {
	for _, group := range groupBy(o.rec.Slices, slicingOf) {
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
	t := Table{
		Title:    slicingOf(all[0]).title(),
		Headings: append([]string{all[0].Column + " (units)"}, arms...),
		Notes:    gridNotes(all),
	}
	for _, ofValue := range groupBy(all, func(s results.Slice) string { return s.Value }) {
		line := Line{Entries: entries(slices.Repeat([]string{absent}, len(t.Headings))...), Stamps: []string{}}
		units := 0
		for _, s := range ofValue {
			line.Entries[1+slices.Index(arms, s.Arm)] = Entry{
				Text:     conclude.Estimate(conclude.SliceRow(s)) + findingMarks[s.Finding],
				Alarming: s.Finding == results.ShownWorse,
			}
			line.Stamps = stamp.Add(line.Stamps, stamp.Without(s.Stamps, stamp.Attempt)...)
			units = max(units, s.Units)
		}
		line.Entries[0].Text = fmt.Sprintf("%s (%d)", conclude.SliceValue(ofValue[0].Value), units)
		t.Lines = append(t.Lines, line)
	}
	return t
}

func gridNotes(all []results.Slice) []string {
	notes := []string{"Each is the difference from the incumbent."}
	if all[0].Scale == conclude.Relative {
		notes[0] = "Each is the change from the incumbent."
	}
	var legend []string
	for _, f := range []results.Finding{results.ShownWorse, results.TooSmall} {
		if slices.ContainsFunc(all, func(s results.Slice) bool { return s.Finding == f }) {
			legend = append(legend, fmt.Sprintf("%q is %s", findingMarks[f], findingWords[f]))
		}
	}
	if legend != nil {
		notes = append(notes, strings.Join(legend, ", and ")+".")
	}
	return notes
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
