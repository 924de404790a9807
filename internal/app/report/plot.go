package report

import (
	"math"
	"slices"
	"strconv"

	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A plot is one row on a number line. Places are percentages of its width, so
// that it fits any screen while its text keeps its size.
type plot struct {
	Estimate, Low, High float64
	OpenLow, OpenHigh   bool // the interval has no such end
	Zero, Threshold     *Mark
	Band                *stretch
	Ticks               []Mark
	Better              string // the side that helps the rule: higher or lower
	Scale, ToPass       string
}

type (
	// A Mark is a place on a plot, with its text.
	Mark struct {
		At    float64
		Label string
	}
	stretch struct{ From, Width float64 }
)

// Anchor keeps a label near an edge inside the plot.
func (m Mark) Anchor() string {
	switch {
	case m.At < 20:
		return "start"
	case m.At > 80:
		return "end"
	}
	return "middle"
}

// newPlot returns nil for a row without numbers.
func newPlot(rec *results.Record, r results.Row) *plot {
	if !conclude.HasInterval(r) {
		return nil
	}
	p := &plot{Better: better(rec, r), OpenLow: r.Low == nil, OpenHigh: r.High == nil, Scale: scales[r.Scale]}
	line := threshold(r, direction(p.Better))
	noise := bandEnds(r)
	values := slices.Clone(noise)
	for _, x := range []*float64{r.Estimate, r.Low, r.High, line} {
		if x != nil {
			values = append(values, *x)
		}
	}
	if r.Scale != conclude.Level {
		values = append(values, 0)
	}
	lo, hi := slices.Min(values), slices.Max(values)
	margin := marginFor(lo, hi)
	lo, hi = lo-margin, hi+margin
	place := func(x float64) float64 { return math.Round(1e4*(x-lo)/(hi-lo)) / 100 }

	p.Estimate = place(*r.Estimate)
	p.Low, p.High = 1, 99 // an open end runs to the edge
	if r.Low != nil {
		p.Low = place(*r.Low)
	}
	if r.High != nil {
		p.High = place(*r.High)
	}
	if r.Scale != conclude.Level {
		p.Zero = &Mark{At: place(0)}
	}
	if line != nil {
		p.Threshold = &Mark{place(*line), spell(r.Scale, *line)}
		p.ToPass = toPass(r.Test, p.Better, p.Threshold.Label)
	}
	if noise != nil {
		p.Band = &stretch{place(noise[0]), place(noise[1]) - place(noise[0])}
	}
	for _, x := range ticks(lo+margin/3, hi-margin/3) {
		p.Ticks = append(p.Ticks, Mark{place(x), spell(r.Scale, x)})
	}
	return p
}

// marginFor is the room to leave on each side of some numbers, even if they are all the same.
func marginFor(lo, hi float64) float64 {
	if hi-lo <= 1e-9*max(1e-3, math.Abs(hi)) {
		return max(0.1, math.Abs(hi)/10)
	}
	return (hi - lo) / 8
}

var scales = map[string]string{
	conclude.Difference: "candidate minus incumbent",
	conclude.Relative:   "change from the incumbent",
	conclude.Level:      "the arm's own level",
}

func better(rec *results.Record, r results.Row) string {
	lower := slices.ContainsFunc(rec.Axes, func(a verdict.Axis) bool { return a.Name == r.Axis && a.Better == "lower" })
	if r.Test == verdict.AtMost || lower && r.Test != verdict.AtLeast {
		return "lower"
	}
	return "higher"
}

// threshold is where a rule's line lies. A gate states a gain or a margin
// without a sign, whichever way its axis runs.
func threshold(r results.Row, sign float64) *float64 {
	switch {
	case r.Test == verdict.Beats, r.Test == verdict.Slices:
		return new(0.0)
	case r.Test == "" || r.Threshold == nil:
		return nil
	case r.Test == verdict.BeatsBy:
		return new(sign * *r.Threshold)
	case r.Test == verdict.HoldsWithin:
		return new(-sign * *r.Threshold)
	}
	return r.Threshold
}

// bandEnds lie around no change, or for a level around its threshold. A
// relative band is even in ratio: a half less, or twice as much.
func bandEnds(r results.Row) []float64 {
	if r.Band == nil || *r.Band <= 0 {
		return nil
	}
	switch b := *r.Band; {
	case r.Scale == conclude.Level && r.Threshold == nil:
		return nil
	case r.Scale == conclude.Level:
		return []float64{*r.Threshold - b, *r.Threshold + b}
	case r.Scale == conclude.Relative && r.Test == verdict.HoldsWithin:
		return []float64{1/(1+b) - 1, b}
	case r.Scale == conclude.Relative && b < 1:
		return []float64{-b, 1/(1-b) - 1}
	default:
		return []float64{-b, b}
	}
}

func toPass(test verdict.Test, better, line string) string {
	side := "above"
	if better == "lower" {
		side = "below"
	}
	if test == verdict.Slices {
		return "A slice is shown worse when its whole interval is on the worse side of 0."
	}
	if test == verdict.BeatsBy {
		return "To pass, the whole interval must be " + side + " 0, and the estimate at or " + side + " " + line + "."
	}
	return "To pass, the whole interval must be " + side + " " + line + "."
}

// ticks are at most six round numbers, which a narrow screen has room for.
func ticks(lo, hi float64) (list []float64) {
	unit := math.Pow(10, math.Floor(math.Log10((hi-lo)/5)))
	step := 10 * unit
	for _, times := range []float64{5, 2, 1} {
		if (hi-lo)/(times*unit) < 6 {
			step = times * unit
		}
	}
	for n := math.Ceil(lo / step); n*step <= hi && len(list) < 6; n++ {
		list = append(list, n*step)
	}
	return list
}

// spell writes a tick or a threshold without the noise of floating point.
func spell(scale string, x float64) string {
	unit := ""
	if scale == conclude.Relative {
		x *= 100
		unit = "%"
	}
	if x == 0 {
		return "0"
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	s := strconv.FormatFloat(x, 'f', -1, 64) + unit
	if x > 0 && scale != conclude.Level {
		return "+" + s
	}
	return s
}
