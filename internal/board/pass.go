package board

import (
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/verdict"
)

// On an axis with pass, each case gives its unit one value, in place of one for each cell.

// endsCase relies on a grid's order, in which the seeds of a case stand together.
func endsCase(tasks plan.Grid, task int) bool {
	return task+1 == len(tasks) || tasks[task+1].Case != tasks[task].Case
}

// addCase adds the value of a case, from the sum of its seeds.
func (u *unitSum) addCase(seeds unitSum, pass verdict.Pass) {
	span := passSpan(seeds, pass)
	u.cells++
	u.spans.Low += span.Low
	u.spans.High += span.High
	if int(seeds.present) >= pass.Tries() {
		u.present++
		u.scores += pass.Of(int(seeds.scores), int(seeds.present))
	}
}

// passSpan settles the absent seeds first: as failures for its low end, and as passes for its high end.
func passSpan(seeds unitSum, pass verdict.Pass) verdict.Span {
	n := int(seeds.cells)
	if n < pass.Tries() {
		// A run that was cut short has not played them all.
		return verdict.Span{Low: 0, High: 1}
	}
	return verdict.Span{Low: pass.Of(int(seeds.spans.Low), n), High: pass.Of(int(seeds.spans.High), n)}
}

// mostTellingCases is [side.mostTelling] for an axis with pass. One seed there may move nothing where two
// move all, so it picks as many cases as there are cells to charge, and takes all the redrawn cells of each.
func (s *side) mostTellingCases(x Excess) (lowered, raised []int) {
	redrawn := s.byCase(x.open)
	var down, up []shift
	for n, cells := range redrawn {
		seeds, cases := s.seedsOf(cells[0])
		widened := seeds
		for _, i := range cells {
			widened.spans.Low -= s.spanOf(i).Low
			widened.spans.High += 1 - s.spanOf(i).High
		}
		from, to := passSpan(seeds, s.Rule.Axis.Pass), passSpan(widened, s.Rule.Axis.Pass)
		down = append(down, shift{cell: n, by: (from.Low - to.Low) / cases, to: -to.Low})
		up = append(up, shift{cell: n, by: (to.High - from.High) / cases, to: to.High})
	}
	charged := min(x.ofOpen(), len(redrawn))
	for _, n := range largest(down, charged) {
		lowered = append(lowered, redrawn[n]...)
	}
	for _, n := range largest(up, charged) {
		raised = append(raised, redrawn[n]...)
	}
	return lowered, raised
}

// byCase groups cells, which are in order.
func (s *side) byCase(cells []int) (groups [][]int) {
	for n, i := range cells {
		if n == 0 || s.Board.Task(i).Case != s.Board.Task(cells[n-1]).Case {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], i)
	}
	return groups
}

// seedsOf sums the seeds of a cell's case, and counts the cases that share its unit.
func (s *side) seedsOf(i int) (seeds unitSum, cases float64) {
	tasks, own := s.tasks(), s.Board.Task(i)
	first := s.Board.taskOf(i)
	for first > 0 && tasks[first-1].Unit == own.Unit {
		first--
	}
	for task := first; task < len(tasks) && tasks[task].Unit == own.Unit; task++ {
		if tasks[task].Case == own.Case {
			seeds.add(s.spanOf(task*s.Board.arms+s.arm), true)
		}
		if endsCase(tasks, task) && s.covers(tasks[task]) {
			cases++
		}
	}
	return seeds, cases
}
