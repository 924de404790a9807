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

// incidental axes say what a cell took, and not how it came out.
func incidental(a verdict.Axis) bool {
	return cell.BuiltIn(a.Name) || a.FromServer || cell.Process(a.Name) && a.Unbounded()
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
		if incidental(axis) && !ruled {
			continue
		}
		title := axis.Name
		if axis.Kind == cell.Judged {
			title += " (judged)"
		}
		if axis.Pass.Tries() > 0 {
			title += " (mean of single tries)"
		}
		for arm := firstArm; arm < len(arms); arm++ {
			row, measured := compare(tasks, arm, i, direction(axis.Better))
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
		candidate.add(after)
		if !hasBefore {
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
	row.Incumbent = conclude.Value(incumbent.value())
	row.Candidate = conclude.Value(candidate.value())
	row.Pairs = int(difference.n)
	row.Difference = conclude.Estimate(results.Row{Scale: conclude.Difference, Estimate: difference.value()})
	return row, incumbent.n+candidate.n > 0
}
