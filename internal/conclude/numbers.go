package conclude

import (
	"math"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// The scales of a row's estimate and interval.
const (
	Difference = "difference" // candidate minus incumbent
	Relative   = "relative"   // the typical change, as a fraction of the incumbent
	Level      = "level"      // the arm's own score
)

// Amount spells a threshold or a band as a gate would have it.
func Amount(x float64, percent bool) string {
	unit := ""
	if percent {
		x, unit = 100*x, "%"
	}
	digits := max(3, int(math.Log10(math.Abs(x)+1))+1)
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + unit
}

// Value spells a number that may be absent.
func Value(x *float64) string {
	if x == nil {
		return "-"
	}
	return text.Number(*x)
}

func onScale(r results.Row, x float64) string {
	s := text.Number(x)
	if r.Scale == Relative {
		s = strings.Replace(strconv.FormatFloat(100*x, 'f', 1, 64), "-0.0", "0.0", 1) + "%"
	}
	if r.Scale != Level && !strings.HasPrefix(s, "-") {
		s = "+" + s
	}
	return s
}

// Estimate spells a row's estimate.
func Estimate(r results.Row) string {
	if r.Estimate == nil {
		return "-"
	}
	return onScale(r, *r.Estimate)
}

// Interval spells what the cells cannot rule out.
func Interval(r results.Row) string {
	if !HasInterval(r) {
		return "-"
	}
	low, high := "-inf", "+inf"
	if r.Low != nil {
		low = onScale(r, *r.Low)
	}
	if r.High != nil {
		high = onScale(r, *r.High)
	}
	return "[" + low + ", " + high + "]"
}

// HasInterval is false for a row that measured nothing, and for a fixed test that stopped as futile.
func HasInterval(r results.Row) bool { return r.Estimate != nil && (r.Low != nil || r.High != nil) }

// Asks spells a rule's test, such as "beats_by 0.15".
func Asks(test verdict.Test, threshold float64, percent bool) string {
	switch test {
	case "":
		return "a signature"
	case verdict.Slices:
		return "not shown worse"
	case verdict.Beats:
		return "beats noise"
	default:
		// In full, since a rounded threshold would be another rule.
		unit := ""
		if percent {
			threshold, unit = 100*threshold, "%"
		}
		return string(test) + " " + strconv.FormatFloat(threshold, 'g', 12, 64) + unit
	}
}

// RowAsks is [Asks] for a row, with the slice that it is about.
func RowAsks(r results.Row) string {
	asks := Asks(r.Test, 0, false)
	if r.Threshold != nil {
		asks = Asks(r.Test, *r.Threshold, r.Scale == Relative)
	}
	if r.Where != "" {
		asks += " where " + r.Where
	}
	return asks
}
