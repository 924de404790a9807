package board

import (
	"fmt"
	"math/rand/v2"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/text"
)

// Todo lists the cells to play, and those that are played and need only be scored.
//
// Arms take turns to go first, so that none always finds the server's cache warm.
// Cells that are played again go last, so that any which are lost for good cannot hold up the rest.
func (b *Board) Todo() (toPlay, toScore []int) {
	var lost []int
	order := make([]int, b.arms)
	for n := range b.Cells {
		task := b.taskOf(n)
		if n%b.arms == 0 {
			orderArms(order, task, b.plan.ShuffleArms)
		}
		arm := order[n%b.arms]
		i := task*b.arms + arm
		if !b.Asked(i) || b.IsSettled(i) {
			continue
		}
		switch c := b.Cells[i]; {
		case c.Status == "":
			toPlay = append(toPlay, i)
		case c.Status == cell.Lost, b.MayRedraw(i) && b.stoppedAt[arm] == 0:
			// A stopped arm has its verdict, and recorded results that lack a cell always will.
			if b.stoppedAt[arm] == 0 && !b.plan.Arms[arm].Traits().Recorded {
				lost = append(lost, i)
			}
		case !c.Scored || c.CheckBroke:
			toScore = append(toScore, i)
		}
	}
	return append(toPlay, lost...), toScore
}

// orderArms fills in the order in which the arms play a task.
//
// Taking turns is not fair to every pair: of three arms, one follows its neighbour twice as often as it leads,
// and with as many seeds as arms the same arm always meets a new case first. A shuffle favours none.
func orderArms(order []int, task int, shuffle bool) {
	for n := range order {
		order[n] = (n + task + 1) % len(order)
	}
	if shuffle {
		draws := rand.New(rand.NewPCG(uint64(task), 0))
		draws.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
}

// Progress says how far a run has come. The board is nil for a run that has not reached its grid.
func Progress(b *Board) string {
	if b == nil {
		return "no cell is done"
	}
	done := b.Count(IsDone)
	if b.Planned() == 1 {
		return fmt.Sprintf("%d of 1 cell is done", done)
	}
	return fmt.Sprintf("%d of %s are done", done, text.Count(b.Planned(), "cell"))
}
