package play

import (
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/reuse"
)

// labelKey is that of one of a subject's blank labels.
func labelKey(t *admit.Terms, blind judge.Blind, s judge.Subject, blank cell.Label) reuse.Key {
	return reuse.LabelKey(t.Plan.Judge, blind.Item(s, blank), s.WithImages().Images)
}

// mayReuseLabel is true under a gate only of stored plays, so that no candidate's label is an earlier one's.
func (r *Reuser) mayReuseLabel(t *admit.Terms, s judge.Subject) bool {
	if r == nil || r.store.Empty() || !reuse.JudgeReusable(t.Plan.Judge) {
		return false
	}
	allStored := s.Play.Receipt.Reused() && (!s.Rubric.Pairwise || s.Incumbent.Receipt.Reused())
	return !r.store.Gated() || allStored
}

func (r *Reuser) hasLabel(t *admit.Terms, key reuse.Key) bool {
	return r.store.Has(key, t.Plan.Judge.Model.Launch != nil)
}

// giveLabelReceipt gives a new label its receipt, and takes in the name that the judge answered under.
func (r *Reuser) giveLabelReceipt(t *admit.Terms, key reuse.Key, label *cell.Label) {
	if r != nil && reuse.JudgeReusable(t.Plan.Judge) && label.Calls > 0 {
		label.Receipt = reuse.LabelReceipt(key, t.Plan.Judge)
		r.hear(budget.Judge.Name, reuse.ServedInLabel(label))
	}
}

// findLabels marks the questions whose labels are stored.
func findLabels(g Grid, blind judge.Blind, questions []question) error {
	if g.Reuser == nil || g.Reuser.store.Empty() {
		return nil
	}
	keys := map[int]reuse.Key{}
	wanted := map[reuse.Key]bool{}
	for n, q := range questions {
		subject, err := board.Subject(g.Board, q.cell, q.blank.Axis)
		if err != nil {
			return err
		}
		if g.Reuser.mayReuseLabel(g.Terms, subject) {
			keys[n] = labelKey(g.Terms, blind, subject, q.blank)
			wanted[keys[n]] = true
		}
	}
	g.Reuser.store.Find(wanted)
	for n, key := range keys {
		questions[n].stored = g.Reuser.hasLabel(g.Terms, key)
	}
	return nil
}

// labelTurns is [inTurns] for questions. It divides them only once in a command.
func (r *Reuser) labelTurns(questions []question) [][]question {
	if r == nil || r.checkedJudge {
		return [][]question{questions}
	}
	isStored := func(q question) bool { return q.stored }
	turns := inTurns(questions, r.store.Gated(), isStored, func(question) int { return 0 })
	r.checkedJudge = len(turns) > 1
	return turns
}

// playsByKey stands in for the journal of a try or a forecast.
type playsByKey map[cell.Key]cell.Play

func (p playsByKey) Has(key cell.Key) bool { return p[key].Status != "" }

func (p playsByKey) Cell(key cell.Key) (cell.Play, []cell.Score, error) { return p[key], nil, nil }

// foreseeLabels counts the stored labels of the cells that will be reused.
func (r *Reuser) foreseeLabels(t *admit.Terms, b *board.Board, cells map[int]bool) (labels int) {
	plays := playsByKey{}
	var served []string
	for i := range cells {
		key, _ := r.keyToFind(t, b.ArmOf(i), b.Task(i))
		if len(b.Task(i).Scene.Rubrics) == 0 {
			continue
		}
		if play, ok := reuse.Foresee(r.store, key, t.Plan.Arms[b.ArmOf(i)]); ok {
			play.Key = b.Key(i)
			plays[play.Key] = play
			served = append(served, slices.Collect(maps.Values(reuse.ServedIn(&play)))...)
		}
	}
	slices.Sort(served)
	blind := Blind(storedArms(t), slices.Compact(served))
	var keys []reuse.Key
	wanted := map[reuse.Key]bool{}
	for i := range cells {
		play, found := plays[b.Key(i)]
		if !found {
			continue
		}
		subjects, _ := judge.Subjects(b.Task(i).Scene, play, plays) // a map has no errors
		for _, s := range subjects {
			if takesNone := !judge.Labelled(play) || s.Identical(); takesNone {
				labels += s.Rubric.MostLabels(play.Arm)
			}
			for _, blank := range s.Blanks() {
				key := labelKey(t, blind, s, blank)
				keys = append(keys, key)
				wanted[key] = true
			}
		}
	}
	r.store.Find(wanted)
	for _, key := range keys {
		if r.hasLabel(t, key) {
			labels++
		}
	}
	return labels
}
