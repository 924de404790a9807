package report

import (
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/display"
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

func (m *mean) add(x float64) {
	m.sum += x
	m.n++
}

func (m *mean) value() *float64 {
	if m.n == 0 {
		return nil
	}
	return new(m.sum / m.n)
}

// byScene relies on the grid's tasks being in order of scene.
func byScene(rec *results.Record, g *grid) (rows []sceneRow) {
	for rest := g.tasks; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].Scene == rest[0].Scene {
			end++
		}
		rows = append(rows, sceneRows(rec, g.arms, rest[:end])...)
		rest = rest[end:]
	}
	return rows
}

// sceneRows describes one scene's tasks. It leaves the incidental axes out unless a rule names them.
func sceneRows(rec *results.Record, arms []string, tasks []*task) (rows []sceneRow) {
	firstArm := min(1, len(arms)-1) // the incumbent has a row only where it played alone
	for i, axis := range rec.Axes {
		ruled := slices.ContainsFunc(rec.Rules, func(r results.Row) bool { return r.Rule != "" && r.Axis == axis.Name })
		if display.Incidental(axis) && !ruled {
			continue
		}
		title := axis.Name
		if axis.Kind == cell.Judged {
			title += " (judged)"
		}
		if axis.Pass.Tries() > 0 {
			title += " (mean of single tries)"
		}
		if axis.Pairwise {
			title += " (share of the votes)"
		}
		for arm := firstArm; arm < len(arms); arm++ {
			row, measured := compare(tasks, arm, i, axis)
			if !measured {
				continue
			}
			row.Scene = tasks[0].Scene
			row.Axis = title
			row.Arm = arms[arm]
			rows = append(rows, row)
		}
	}
	return rows
}

// compare describes one arm on the axis that has this place in the record.
func compare(tasks []*task, arm, place int, axis verdict.Axis) (row sceneRow, measured bool) {
	var incumbent, candidate, difference mean
	for _, t := range tasks {
		before, after := t.pair(arm, place, axis)
		if before.known {
			incumbent.add(before.value)
		}
		if !after.known || arm == 0 {
			continue
		}
		candidate.add(after.value)
		if !before.known {
			continue
		}
		difference.add(after.value - before.value)
		switch gain := direction(axis.Better) * (after.value - before.value); {
		case math.Abs(gain) < 1e-12:
		case gain > 0:
			row.Better++
		default:
			row.Worse++
		}
	}
	row.Incumbent = conclude.Value(incumbent.value())
	row.Candidate = conclude.Value(candidate.value())
	row.Pairs = int(difference.n)
	row.Difference = conclude.Estimate(results.Row{Scale: conclude.Difference, Estimate: difference.value()})
	return row, incumbent.n+candidate.n > 0
}
