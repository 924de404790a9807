package casepage

import (
	"math"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A score is one axis of one side.
type score struct {
	Axis, Value string
	// Tone is pass or fail at an end of a binary axis.
	Tone string
	// Change is "better" or "worse" on the second side.
	Change string
	Stamps []string
	Label  string
	// Notes say how it came about, and Why is what a checker or the judge said.
	Notes []string
	Why   passage
}

// valueOn is nil for a cell that has no score on an axis, or was not played.
func valueOn(o *outcome, axis string) *float64 {
	if o == nil {
		return nil
	}
	return cell.ByAxis(o.scores)[axis]
}

// countedOn is [valueOn], but gives a failed cell the worst score, as the list of a run's cases does.
func countedOn(o *outcome, axis verdict.Axis) *float64 {
	hasWorst := axis.Max > axis.Min && !axis.Unbounded()
	switch {
	case o == nil || axis.Pairwise && o.Arm == specs.Incumbent:
		return nil
	case o.status == cell.Failed && hasWorst:
		return new(axis.Worst())
	}
	return valueOn(o, axis.Name)
}

// gain is how much better one value is than another, or 0 if either is absent.
func gain(axis verdict.Axis, before, after *float64) float64 {
	switch {
	case before == nil || after == nil:
		return 0
	case axis.Better == "lower":
		return *before - *after
	}
	return *after - *before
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

func toneOf(axis verdict.Axis, value *float64) string {
	switch {
	case value == nil || !axis.Binary:
		return ""
	case *value == axis.Worst():
		return "fail"
	}
	return "pass"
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

// summarize spells an arm's cells on one axis: their mean, and how many are not done.
func summarize(outcomes []*outcome, axis verdict.Axis) string {
	var sum, scored float64
	unfinished := map[cell.Status]int{}
	for _, o := range outcomes {
		if value := countedOn(o, axis); value != nil {
			sum += *value
			scored++
		}
		unfinished[o.status]++
	}
	if len(outcomes) == 1 && outcomes[0].status != cell.Done {
		return string(outcomes[0].status)
	}
	var parts []string
	if scored > 0 {
		parts = append(parts, spellValue(axis.Name, new(sum/scored)))
	}
	for _, status := range []cell.Status{cell.Failed, cell.Lost} {
		if count := unfinished[status]; count > 0 {
			parts = append(parts, strconv.Itoa(count)+" "+string(status))
		}
	}
	if parts == nil {
		return "–"
	}
	return strings.Join(parts, ", ")
}
