package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// frame is the part of the chart in which arms are drawn. The rest of its 1000 by 400 is for the axes.
var frame = box{Left: 70, Top: 10, Right: 990, Bottom: 350}

// A chart plots each arm's quality against its cost.
type chart struct {
	Frame          box
	Points         []point
	Front          string // the points of a line through the arms on the front
	Zero           *Mark
	Threshold      *Mark
	XTicks, YTicks []Mark
	XTitle, YTitle string
	Stamps         []string
	Unplotted      string // the arms that lack one of the two numbers
}

// A point is one arm in a chart.
type point struct {
	X, Y        float64
	Bar         *bar
	OnFront     bool
	Chosen      bool
	Tone, Title string
	Caption     *caption // nil if there is no room for one

	arm display.Summary
}

// A bar is an interval. An end that it lacks runs to the frame.
type bar struct {
	Top, Bottom         float64
	OpenTop, OpenBottom bool
}

// newChart returns nil unless two arms have both a quality and a cost.
func newChart(rec *results.Record, o *display.Overview) *chart {
	axis := display.AxisOf(rec, o.Main.Axis)
	var plotted []display.Summary
	var unplotted []string
	for _, s := range o.Arms {
		if s.Main.Estimate != nil && s.Cost != nil {
			plotted = append(plotted, s)
		} else {
			unplotted = append(unplotted, s.Arm)
		}
	}
	if len(plotted) < 2 || display.Incidental(axis) {
		return nil
	}
	side := better(rec, o.Main)
	c := &chart{
		Frame:     frame,
		Unplotted: strings.Join(unplotted, ", "),
		YTitle:    fmt.Sprintf("%s: %s; %s is better", display.Measured(o.Main), scales[o.Main.Scale], side),
	}
	x := c.addCostAxis(o.CostAxis, plotted)
	y := c.addQualityAxis(o.Main, direction(side), plotted)
	for _, s := range plotted {
		c.Points = append(c.Points, point{
			X: x(*s.Cost), Y: y(*s.Main.Estimate), Bar: newBar(s.Main, y),
			OnFront: onFront(s, plotted, direction(side)), Chosen: s.Chosen,
			Tone: Tone(s.Verdict, s.Main.Stamps), Title: describePoint(o, s), arm: s,
		})
		c.Stamps = stamp.Add(c.Stamps, stamp.Without(s.Main.Stamps, stamp.Attempt)...)
	}
	c.Front = frontLine(c.Points)
	placeCaptions(c)
	return c
}

// onFront reports whether no other arm measured as good and as cheap as this one, and better in one of the two.
func onFront(s display.Summary, all []display.Summary, sign float64) bool {
	return !slices.ContainsFunc(all, func(other display.Summary) bool {
		gain, saving := sign*(*other.Main.Estimate-*s.Main.Estimate), *s.Cost-*other.Cost
		if math.Abs(gain) < 1e-12 {
			gain = 0
		}
		return gain >= 0 && saving >= 0 && gain+saving > 0
	})
}

func frontLine(points []point) string {
	front := slices.DeleteFunc(slices.Clone(points), func(p point) bool { return !p.OnFront })
	slices.SortFunc(front, func(a, b point) int { return cmp.Compare(a.X, b.X) })
	var corners []string
	for _, p := range front {
		corners = append(corners, fmt.Sprintf("%g,%g", p.X, p.Y))
	}
	return strings.Join(corners, " ")
}

func newBar(r results.Row, y func(float64) float64) *bar {
	if !conclude.HasInterval(r) {
		return nil
	}
	b := &bar{Top: frame.Top, Bottom: frame.Bottom, OpenTop: r.High == nil, OpenBottom: r.Low == nil}
	if r.High != nil {
		b.Top = y(*r.High)
	}
	if r.Low != nil {
		b.Bottom = y(*r.Low)
	}
	return b
}

