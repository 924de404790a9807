package board

import (
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// marks sum up the doubtful redraws of one cell.
type marks struct {
	doubtful int
	// failures counts those of them that followed a failure.
	failures int
	// charged is set if one of them is offset by nothing.
	charged bool
}

func marksOf(redraws []chat.Redraw) (m marks) {
	for _, r := range redraws {
		if r.Doubtful {
			m.doubtful++
		}
		if r.Failed {
			m.failures++
		}
		m.charged = m.charged || r.Charged
	}
	return m
}

// AnyDoubtful reports whether some cell has a doubtful redraw.
func (b *Board) AnyDoubtful() bool { return len(b.marks) > 0 }

// An Excess weighs one arm's doubtful redraws against those of the arm that it is compared with.
type Excess struct {
	// Redraws are the arm's, and Offset is how many of them the other arm's stand against.
	Redraws, Offset int
	// open are the redrawn cells among which the charge is chosen.
	open []int
	// late are those that the budget ended, or that an on_failure which came after failures redrew. All are charged.
	late []int
}

// Cells is how many of the arm's cells count as absent.
func (x Excess) Cells() int { return x.ofOpen() + len(x.late) }

func (x Excess) ofOpen() int { return min(x.Redraws-x.Offset, len(x.open)) }

// NoArm stands for the other arm under a rule that compares with none.
const NoArm = -1

// A Weighing is the part of a board in which redraws are weighed: its first tasks, as far as they measure an axis.
type Weighing struct {
	Board *Board
	Tasks int
	Axis  string // empty for all scenes
}

// Excess weighs an arm's redraws against another's.
//
// With R and R′ doubtful redraws, and s the ratio of the arms' answered calls, the excess is
// ⌈R − s·R′ + max(0, s − 1)·√R′⌉. The last term allows for the chance in R′, which s magnifies.
func (w Weighing) Excess(arm, other int) Excess {
	x := w.redrawsOf(arm)
	// Only cells that were played side by side met the same faults.
	if x.Redraws == 0 || other == NoArm || w.traits(arm).Recorded || w.traits(other).Recorded {
		return x
	}
	others := float64(w.redrawsOf(other).Redraws)
	s := w.callRatio(arm, other)
	const rounding = 1e-9
	offset := math.Floor(s*others - max(0, s-1)*math.Sqrt(others) + rounding)
	x.Offset = min(int(offset), x.Redraws)
	return x
}

func (w Weighing) traits(n int) arm.Traits { return w.Board.plan.Arms[n].Traits() }

func (w Weighing) redrawsOf(arm int) (x Excess) {
	b := w.Board
	for i, m := range b.marks {
		if b.ArmOf(i) != arm || !w.counts(i) {
			continue
		}
		if m.charged || m.failures > 0 && b.LateOnFailure {
			x.late = append(x.late, i)
			continue
		}
		x.Redraws += m.doubtful
		x.open = append(x.open, i)
	}
	slices.Sort(x.open)
	return x
}

// counts leaves out a cell that is still lost. That is absent already, so its redraws have erased nothing.
func (w Weighing) counts(i int) bool {
	b := w.Board
	settled := IsDone(b.Cells[i]) || IsFailed(b.Cells[i])
	return settled && b.taskOf(i) < w.Tasks && (w.Axis == "" || b.Task(i).Scene.Measures(w.Axis))
}

// callRatio is 1 where an arm's calls are not seen.
// An agent may make many small calls that no fault would meet, so its ratio is no more than that of the tokens.
func (w Weighing) callRatio(arm, other int) float64 {
	if !w.traits(arm).GivesCalls || !w.traits(other).GivesCalls {
		return 1
	}
	b := w.Board
	tokens := b.Axis(cell.Tokens)
	var own, others, ownTokens, othersTokens float64
	for task := range w.Tasks {
		i, j := task*b.arms+arm, task*b.arms+other
		if !w.counts(i) || !w.counts(j) {
			continue
		}
		own += float64(b.Cells[i].Calls)
		others += float64(b.Cells[j].Calls)
		if tokens >= 0 && !math.IsNaN(b.Value(i, tokens)+b.Value(j, tokens)) {
			ownTokens += b.Value(i, tokens)
			othersTokens += b.Value(j, tokens)
		}
	}
	switch {
	case others == 0:
		return 1
	case !w.traits(arm).Proxied:
		return own / others
	case ownTokens > othersTokens:
		return min(own/others, ownTokens/othersTokens)
	}
	return min(own/others, 1)
}
