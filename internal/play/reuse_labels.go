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
	"github.com/masterwork/masterwork/internal/scene"
)

// labelKey is that of a rubric's question about a play.
func labelKey(t *admit.Terms, blind judge.Blind, s *scene.Scene, r *scene.Rubric, play cell.Play) reuse.Key {
	return reuse.LabelKey(t.Plan.Judge, blind.Item(s, r, play), play.Images)
}

// mayReuseLabel is true under a gate only of a stored play, so that no candidate's label is an earlier one's.
func (r *Reuser) mayReuseLabel(t *admit.Terms, play *cell.Play) bool {
	if r == nil || r.store.Empty() || !reuse.JudgeReusable(t.Plan.Judge) {
		return false
	}
	return !r.store.Gated() || play.Receipt.Reused()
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
		play, _, err := g.Board.Stored(q.cell)
		if err != nil {
			return err
		}
		if g.Reuser.mayReuseLabel(g.Terms, &play) {
			keys[n] = labelKey(g.Terms, blind, g.Board.Task(q.cell).Scene, q.rubric, play)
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

// foreseeLabels counts the stored labels of the cells that will be reused.
func (r *Reuser) foreseeLabels(t *admit.Terms, b *board.Board, cells map[int]bool) (labels int) {
	plays := map[int]cell.Play{}
	var served []string
	for i := range cells {
		key, _ := r.keyToFind(t, b.ArmOf(i), b.Task(i))
		if len(b.Task(i).Scene.Rubrics) == 0 {
			continue
		}
		if play, ok := reuse.Foresee(r.store, key, t.Plan.Arms[b.ArmOf(i)]); ok {
			plays[i] = play
			served = append(served, slices.Collect(maps.Values(reuse.ServedIn(&play)))...)
		}
	}
	slices.Sort(served)
	blind := Blind(storedArms(t), slices.Compact(served))
	var keys []reuse.Key
	wanted := map[reuse.Key]bool{}
	for i, play := range plays {
		for _, rubric := range b.Task(i).Scene.Rubrics {
			if !judge.Labelled(play) {
				labels++ // it takes none
				continue
			}
			key := labelKey(t, blind, b.Task(i).Scene, rubric, play)
			keys = append(keys, key)
			wanted[key] = true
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