func describePoint(o *display.Overview, s display.Summary) string {
	quality := numbers(s.Main)
	if s.Arm == specs.Incumbent {
		quality = stamped(o.Main.Axis+" "+conclude.Value(s.Mean), s.Main.Stamps)
	}
	return fmt.Sprintf("%s: %s %s a cell; %s", s.Arm, o.CostAxis, o.Mean(o.CostAxis, s.Cost), quality)
}

// addCostAxis returns where a cost lies. Costs that differ more than tenfold get a logarithmic scale.
func (c *chart) addCostAxis(axis string, arms []display.Summary) (x func(float64) float64) {
	var costs []float64
	for _, s := range arms {
		costs = append(costs, *s.Cost)
	}
	least, most := slices.Min(costs), slices.Max(costs)
	c.XTitle = "mean " + axis + " for a cell"
	var values []float64
	if least > 0 && most > 10*least {
		c.XTitle += ", on a logarithmic scale"
		lo, hi := widened(math.Log10(least), math.Log10(most))
		x = func(cost float64) float64 { return between(frame.Left, frame.Right, (math.Log10(cost)-lo)/(hi-lo)) }
		values = logTicks(lo, hi)
	} else {
		lo, hi := widened(0, most)
		x = func(cost float64) float64 { return between(frame.Left, frame.Right, (cost-lo)/(hi-lo)) }
		values = ticks(0, hi)
	}
	unit := ""
	if axis == cell.Cost {
		unit = "$"
	}
	for _, value := range values {
		c.XTicks = append(c.XTicks, Mark{x(value), unit + spell(conclude.Level, value)})
	}
	return x
}

// addQualityAxis returns where an estimate lies. It is on the scale of the main row, since its interval is.
func (c *chart) addQualityAxis(main results.Row, sign float64, arms []display.Summary) (y func(float64) float64) {
	line := threshold(main, sign)
	ends := []*float64{line}
	for _, s := range arms {
		ends = append(ends, s.Main.Estimate, s.Main.Low, s.Main.High)
	}
	if main.Scale != conclude.Level {
		ends = append(ends, new(0.0))
	}
	lo, hi := widened(extent(ends))
	y = func(value float64) float64 { return between(frame.Bottom, frame.Top, (value-lo)/(hi-lo)) }
	for _, value := range ticks(lo, hi) {
		c.YTicks = append(c.YTicks, Mark{y(value), spell(main.Scale, value)})
	}
	if main.Scale != conclude.Level {
		c.Zero = &Mark{At: y(0)}
	}
	if line != nil {
		c.Threshold = &Mark{y(*line), "threshold " + spell(main.Scale, *line)}
	}
	return y
}

// Levels lays some means out between two places, for a plot of another page. It gives where a mean lies, and ticks.
func Levels(means []float64, from, to float64) (place func(float64) float64, marks []Mark) {
	lo, hi := widened(slices.Min(means), slices.Max(means))
	place = func(mean float64) float64 { return between(from, to, (mean-lo)/(hi-lo)) }
	for _, value := range ticks(lo, hi) {
		marks = append(marks, Mark{place(value), spell(conclude.Level, value)})
	}
	return place, marks
}

// extent is the least and the greatest of the numbers that are there.
func extent(numbers []*float64) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, x := range numbers {
		if x != nil {
			lo, hi = min(lo, *x), max(hi, *x)
		}
	}
	return lo, hi
}

func widened(lo, hi float64) (from, to float64) {
	return lo - marginFor(lo, hi), hi + marginFor(lo, hi)
}

func between(from, to, share float64) float64 { return math.Round(10*(from+share*(to-from))) / 10 }

// logTicks are the round numbers between two powers of ten.
func logTicks(lo, hi float64) (list []float64) {
	const most = 10
	multiples := []float64{1, 2, 5}
	if 3*(hi-lo) > most {
		multiples = multiples[:1]
	}
	for power := math.Floor(lo); power <= hi; power += math.Ceil((hi - lo) / most) {
		for _, times := range multiples {
			if at := power + math.Log10(times); at >= lo && at <= hi {
				list = append(list, times*math.Pow(10, power))
			}
		}
	}
	return list
}
