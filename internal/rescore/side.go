package rescore

import (
	"cmp"
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// SideBySide gives each arm's old and new mean on every axis that either run has.
// It leaves out an axis that only says what the cells took, unless that changed.
func (c Copied) SideBySide(p *plan.Plan, b *board.Board, oldAxes []verdict.Axis) (rows []results.Rescored) {
	var names []string
	for _, axis := range slices.Concat(p.Axes, oldAxes) {
		if !slices.Contains(names, axis.Name) {
			names = append(names, axis.Name)
		}
	}
	for _, axis := range names {
		incidental := cell.BuiltIn(axis) || cell.Process(axis) || slices.Contains(plan.ServerAxes(p), axis)
		for n, a := range p.Arms {
			row := c.compare(b, n, axis)
			row.Arm = a.Name
			if row.Cells > 0 && (row.Changed > 0 || !incidental) {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func (c Copied) compare(b *board.Board, arm int, axis string) results.Rescored {
	row := results.Rescored{Axis: axis}
	var before, after mean
	for _, i := range b.OfArm(arm, board.IsPlayed) {
		was, now := math.NaN(), math.NaN()
		if x := cell.ByAxis(c.Scores[b.Key(i)])[axis]; x != nil {
			was = *x
		}
		if n := b.Axis(axis); n >= 0 {
			now = b.Value(i, n)
		}
		before.add(was)
		after.add(now)
		// Unlike !=, Compare takes two absent scores as equal.
		if cmp.Compare(was, now) != 0 {
			row.Changed++
		}
	}
	row.Old = before.value()
	row.New = after.value()
	row.Cells = max(before.count, after.count)
	return row
}

// A mean leaves out absent scores.
type mean struct {
	sum   float64
	count int
}

func (m *mean) add(x float64) {
	if !math.IsNaN(x) {
		m.sum += x
		m.count++
	}
}

func (m *mean) value() *float64 { return conclude.Finite(m.sum / float64(m.count)) }
