package runlist

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// The edges of the part of a trend in which runs are drawn. Its width is given in percent, so that it fits any screen.
const (
	trendLeft, trendRight = 2.0, 98.0
	trendTop, trendBottom = 12.0, 160.0
)

// A trend plots each arm's mean on one axis, for the listed runs in their order of time.
type trend struct {
	Axis, Better string
	Points       []point
	// Joins lead from one incumbent to the next that played the same cases.
	Joins       []join
	Ticks       []report.Mark
	First, Last time.Time
	Stamps      []string
}

// A point is one arm in one run.
type point struct {
	X, Y        float64
	Incumbent   bool
	Tone        string
	Title, Link string
	// Sign stands by a candidate that a gate decided, and says what its colour says.
	Sign string

	mean   float64
	scenes string
}

type join struct{ From, To point }

var signs = map[verdict.Verdict]string{verdict.Accepted: "✓", verdict.Rejected: "✗"}

// commonestAxis is the one that most lines show. Of several, it is the newest run's.
func commonestAxis(lines []line) (axis string) {
	counts := map[string]int{}
	for _, l := range slices.Backward(lines) {
		if len(l.Rows) == 0 {
			continue
		}
		shown := l.Rows[0].Axis
		counts[shown]++
		if counts[shown] >= counts[axis] {
			axis = shown
		}
	}
	return axis
}

// newTrend returns nil unless two runs have the axis.
func newTrend(lines []line, axis string) *trend {
	t := &trend{Axis: axis}
	var runs [][]point
	for _, l := range slices.Backward(lines) {
		if len(l.Rows) == 0 {
			continue
		}
		points := t.pointsOf(l.Run)
		if len(points) == 0 {
			continue
		}
		if len(runs) == 0 {
			t.First = l.Run.Date
		}
		t.Last = l.Run.Date
		t.Better = display.AxisOf(l.Run.Record, axis).Better
		runs = append(runs, points)
	}
	if len(runs) < 2 {
		return nil
	}
	t.place(runs)
	return t
}

// pointsOf also adds the run's stamps to the trend's.
func (t *trend) pointsOf(run *catalog.Run) (points []point) {
	rec := run.Record
	add := func(p point, arm string, stamps []string) {
		p.Link, p.scenes = run.Address(), run.Hash("scenes")
		p.Title = fmt.Sprintf("%s, %s: %s", cmp.Or(rec.Note, run.Name), arm, conclude.Value(&p.mean))
		if len(stamps) > 0 {
			p.Title += " (" + strings.Join(stamps, ", ") + ")"
		}
		for _, s := range stamps {
			t.Stamps = stamp.Add(t.Stamps, stamp.Name(s))
		}
		points = append(points, p)
	}
	isOfSlice := func(row results.Row) bool { return row.Where != "" }
	for i, row := range slices.DeleteFunc(rowsOn(rec, t.Axis), isOfSlice) {
		if i == 0 && row.Incumbent != nil {
			add(point{Incumbent: true, mean: *row.Incumbent}, specs.Incumbent, display.RunStamps(row.Stamps))
		}
		if row.Candidate == nil || row.Arm == specs.Incumbent && len(points) > 0 {
			continue
		}
		p := point{Incumbent: row.Arm == specs.Incumbent, mean: *row.Candidate}
		p.Tone, p.Sign = report.Tone(row.ArmVerdict, row.Stamps), signs[row.ArmVerdict]
		if p.Tone == "wait" {
			p.Sign = "?"
		}
		add(p, row.Arm, row.Stamps)
	}
	return points
}

func (t *trend) place(runs [][]point) {
	var means []float64
	for _, p := range slices.Concat(runs...) {
		means = append(means, p.mean)
	}
	y, ticks := report.Levels(means, trendBottom, trendTop)
	t.Ticks = ticks
	lastOn := map[string]point{} // by scenes
	for i, points := range runs {
		share := (float64(i) + 0.5) / float64(len(runs))
		for _, p := range points {
			p.X = math.Round(100*(trendLeft+share*(trendRight-trendLeft))) / 100
			p.Y = y(p.mean)
			t.Points = append(t.Points, p)
			if !p.Incumbent || p.scenes == "" {
				continue
			}
			if last, played := lastOn[p.scenes]; played {
				t.Joins = append(t.Joins, join{last, p})
			}
			lastOn[p.scenes] = p
		}
	}
}
