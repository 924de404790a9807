package display

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
)

var (
	findingWords = map[results.Finding]string{
		results.ShownWorse: "shown worse",
		results.InDoubt:    "in doubt",
		results.TooSmall:   "too small to tell",
	}
	findingMarks = map[results.Finding]string{results.ShownWorse: "!", results.InDoubt: "~", results.TooSmall: "?"}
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

// SplitSlices parts the slices that decide nothing from those that a gate tested.
func SplitSlices(all []results.Slice) (described, tested []results.Slice) {
	for _, s := range all {
		if slicingOf(s).tested {
			tested = append(tested, s)
		} else {
			described = append(described, s)
		}
	}
	return described, tested
}

// SliceTables give every number of these slices, in one table for each column, axis and arm.
func SliceTables(all []results.Slice) (tables []Table) {
	severalArms := slices.ContainsFunc(all, func(s results.Slice) bool { return s.Arm != all[0].Arm })
	for _, group := range groupBy(all, slicingOf) {
		for _, ofArm := range groupBy(group, func(s results.Slice) string { return s.Arm }) {
			t := sliceTable(ofArm)
			if severalArms {
				t.Title = text.Squeeze(ofArm[0].Arm) + ": " + t.Title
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
		incumbent, candidate := conclude.Value(s.Incumbent), conclude.Value(s.Candidate)
		numbers, units := withInterval(conclude.SliceRow(s)), strconv.Itoa(s.Units)
		line := Line{
			Entries:  entries(conclude.SliceValue(s.Value), incumbent, candidate, numbers, units),
			Stamps:   append([]string{}, s.Stamps...),
			Alarming: s.Finding == results.ShownWorse,
		}
		if words := findingWords[s.Finding]; words != "" {
			line.Remarks = []string{words}
		}
		t.Lines = append(t.Lines, line)
	}
	t.Notes = doubtNotes(all)
	t.dropEmptyColumns()
	return t.oneLine()
}

func doubtNotes(all []results.Slice) []string {
	if !slices.ContainsFunc(all, func(s results.Slice) bool { return s.Finding == results.InDoubt }) {
		return nil
	}
	return []string{"A slice in doubt would be shown worse if its absent or redrawn cells counted " +
		"against the candidate."}
}
