package board

import (
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/plan"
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
	Board  *Board
	Tasks  int
	Axis   string // empty for all scenes
	Within plan.Slice
}

// Excess weighs an arm's redraws against another's.
func (w Weighing) Excess(arm, other int) Excess {
	x := w.redrawsOf(arm)
	if x.Redraws == 0 || other == NoArm {
		return x
	}
	offsetting := 0
	var calls callTally
	for task := range w.Tasks {
		offsetting += w.offsets(task*w.Board.arms+other, arm)
		calls.add(w, task, arm, other)
	}
	x.Offset = min(w.offset(arm, other, offsetting, calls), x.Redraws)
	return x
}

// offsets counts the redraws of one cell that can stand against another arm's.
// Only cells that were played side by side met the same faults.
// A stored play was not, nor was a candidate whose turn came later.
func (w Weighing) offsets(i, against int) int {
	b := w.Board
	m, marked := b.marks[i]
	if !marked || !w.counts(i) || isLate(b, m) {
		return 0
	}
	if beside := b.taskOf(i)*b.arms + against; b.Cells[i].Reused || b.Cells[beside].Reused {
		return 0
	}
	if PlaysLater(b, b.ArmOf(i)) || PlaysLater(b, against) {
		return 0
	}
	return m.doubtful
}

// offset is how many of an arm's redraws so many of the other arm's stand against.
//
// With R and R′ doubtful redraws, and s the ratio of the arms' answered calls, the excess is
// ⌈R − s·R′ + max(0, s − 1)·√R′⌉. The last term allows for the chance in R′, which s magnifies.
func (w Weighing) offset(arm, other, offsetting int, calls callTally) int {
	if other == NoArm || w.traits(arm).Recorded || w.traits(other).Recorded {
		return 0
	}
	others, s := float64(offsetting), calls.ratio(w.traits(arm), w.traits(other))
	const rounding = 1e-9
	return int(math.Floor(s*others - max(0, s-1)*math.Sqrt(others) + rounding))
}

// isLate reports whether a cell's redraws are offset by nothing.
func isLate(b *Board, m marks) bool { return m.charged || m.failures > 0 && b.LateOnFailure }

func (w Weighing) traits(n int) arm.Traits { return w.Board.plan.Arms[n].Traits() }

func (w Weighing) redrawsOf(arm int) (x Excess) {
	b := w.Board
	for i, m := range b.marks {
		if b.ArmOf(i) != arm || !w.counts(i) {
			continue
		}
		if isLate(b, m) {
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
	return settled && b.taskOf(i) < w.Tasks && (w.Axis == "" || w.Within.Measures(b.Task(i), w.Axis))
}

// A callTally sums what two arms took on the tasks that both have settled.
type callTally struct{ own, others, ownTokens, othersTokens float64 }

func (c *callTally) add(w Weighing, task, arm, other int) {
	b := w.Board
	i, j := task*b.arms+arm, task*b.arms+other
	if !w.counts(i) || !w.counts(j) {
		return
	}
	c.own += float64(b.Cells[i].Calls)
	c.others += float64(b.Cells[j].Calls)
	if tokens := b.Axis(cell.Tokens); tokens >= 0 && !math.IsNaN(b.Value(i, tokens)+b.Value(j, tokens)) {
		c.ownTokens += b.Value(i, tokens)
		c.othersTokens += b.Value(j, tokens)
	}
}

// ratio is that of the calls, or 1 where an arm's calls are not seen.
// An agent may make many small calls that no fault would meet, so its ratio is no more than that of the tokens.
func (c *callTally) ratio(own, other arm.Traits) float64 {
	switch {
	case !own.GivesCalls || !other.GivesCalls || c.others == 0:
		return 1
	case !own.Proxied:
		return c.own / c.others
	case c.ownTokens > c.othersTokens:
		return min(c.own/c.others, c.ownTokens/c.othersTokens)
	}
	return min(c.own/c.others, 1)
}
