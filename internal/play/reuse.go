package play

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/reuse"
	"github.com/masterwork/masterwork/internal/text"
)

// A Reuser gives a run the stored plays and labels that it may use, and gives receipts to those that it pays for.
type Reuser struct {
	store *reuse.Store
	say   func(string)
	// These are set once the first new cells, and the first new label, have shown which models now answer.
	checkedArms, checkedJudge bool
}

// NewReuser looks up the cells of the terms' grid. With save, it keeps any index that it had to make.
func NewReuser(t *admit.Terms, save bool, say func(string)) *Reuser {
	r := &Reuser{store: reuse.Open(t.Plan.Runs, t.Reuse, save), say: say}
	if r.store.Empty() {
		return r
	}
	keys := map[reuse.Key]bool{}
	for _, task := range t.Grid {
		for arm := range t.Plan.Arms {
			if key, ok := r.keyToFind(t, arm, task); ok {
				keys[key] = true
			}
		}
	}
	r.store.Find(keys)
	if !r.store.Gated() {
		return r
	}
	if failed := r.store.DropIfManyFailed(); failed > 0 {
		say("the incumbent is played again, since it failed in " + text.Count(failed, "stored play"))
	}
	return r
}

// keyToFind is not ok for a cell that this run must play, whatever is stored.
func (r *Reuser) keyToFind(t *admit.Terms, arm int, task plan.Task) (reuse.Key, bool) {
	if r.store.Empty() || r.store.Gated() && arm > 0 {
		return reuse.Key{}, false
	}
	return reuse.PlayKey(t.Plan, arm, task)
}

// isStored reports whether a cell that has never been played will be reused, unless its model has changed.
func (r *Reuser) isStored(t *admit.Terms, b *board.Board, i int) bool {
	arm := b.ArmOf(i)
	key, ok := r.keyToFind(t, arm, b.Task(i))
	return ok && !board.IsPlayed(b.Cells[i]) && r.store.Has(key, t.Plan.Arms[arm].Traits().Opaque)
}

// NeedsArms reports whether playing these cells may take a call. If not, the run needs no key and no server.
func (r *Reuser) NeedsArms(t *admit.Terms, b *board.Board, cells []int) bool {
	return slices.ContainsFunc(cells, func(i int) bool {
		if r.store.Gated() || !r.isStored(t, b, i) {
			return true
		}
		play, whole := r.play(t, b.ArmOf(i), b.Task(i))
		return !whole || play.Status == cell.Failed && b.OnFailure == "redraw"
	})
}

// play returns the stored play to use now for a cell.
func (r *Reuser) play(t *admit.Terms, arm int, task plan.Task) (cell.Play, bool) {
	key, ok := r.keyToFind(t, arm, task)
	if !ok {
		return cell.Play{}, false
	}
	play, ok := reuse.Play(r.store, key, t.Plan.Arms[arm])
	// Its work was too large to keep, so no check could be made of it.
	workIsLost := play.Status == cell.Done && play.Work == nil && task.Scene.GradesWork()
	return play, ok && !workIsLost
}

// giveReceipt gives a new play its receipt, and takes in the names that its models answered under.
func (r *Reuser) giveReceipt(t *admit.Terms, arm int, task plan.Task, play *cell.Play) {
	play.Receipt = nil
	if play.Status != cell.Done && play.Status != cell.Failed || play.Broken {
		return
	}
	if key, ok := reuse.PlayKey(t.Plan, arm, task); ok {
		play.Receipt = reuse.PlayReceipt(key, t.Plan.Arms[arm])
		r.hear(play.Arm, reuse.ServedIn(play))
	}
}

func (r *Reuser) hear(payer string, served reuse.Served) {
	if was, now := r.store.Hear(served); was != "" && !r.store.Empty() {
		r.say(fmt.Sprintf("the model of %s answered as %s before, and now as %s, so its earlier results are not reused",
			payer, text.Excerpt(was), text.Excerpt(now)))
	}
}

// inTurns divides work that is partly stored, so that a new reply can name its model before anything stored is used.
// With no gate, all that is new comes first.
//
// A gate's units must keep their order. So there one new item of each group comes first, and then one stored item,
// which is done anew if its model has still not answered. The rest follow.
func inTurns[T any](items []T, gated bool, isStored func(T) bool, groupOf func(T) int) [][]T {
	var firstNew, firstStored, rest []T
	groups := map[int]bool{}
	for _, item := range items {
		switch stored := isStored(item); {
		case stored && firstStored == nil:
			firstStored = []T{item}
		case !stored && (!gated || !groups[groupOf(item)]):
			groups[groupOf(item)] = true
			firstNew = append(firstNew, item)
		default:
			rest = append(rest, item)
		}
	}
	if firstStored == nil {
		return [][]T{items}
	}
	return [][]T{firstNew, firstStored, rest}
}

// turnsOf is [inTurns] for cells. It divides them only once in a command.
func (r *Reuser) turnsOf(g Grid, cells []int) [][]int {
	if r.checkedArms || r.store.Empty() {
		return [][]int{cells}
	}
	stored := r.storedCells(g.Terms, g.Board)
	turns := inTurns(cells, r.store.Gated(), func(i int) bool { return stored[i] }, g.Board.ArmOf)
	r.checkedArms = len(turns) > 1
	if r.checkedArms {
		r.say("stored plays were found for " + text.Count(len(stored), "cell"))
	}
	return turns
}

// storedCells are those that the board may yet ask for, and that will be reused.
func (r *Reuser) storedCells(t *admit.Terms, b *board.Board) map[int]bool {
	cells := map[int]bool{}
	for i := range b.Cells {
		if b.MayPlay(i) && r.isStored(t, b, i) {
			cells[i] = true
		}
	}
	return cells
}

// Foresee says which of a board's cells and labels will be reused, if no model has changed.
func (r *Reuser) Foresee(t *admit.Terms, b *board.Board, relabel bool) budget.Stored {
	stored := budget.Stored{Cells: r.storedCells(t, b)}
	if !relabel && reuse.JudgeReusable(t.Plan.Judge) {
		stored.Labels = r.foreseeLabels(t, b, stored.Cells)
	}
	return stored
}
