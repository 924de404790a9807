package decide

import (
	"iter"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// Which cells people label for an audit. That depends on no label, so another judge meets the same ones.

// An auditedAxis is a judged axis that people label too, in the first units of the grid.
type auditedAxis struct {
	verdict.Axis
	// unitOf numbers the unit of each of the grid's first tasks. It is -1 for a task that does not measure the axis.
	unitOf []int
	units  int
}

// IsAudited reports whether people check the judge in a run.
func IsAudited(t *admit.Terms) bool {
	p := t.Plan
	kind := p.Spec.Purpose.Kind
	onlyGuides := kind == specs.Development || kind == specs.Ablation || slices.Contains(t.Inherited, stamp.Rescored)
	if p.Judge == nil || p.Judge.Human() || len(p.Candidates()) == 0 || onlyGuides {
		return false
	}
	return slices.ContainsFunc(p.Rubrics(), func(r *scene.Rubric) bool { return r.Axis.Audit > 0 })
}

// auditedAxes takes the largest number where an axis stands in several scenes, since those are pooled.
func auditedAxes(t *admit.Terms) (axes []auditedAxis) {
	if !IsAudited(t) {
		return nil
	}
	asked := map[string]int{}
	for _, r := range t.Plan.Rubrics() {
		asked[r.Axis.Name] = max(asked[r.Axis.Name], r.Axis.Audit)
	}
	for _, axis := range t.Plan.Axes {
		if units := asked[axis.Name]; units > 0 {
			axes = append(axes, firstUnits(t.Grid, axis, units))
		}
	}
	return axes
}

func firstUnits(grid plan.Grid, axis verdict.Axis, most int) auditedAxis {
	a := auditedAxis{Axis: axis}
	var last uint64
	for _, task := range grid {
		if !task.Scene.Measures(axis.Name) {
			a.unitOf = append(a.unitOf, -1)
			continue
		}
		if a.units == 0 || task.Unit != last {
			if a.units == most {
				break
			}
			a.units++
			last = task.Unit
		}
		a.unitOf = append(a.unitOf, a.units-1)
	}
	return a
}

// eachCell gives every arm's cells in the audited units, played or not, each with the number of its unit.
func (a auditedAxis) eachCell(arms int) iter.Seq2[int, int] {
	return func(yield func(i, unit int) bool) {
		for i := range len(a.unitOf) * arms {
			if unit := a.unitOf[i/arms]; unit >= 0 && !yield(i, unit) {
				return
			}
		}
	}
}

// A secondOpinion is what people made of one cell.
type secondOpinion struct {
	cell, unit int
	// due are the labels that they have yet to give. score is set once there are none.
	due   []cell.Label
	score *float64
	// The cell takes so many labels, and on agreed of them the judge gave the same.
	labels, agreed int
}

// secondOpinions has one for each cell of the audited units whose score comes from labels.
func secondOpinions(e *Evidence, a auditedAxis) (opinions []secondOpinion, err error) {
	b := e.Board
	for i, unit := range a.eachCell(len(e.Terms.Plan.Arms)) {
		if !b.Asked(i) || !board.IsDone(b.Cells[i]) {
			continue
		}
		play, _, err := b.Stored(i)
		if err != nil {
			return nil, err
		}
		subjects, err := board.Subjects(b, i, play)
		if err != nil {
			return nil, err
		}
		for _, s := range subjects {
			if s.Rubric.Axis.Name == a.Name && s.Scored() {
				o := opinionOf(s, e.AuditLabels.Latest, board.Labels(b))
				o.cell, o.unit = i, unit
				opinions = append(opinions, o)
			}
		}
	}
	return opinions, nil
}

func opinionOf(s judge.Subject, byPeople, byJudge judge.Labels) secondOpinion {
	o := secondOpinion{score: s.Score(byPeople).Value}
	for _, blank := range s.Blanks() {
		o.labels++
		switch given := byPeople(blank); {
		case !judge.Holds(given, blank):
			o.due = append(o.due, blank)
		case given.Label == byJudge(blank).Label:
			o.agreed++
		}
	}
	return o
}

// AuditLabelsDue returns a blank for each label that people have yet to give, and counts all that they are asked for.
func AuditLabelsDue(e *Evidence) (due []cell.Label, all int, err error) {
	for _, a := range auditedAxes(e.Terms) {
		opinions, err := secondOpinions(e, a)
		if err != nil {
			return nil, 0, err
		}
		for _, o := range opinions {
			due = append(due, o.due...)
			all += o.labels
		}
	}
	return due, all, nil
}

// AuditLabelsToCome is the most that people will be asked for, once the cells that remain are played.
func AuditLabelsToCome(e *Evidence) (labels int) {
	b := e.Board
	for _, a := range auditedAxes(e.Terms) {
		for i := range a.eachCell(len(e.Terms.Plan.Arms)) {
			for _, r := range b.Task(i).Scene.Rubrics {
				if r.Axis.Name == a.Name && b.MayPlay(i) {
					labels += r.MostLabels(b.Key(i).Arm)
				}
			}
		}
	}
	return max(0, labels-e.AuditLabels.Given)
}
