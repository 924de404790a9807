package casepage

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// A score is one axis of one side.
type score struct {
	Axis, Value string
	// Tone is pass or fail at an end of the axis's range.
	Tone string
	// Change is "better" or "worse" on the second side.
	Change string
	Stamps []string
	Label  string
	// Notes say how it came about, and Why is what a checker or the judge said.
	Notes []string
	Why   passage
}

func spellChange(gained float64) string {
	switch {
	case gained > 0:
		return "better"
	case gained < 0:
		return "worse"
	}
	return ""
}

// toneOf leaves a share of the votes unmarked, since a reply that loses to a better one need not be wrong.
func toneOf(axis verdict.Axis, value *float64) string {
	switch {
	case value == nil || axis.Pairwise || !caselist.FailsAsWorst(axis):
		return ""
	case *value == axis.Worst():
		return "fail"
	case *value == axis.Min || *value == axis.Max:
		return "pass"
	}
	return ""
}

func spellValue(axis string, value *float64) string {
	switch {
	case value == nil:
		return "none"
	case axis == cell.Cost:
		return "$" + spellValue("", value)
	case *value == math.Trunc(*value) && math.Abs(*value) < 1e15:
		return strconv.FormatFloat(*value, 'f', 0, 64)
	}
	return strings.TrimSuffix(strings.TrimRight(text.Number(*value), "0"), ".")
}

// summarize spells an arm's score: the mean, and how many cells are not done.
func summarize(s caselist.Score, axis verdict.Axis) string {
	var parts []string
	// That its only cell failed says more than the worst score does. Under prefer it may still have a tie.
	onlyFailed := s.Played == 1 && s.Failed == 1
	if s.Known() && (!onlyFailed || axis.Pairwise) {
		parts = append(parts, spellValue(axis.Name, &s.Mean))
	}
	addUnfinished := func(count int32, status cell.Status) {
		switch {
		case count == 0:
		case s.Played == 1:
			parts = append(parts, string(status))
		default:
			parts = append(parts, fmt.Sprint(count, " ", status))
		}
	}
	addUnfinished(s.Failed, cell.Failed)
	addUnfinished(s.Lost, cell.Lost)
	return cmp.Or(strings.Join(parts, ", "), "–")
}
