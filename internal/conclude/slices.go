package conclude

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// Slice gives the numbers of a row that was measured on the cases with one value in a column.
func Slice(r results.Row, column, value string, finding results.Finding) results.Slice {
	return results.Slice{
		Arm: r.Arm, Column: column, Value: value, Axis: r.Axis, Stamps: r.Stamps,
		Units: r.Units, Incumbent: r.Incumbent, Candidate: r.Candidate,
		Scale: r.Scale, Estimate: r.Estimate, Low: r.Low, High: r.High,
		Finding: finding,
	}
}

// SliceRow is a slice as a row, which [Estimate] and [Interval] can spell.
func SliceRow(s results.Slice) results.Row {
	return results.Row{
		Arm: s.Arm, Axis: s.Axis, Stamps: s.Stamps, Where: SliceName(s.Column, s.Value),
		Units: s.Units, Incumbent: s.Incumbent, Candidate: s.Candidate,
		Scale: s.Scale, Estimate: s.Estimate, Low: s.Low, High: s.High,
	}
}

// SliceName spells a slice, such as topic=tax.
func SliceName(column, value string) string { return column + "=" + SliceValue(value) }

const blank = "(blank)"

// SliceValue spells a slice's value on one line. It quotes one that would otherwise look like another.
func SliceValue(value string) string {
	if value == blank || value != text.Squeeze(value) {
		return strconv.Quote(value)
	}
	return cmp.Or(value, blank)
}

// isInDoubt reports whether a row is that of a slice whose harm a fault may hide.
func isInDoubt(r results.Row) bool {
	return r.Test == verdict.Slices && r.Axis != "" && r.Outcome == verdict.Unresolved
}

func keptByDoubt(r results.Row) bool { return isInDoubt(r) && r.ArmVerdict == verdict.Unresolved }

// unharmed words the row of a candidate that has no slice shown worse.
func unharmed(rec *results.Record, r results.Row) string {
	switch {
	case slices.Contains(r.Stamps, stamp.Unchanged):
		return "it is the same as the incumbent, so no slice is worse"
	case r.Outcome == verdict.Unresolved:
		return "it stopped before its planned units, so harm to a slice may not have shown yet"
	}
	if small := TooSmall(rec, r.Arm); len(small) > 0 {
		return "no slice shown worse; too small to tell: " + strings.Join(small, ", ")
	}
	return "no slice shown worse"
}

// TooSmall names the slices on which a candidate could not have been shown worse.
// A slice that is too small on only some of the axes is named with each of those.
func TooSmall(rec *results.Record, arm string) (names []string) {
	tested := slices.DeleteFunc(slices.Clone(rec.Slices), func(s results.Slice) bool {
		return s.Arm != arm || s.Finding == results.DecidesNothing
	})
	for _, s := range tested {
		name := SliceName(s.Column, s.Value)
		isToldOnAnotherAxis := slices.ContainsFunc(tested, func(other results.Slice) bool {
			return other.Value == s.Value && other.Finding != results.TooSmall
		})
		if isToldOnAnotherAxis {
			name += " (on " + s.Axis + ")"
		}
		if s.Finding == results.TooSmall {
			names = text.AppendNew(names, name)
		}
	}
	return names
}
