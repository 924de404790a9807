package report

import (
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// A sceneRow is one candidate on one axis of one scene. It only describes: a
// scene picked out after the results has no error rate, so it gets no interval.
type sceneRow struct {
	Scene, Axis, Arm                 string
	Incumbent, Candidate, Difference string
	Pairs, Better, Worse             int
}

type mean struct{ sum, n float64 }

func (m *mean) add(x float64) { m.sum, m.n = m.sum+x, m.n+1 }

func (m *mean) value() *float64 {
	if m.n == 0 {
		return nil
	}
	return new(m.sum / m.n)
}

// incidental axes say what a cell took, and not how it came out.
func incidental(a verdict.Axis) bool {
	return cell.BuiltIn(a.Name) || cell.Process(a.Name) && a.Unbounded()
}

// byScene leaves the incidental axes out unless a rule names them.
func byScene(rec *results.Record, g *grid) (rows []sceneRow) {
	for rest := g.tasks; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].Scene == rest[0].Scene {
			end++
		}
		for i, axis := range rec.Axes {
			ruled := slices.ContainsFunc(rec.Rules, func(r results.Row) bool { return r.Rule != "" && r.Axis == axis.Name })
			if incidental(axis) && !ruled {
				continue
			}
			for arm := min(1, len(g.arms)-1); arm < len(g.arms); arm++ {
				if row, measured := compare(rest[:end], arm, i, direction(axis.Better)); measured {
					row.Scene, row.Axis, row.Arm = rest[0].Scene, axis.Name, g.arms[arm]
					if axis.Kind == cell.Judged {
						row.Axis += " (judged)"
					}
					rows = append(rows, row)
				}
			}
		}
		rest = rest[end:]
	}
	return rows
}

func compare(tasks []*task, arm, axis int, sign float64) (row sceneRow, measured bool) {
	var incumbent, candidate, difference mean
	for _, t := range tasks {
		before, hasBefore := t.score(0, axis)
		after, hasAfter := t.score(arm, axis)
		if hasBefore {
			incumbent.add(before)
		}
		if !hasAfter || arm == 0 {
			continue
		}
		if candidate.add(after); !hasBefore {
			continue
		}
		difference.add(after - before)
		switch gain := sign * (after - before); {
		case math.Abs(gain) < 1e-12:
		case gain > 0:
			row.Better++
		default:
			row.Worse++
		}
	}
	row.Incumbent, row.Candidate, row.Pairs = conclude.Value(incumbent.value()), conclude.Value(candidate.value()), int(difference.n)
	row.Difference = conclude.Estimate(results.Row{Scale: conclude.Difference, Estimate: difference.value()})
	return row, incumbent.n+candidate.n > 0
}
