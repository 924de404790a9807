package conclude

import (
	"cmp"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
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

// SliceValue spells a slice's value on one line.
func SliceValue(value string) string { return cmp.Or(text.Squeeze(value), "(blank)") }
