package decide

import (
	"cmp"
	"slices"

	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
)

// lackingScore lists the cells that lack a counted score which the verdict needs.
func lackingScore(e *Evidence) (cells []int) {
	for i := range e.Board.Cells {
		if whyNoScore(e, i) != "" {
			cells = append(cells, i)
		}
	}
	return cells
}

// lackingScoreOrLabel adds those that lack a label.
func lackingScoreOrLabel(e *Evidence) (cells []int) {
	for i := range e.Board.Cells {
		if whyNoScore(e, i) != "" || whyNoLabel(e, i) != "" {
			cells = append(cells, i)
		}
	}
	return cells
}

// whyNoScore says why a cell leaves the grid incomplete, or returns "".
func whyNoScore(e *Evidence, i int) string {
	b := e.Board
	if !b.Asked(i) {
		return ""
	}
	c, s := b.Cells[i], b.Task(i).Scene
	// Failures take the worst score only in a run that has started, which takes a done cell.
	scoredAsFailure := b.OnFailure.TakesWorst(c) && e.started()
	switch {
	case c.Status == "":
		return "not played"
	case c.Spared && !c.CheckBroke && e.started():
		// The spec has said what to do with it.
		return ""
	case c.Status == cell.Done && c.NoReply && s.Rubrics != nil:
		return "unscored: the results hold no reply for a judge to read"
	case c.Status != cell.Done && !scoredAsFailure:
		return string(c.Status) + ": " + b.Why(i)
	}
	for n, axis := range e.Terms.Plan.Axes {
		if _, known := b.Span(i, n); known || !needsScore(e, b.ArmOf(i), s, axis.Name) {
			continue
		}
		if axis.Name == cell.Cost {
			if why, _ := whyUnpriced(e, i); why != "" {
				return "unscored: " + why
			}
		}
		switch {
		case cell.BuiltIn(axis.Name):
			return "unscored: the arm did not report its " + axis.Name
		case axis.FromServer:
			return "unscored: the arm's server did not send what is needed to count " + axis.Name
		case axis.Name == cell.FalseDone && !s.Checks(axis.Name):
			return "unscored: the arm's work could not be copied for its done_check; give the scene editable"
		case !s.Checks(axis.Name):
			return "unscored: the arm reported no events, or some of an unknown type, from which to count " + axis.Name
		}
		return "unscored: " + cmp.Or(b.Why(i), axis.Name)
	}
	return ""
}

// needsScore reports whether the verdict waits for an arm's counted score on an axis of a scene.
func needsScore(e *Evidence, arm int, s *scene.Scene, axis string) bool {
	t := e.Terms
	judged := slices.ContainsFunc(s.Rubrics, func(r *scene.Rubric) bool { return r.Axis.Name == axis })
	if judged || !s.Measures(axis) {
		return false
	}
	if t.Gate == nil {
		return s.Checks(axis) && plan.Cannot(t.Plan.Arms[arm], s, axis) == ""
	}
	return gateReads(t, arm, axis)
}

// whyNoLabel says why a done cell lacks a judged score, or returns "".
func whyNoLabel(e *Evidence, i int) string {
	b := e.Board
	if c := b.Cells[i]; c.Status != cell.Done || c.NoReply {
		return ""
	}
	for _, r := range b.Task(i).Scene.Rubrics {
		if _, known := b.Span(i, b.Axis(r.Axis.Name)); known || r.Pairwise && !hasPair(b, i) {
			continue
		}
		var why string
		given := 0
		for _, slot := range cell.Slots(r.Axis.Name) {
			if stored := b.Label(i, slot); stored.Label != "" {
				given++
			} else {
				why = cmp.Or(why, stored.Reason)
			}
		}
		if given >= r.MostLabels(b.Key(i).Arm) {
			return "its label is stale: the cell or the rubric has changed"
		}
		return cmp.Or(why, "no label yet")
	}
	return ""
}

// hasPair reports whether a cell is a candidate's, and the incumbent has a reply to set beside it.
// If the incumbent has none, it is that arm's cell which is missing.
func hasPair(b *board.Board, i int) bool {
	incumbent := b.Cells[i-b.ArmOf(i)]
	return b.ArmOf(i) > 0 && board.IsDone(incumbent) && !incumbent.NoReply
}
